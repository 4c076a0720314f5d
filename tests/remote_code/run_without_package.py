"""Uses checkpoints where hf_mtslu cannot be imported, and writes a report.

Arguments: a checkpoint's directory, a model's repository and a dataset's. Its files are in the working directory.
"""

import builtins
import json
import logging
import sys
import warnings
from pathlib import Path

import datasets
import transformers
from transformers import AutoModel, AutoTokenizer, pipeline


def assert_loopback(event, arguments):
    assert event != "socket.getaddrinfo" or arguments[0] == "127.0.0.1", arguments


sys.addaudithook(assert_loopback)
sys.modules["hf_mtslu"] = None
datasets.config.USE_PARQUET_EXPORT = False  # it would ask another host
messages_to_user = []
builtins.input = messages_to_user.append
listener = logging.Handler(logging.WARNING)
listener.emit = lambda record: messages_to_user.append(record.getMessage())
transformers.logging.add_handler(listener)
directory, repository, dataset = sys.argv[1:]
conversations = json.loads(Path("conversations.json").read_text())
results, modules = {}, []

# `transformers` announces each code file that it downloads, unless a revision is named.
trust = {"trust_remote_code": True, "revision": "main"}

with warnings.catch_warnings(record=True) as caught:
    for name, source in {"directory": directory, "repository": repository}.items():
        nlu = pipeline(model=source, **trust, device="cpu")
        model = AutoModel.from_pretrained(source, **trust)
        model.save_pretrained(f"{name}-model")
        nlu.save_pretrained(f"{name}-pipeline")
        modules.append(type(model).__module__)
        results[name] = nlu(conversations)
        for saved in (f"{name}-model", f"{name}-pipeline"):
            results[saved] = pipeline(model=saved, trust_remote_code=True)(conversations)
    results["loaded model"] = pipeline("multi-turn-slu", model=model)(conversations)
    tokenizer = AutoTokenizer.from_pretrained(repository, **trust)
    logits = model(**tokenizer(conversations, return_tensors="pt")).logits.tolist()
    chat = nlu.conversation()
    live = [chat.add(message) for message in conversations[0]["messages"]]
    model.push_to_hub("pushed-again")
    results["pushed again"] = pipeline(model="ada/pushed-again", **trust)(conversations)
    results["dataset"] = list(nlu(datasets.load_dataset(dataset, split="train")))
messages_to_user += [str(warning.message) for warning in caught]
report = {"results": results, "live": live, "logits": logits, "warnings": messages_to_user, "modules": modules}
Path("report.json").write_text(json.dumps(report))
