"""Understands a conversation through `transformers`. This needs torch and transformers, but not hf_mtslu.

python examples/pipeline.py my-nlu
"""

import argparse

from transformers import pipeline

parser = argparse.ArgumentParser()
parser.add_argument("model", help="a checkpoint's directory, or a Hub repository")
nlu = pipeline(model=parser.parse_args().model, trust_remote_code=True)

messages = [
    {"role": "user", "content": "I want to book a table"},
    {"role": "assistant", "content": "In which city is the restaurant?"},
    {"role": "user", "content": "Oslo"},
]
for result in nlu(messages):
    if result["role"] == "user":
        print(result["content"], "->", result["intent"], {span["slot"]: span["value"] for span in result["slots"]})
