"""Runs the pretrained tracker on ONNX Runtime."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ..remote_code.errors import InputError
from ..remote_code.label_config import (
    GRAPH_FILE,
    TOKENIZER_FILE,
    LabelConfig,
    override_scope_threshold,
    parse_label_config,
)
from ..remote_code.tracker_calibration import Calibration
from ..remote_code.tracker_domain import ExampleVectors
from ..remote_code.tracker_features import Arrays
from ..remote_code.tracker_processor import (
    ENCODER_GRAPH_FILE,
    EXAMPLES_FILE,
    TrackerBackend,
    TrackerProcessor,
    hash_weights,
)
from ..remote_code.tracker_text import MessageEncoder
from .checkpoint import WEIGHTS_FILE, read_config, read_value_rules
from .onnx_engine import onnxruntime

DIGEST_KEY = "weights_digest"  # in the graph's metadata
CACHED_BACKEND_COUNT = 4


class TrackerFiles(NamedTuple):
    """Where a backend's parts are. `directory` has the config, the weights and the network's graph."""

    directory: Path
    encoder_graph: Path
    tokenizer: Path

    @classmethod
    def from_checkpoint(cls, directory: Path) -> TrackerFiles:
        return cls(directory, directory / ENCODER_GRAPH_FILE, directory / TOKENIZER_FILE)


def _create_session(path: Path, threads: int, weights: bytes | None = None) -> Any:
    """`weights` is the content of the file that the graph's external initializers refer to."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads, options.log_severity_level = threads, 1, 3
    options.enable_mem_pattern = False  # a plan is cached for every input shape
    if weights is not None:
        options.add_external_initializers_from_files_in_memory([WEIGHTS_FILE], [weights], [len(weights)])
    return onnxruntime.InferenceSession(
        path.read_bytes(), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def read_tracker_weights(directory: Path) -> dict[str, np.ndarray]:
    """Returns all weights but the encoder's."""
    with safe_open(directory / WEIGHTS_FILE, "numpy") as file:
        return {name: file.get_tensor(name) for name in file.keys() if not name.startswith("encoder.")}  # noqa: SIM118


def load_backend(files: TrackerFiles, threads: int, locale: dict[str, Any] | None) -> TrackerBackend:
    """Returns a backend, which all the schemas of a process share while its files are unchanged."""
    modification_times = tuple(path.stat().st_mtime_ns for path in sorted(files.directory.iterdir()))
    return _load_backend(files, threads, json.dumps(locale), modification_times)


@lru_cache(maxsize=CACHED_BACKEND_COUNT)
def _load_backend(files: TrackerFiles, threads: int, locale_json: str, _: tuple[int, ...]) -> TrackerBackend:
    try:
        encoder = _create_session(files.encoder_graph, threads)
        network = _create_session(files.directory / GRAPH_FILE, threads, (files.directory / WEIGHTS_FILE).read_bytes())
        weights, tokenizer = read_tracker_weights(files.directory), Tokenizer.from_file(str(files.tokenizer))
    except Exception as error:  # these three libraries' errors have no narrower base class
        raise InputError(f"the tracker in {files.directory} is damaged ({error}); copy the checkpoint again") from error
    digest, output_names = hash_weights(weights), [output.name for output in network.get_outputs()]
    if network.get_modelmeta().custom_metadata_map.get(DIGEST_KEY) != digest:
        raise InputError(f"{GRAPH_FILE} does not belong to the weights in {files.directory}; run `mtslu export` on it")

    def encode_tokens(token_ids: list[int]) -> np.ndarray:
        ids = np.array([token_ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return encoder.run(None, inputs)[0][0]

    def run_network(features: Arrays) -> Arrays:
        return dict(zip(output_names, network.run(None, features), strict=True))

    return TrackerBackend(
        MessageEncoder(tokenizer, encode_tokens, json.loads(locale_json)),
        run_network,
        weights["static_vectors"].astype(np.float32),
        Calibration(**read_config(files.directory)["calibration"]),
        digest,
    )


class OnnxTracker(TrackerProcessor):
    """Pickles as its schema and the paths of its files."""

    def __init__(
        self,
        schema: LabelConfig,
        value_rules: dict[str, Any],
        examples: ExampleVectors,
        files: TrackerFiles,
        threads: int,
    ) -> None:
        self._arguments = schema, value_rules, examples, files, threads
        self._backend = load_backend(files, threads, value_rules.get("locale"))
        super().__init__(schema, value_rules, examples, self._backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxTracker, self._arguments, {"fingerprint": self.fingerprint}

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        vectors = [self._backend.message_encoder.encode(text).sentence_vector for text in texts]
        return np.array(vectors, np.float32, ndmin=2)


def load_tracker(
    directory: Path, config: dict[str, Any], *, name: str, threads: int, scope_threshold: float | None
) -> OnnxTracker:
    if not (directory / GRAPH_FILE).is_file():
        raise InputError(f"{name} has no ONNX graph; run `mtslu export` on that directory to add one")
    schema = override_scope_threshold(parse_label_config(config), scope_threshold)
    files = TrackerFiles.from_checkpoint(directory)
    return OnnxTracker(
        schema, read_value_rules(directory, schema), load_file(directory / EXAMPLES_FILE), files, threads
    )
