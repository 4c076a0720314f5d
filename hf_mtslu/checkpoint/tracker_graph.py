"""Exports the tracker's network as an ONNX graph that reads its weights from the safetensors file beside it."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer, models

from ..remote_code.domain_schema import SlotSpec
from ..remote_code.label_config import GRAPH_FILE
from ..remote_code.modeling_tracker_network import TrackerNetwork, TrackerOutput
from ..remote_code.tracker_features import Arrays, TrackerInput, build_features, stack_features
from ..remote_code.tracker_processor import hash_weights
from ..remote_code.tracker_schema import SchemaEncoder
from ..remote_code.tracker_state import DialogueState
from ..remote_code.tracker_text import MessageEncoder
from ..runtime.checkpoint import WEIGHTS_FILE, read_config
from ..runtime.onnx_tracker import DIGEST_KEY, load_tracker, read_tracker_weights
from ..saving import replace_atomically
from .onnx_graph import link_external_weights

# The axes after the batch axis whose length varies.
_DYNAMIC_AXES = {
    **dict.fromkeys(["token_vectors", "token_features", "token_mask"], ("tokens",)),
    **dict.fromkeys(["slot_vectors", "slot_features", "slot_mask", "operation_mask"], ("slots",)),
    **dict.fromkeys(["choice_vectors", "choice_features"], ("choices",)),
    **dict.fromkeys(["intent_vectors", "intent_features"], ("intents",)),
    "pair_features": ("slots", "tokens"),
    "choice_slots": ("choices", "slots"),
    "choice_pair_features": ("choices", "tokens"),
    "candidate_features": ("slots", "candidates"),
}


class _PositionalNetwork(torch.nn.Module):
    def __init__(self, network: TrackerNetwork, input_names: list[str]) -> None:
        super().__init__()
        self.model, self.input_names = torch.nn.ModuleDict({"network": network}), input_names

    def forward(self, *inputs: torch.Tensor) -> TrackerOutput:
        return self.model["network"](dict(zip(self.input_names, inputs, strict=True)))


def _build_sample_features(encoder_width: int, static_vectors: np.ndarray) -> Arrays:
    tokenizer = Tokenizer(models.BPE({"a": 0}, []))
    encode = MessageEncoder(tokenizer, lambda token_ids: np.ones((max(len(token_ids), 2), encoder_width))).encode
    encoder = SchemaEncoder(encode, static_vectors)
    spec, examples = SlotSpec(choices={"aaa": [], "aaaa": []}), encoder.encode_span_examples(())
    slots = [encoder.encode_slot("a" * length, spec, True, examples) for length in (3, 4, 5)]
    example = TrackerInput("user", encode("a" * 9), None, DialogueState(), slots)
    return stack_features([build_features(example, static_vectors)])


def build_network(weights: dict[str, np.ndarray], width: int, layer_count: int) -> TrackerNetwork:
    encoder_width, static_width = weights["network.sentence_input.weight"].shape[1], weights["static_vectors"].shape[1]
    network = TrackerNetwork(encoder_width, static_width, width, layer_count)
    network.load_state_dict({name: torch.from_numpy(weights[f"network.{name}"]) for name in network.state_dict()})
    return network


def write_network_graph(directory: Path) -> None:
    config, weights = read_config(directory), read_tracker_weights(directory)
    network = build_network(weights, config["width"], config["layer_count"])
    features = _build_sample_features(network.sentence_input.in_features, weights["static_vectors"].astype(np.float32))
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the deprecation of this exporter
        torch.onnx.export(
            _PositionalNetwork(network, list(features)).eval(),
            tuple(map(torch.from_numpy, features.values())),
            buffer,  # type: ignore[arg-type]
            input_names=list(features),
            output_names=list(TrackerOutput._fields),
            dynamic_axes={name: dict(enumerate(axes, 1)) for name, axes in _DYNAMIC_AXES.items()},
            opset_version=18,
            do_constant_folding=False,
            export_params=False,
            dynamo=False,
        )
    exported = onnx.load_model_from_string(buffer.getvalue())
    link_external_weights(exported.graph, (directory / WEIGHTS_FILE).read_bytes(), {})
    onnx.helper.set_model_props(exported, {DIGEST_KEY: hash_weights(weights)})
    with replace_atomically(directory / GRAPH_FILE) as partial:
        partial.write_bytes(exported.SerializeToString())


def export_tracker(directory: Path) -> str:
    write_network_graph(directory)
    return load_tracker(
        directory, read_config(directory), name=str(directory), threads=1, scope_threshold=None
    ).fingerprint
