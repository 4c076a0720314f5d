"""Labels chat logs with Ray Data, on a cluster that stays on this machine. It needs `pip install "ray[data]"`.

python examples/ray_data.py examples/data/conversations.jsonl > results.jsonl
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import hf_mtslu

# Ray reads these when it is imported. The second keeps it on the loopback address, on Linux too.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Under `uv run`, Ray would otherwise copy the project and build a new environment for each worker.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")

import ray


class Labeller:
    """Ray makes one for each worker. The predictor arrives pickled, so a worker needs no copy of the model's files."""

    def __init__(self, nlu):
        self.nlu = nlu

    def __call__(self, batch):
        conversations = [json.loads(line) for line in batch["text"]]
        pairs = zip(conversations, self.nlu(conversations), strict=True)
        return {"text": [json.dumps(conversation | {"messages": results}) for conversation, results in pairs]}


parser = argparse.ArgumentParser()
parser.add_argument("logs", type=Path, help="JSON Lines")
parser.add_argument("--model", default="assistant")
arguments = parser.parse_args()
nlu = hf_mtslu.load(arguments.model)

with tempfile.TemporaryDirectory() as home:
    # Without this file in its home, Ray asks the cloud metadata addresses where it runs, even with usage stats off.
    Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    os.environ["HOME"] = home
    # To join a cluster of your own, give its address. Two CPUs are for the workers, and one reads.
    with ray.init(address="local", num_cpus=3, include_dashboard=False, log_to_driver=False):
        labelled = ray.data.read_text(str(arguments.logs.resolve())).map_batches(
            Labeller, fn_constructor_args=(nlu,), batch_size=512, compute=ray.data.ActorPoolStrategy(size=2)
        )
        for row in labelled.iter_rows():
            print(row["text"])
