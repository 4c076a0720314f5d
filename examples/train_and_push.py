"""Trains on every device that Accelerate is set up for, and pushes the checkpoint to a private repository.

hf auth login
accelerate launch examples/train_and_push.py examples/data/conversations.jsonl my-nlu --repository YOU/my-nlu
"""

import argparse

import hf_mtslu

parser = argparse.ArgumentParser()
parser.add_argument("data")
parser.add_argument("output")
parser.add_argument("--repository", help="leave this out to push nothing")
parser.add_argument("--epochs", type=int)
parser.add_argument("--encoder", help="`none` needs no download")
arguments = parser.parse_args()

hf_mtslu.train(
    arguments.data,
    output=arguments.output,
    epochs=arguments.epochs,
    encoder=arguments.encoder,
    push_to_hub=arguments.repository,
    resume=True,  # after an interruption, the same command resumes from the last complete epoch
)
