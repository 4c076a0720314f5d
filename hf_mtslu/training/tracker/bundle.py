"""Writes a pretraining run's weights as the tracker that the package bundles.

python -m hf_mtslu.training.tracker.bundle WORK_DIRECTORY/network.safetensors hf_mtslu/starters/tracker
"""

import json
import shutil
import sys
from pathlib import Path

from ...checkpoint.tracker_graph import write_network_graph
from ...remote_code.label_config import FORMAT_VERSION
from ...remote_code.tracker_calibration import Calibration
from ...runtime.checkpoint import CONFIG_FILE, WEIGHTS_FILE
from ...runtime.onnx_tracker import read_tracker_weights

SCOPE_THRESHOLD = 0.5


def write_bundle(weights_path: Path, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(weights_path, directory / WEIGHTS_FILE)
    weights = read_tracker_weights(directory)
    config = {
        "model_type": "mtslu-tracker",
        "format_version": FORMAT_VERSION,
        "data_files": [],
        "vocab_size": weights["static_vectors"].shape[0],
        "static_width": weights["static_vectors"].shape[1],
        "width": len(weights["network.output_norm.weight"]),
        "layer_count": sum(name.endswith("query_key_value.weight") for name in weights),
        "scope_threshold": SCOPE_THRESHOLD,
        "calibration": Calibration()._asdict(),
    }
    (directory / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    write_network_graph(directory)


if __name__ == "__main__":
    write_bundle(*map(Path, sys.argv[1:]))
