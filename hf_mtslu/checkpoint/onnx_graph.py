"""Exports a model's live step as an ONNX graph that reads its weights from the safetensors file beside it."""

import base64
import io
import json
import logging
import math
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from ..remote_code.engine import BY_WORD
from ..remote_code.label_config import TOKENIZER_FILE, parse_label_config
from ..remote_code.modeling_base import MtsluModel
from ..remote_code.torch_engine import TorchEngine
from ..runtime.checkpoint import (
    GRAPH_FILE,
    WEIGHTS_FILE,
    compute_graph_checksum,
    compute_values_checksum,
    read_config,
    read_value_rules,
)
from ..runtime.families import get_family
from ..runtime.onnx_engine import QUICK_GRAPH, OnnxEngine
from ..saving import replace_atomically
from .attention import fuse_attention
from .graph_rewriter import GraphRewriter
from .quantization import is_drift_acceptable, quantize_graph
from .torch_loading import load_torch_model

logger = logging.getLogger(__name__)

_ONNX_TYPES = {"F32": TensorProto.FLOAT, "F16": TensorProto.FLOAT16, "BF16": TensorProto.BFLOAT16}
_MIN_QUANTIZED_WIDTH = 128  # a narrower transformer gains nothing from int8
_MAX_CAST_TABLE_SIZE = 1_000_000  # a larger embedding table stays in half precision


class _StepModule(torch.nn.Module):
    def __init__(self, model: MtsluModel, is_quick: bool) -> None:
        super().__init__()
        self.model, self.step = model, model.quick_step if is_quick else model.step

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        arrays, state = self.step(*inputs)
        return (*arrays.values(), *state)


def export(directory: str | os.PathLike[str]) -> str:
    """Adds or replaces the graph of the checkpoint in `directory`, and returns the model's fingerprint."""
    return resolve_name(get_family(read_config(Path(directory))).exporter)(Path(directory))


def export_tagger(directory: Path) -> str:
    value_rules = read_value_rules(directory, parse_label_config(read_config(directory)))
    engine = TorchEngine(load_torch_model(directory))
    engine.model.create_turn_processor()  # validates the value rules
    weights = (directory / WEIGHTS_FILE).read_bytes()
    exported = _build_graph(engine, weights, is_quick=False)
    metadata = {
        "stamp": compute_graph_checksum(engine.model.config, weights, (directory / TOKENIZER_FILE).read_bytes()),
        "values_stamp": compute_values_checksum(value_rules),
        "fingerprint": engine.fingerprint,
        "state_shapes": json.dumps([array.shape for array in engine.initial_state]),
    }
    helper.set_model_props(exported, metadata)
    transformer = getattr(engine.model.config, "encoder_config", None)
    if transformer is not None:
        fuse_attention(exported, transformer.num_attention_heads)
        _drop_unused_nodes(exported.graph)
    if transformer is not None and transformer.hidden_size >= _MIN_QUANTIZED_WIDTH:
        exported = _try_quantize(exported, engine, weights)
    if engine.model.has_quick_step:  # in the same file, so that the two graphs are never copied or replaced apart
        quick_graph = _build_graph(engine, weights, is_quick=True).SerializeToString()
        exported.metadata_props.add(key=QUICK_GRAPH, value=base64.b64encode(quick_graph).decode())
    graph = directory / GRAPH_FILE
    if graph.is_symlink():  # the Hub's cache links to a file that other revisions share
        graph.unlink()
    with replace_atomically(graph) as temporary_path:
        temporary_path.write_bytes(exported.SerializeToString())
    return engine.fingerprint


def _try_quantize(exported: onnx.ModelProto, engine: TorchEngine, weights: bytes) -> onnx.ModelProto:
    """Returns the graph with its transformer in int8, or unchanged if the message vectors would drift too far."""
    quantized = quantize_graph(exported, engine)
    _drop_unused_nodes(quantized.graph)
    if is_drift_acceptable(OnnxEngine(quantized.SerializeToString(), weights, threads=1), engine):
        return quantized
    logger.info("This encoder loses too much in 8 bits, so its graph keeps 32 and is slower.")
    return exported


def _build_graph(engine: TorchEngine, weights: bytes, *, is_quick: bool) -> onnx.ModelProto:
    exported = _trace_step(engine, _StepModule(engine.model, is_quick).eval())
    _drop_zero_states(exported.graph)
    link_external_weights(exported.graph, weights, engine.model.state_dict(), engine.model.get_original_weight_name)
    _drop_unused_nodes(exported.graph)
    return exported


def _trace_step(engine: TorchEngine, step: _StepModule) -> onnx.ModelProto:
    inputs = [engine.create_sample_tokens(5, 3), *(np.repeat(array, 3, axis=0) for array in engine.initial_state)]
    with torch.no_grad():
        arrays, _ = step.step(*map(torch.from_numpy, inputs))
    states = [f"state_{index}" for index in range(len(inputs) - 1)]
    outputs = [*arrays, *(f"next_{name}" for name in states)]
    by_word = {"tokens", *BY_WORD}
    axes = {
        name: {0: "length", 1: "messages"} if name in by_word else {0: "messages"}
        for name in ["tokens", *states, *outputs]
    }
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter keeps an LSTM's length dynamic only in a process's first export.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            step,
            tuple(map(torch.from_numpy, inputs)),
            buffer,  # type: ignore[arg-type]
            input_names=["tokens", *states],
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=18,
            do_constant_folding=False,  # ONNX Runtime folds at load, and the weights keep their names and layout
            export_params=False,  # they stay in their own file, and copying a large table would take seconds
            dynamo=False,
        )
    return onnx.load_model_from_string(buffer.getvalue())


def _drop_zero_states(graph: onnx.GraphProto) -> None:
    """Removes the nodes that build a recurrent layer's zero initial state, which is the default in ONNX."""
    zeros: set[str] = set()
    for node in graph.node:
        if node.op_type in ("Constant", "ConstantOfShape"):
            if not any(numpy_helper.to_array(attribute.t).any() for attribute in node.attribute):
                zeros.update(node.output)
        elif node.op_type in ("Expand", "Slice", "Cast") and node.input[0] in zeros:
            zeros.update(node.output)
        elif node.op_type in ("LSTM", "GRU"):
            node.input[5:] = ["" if name in zeros else name for name in node.input[5:]]


def _drop_unused_nodes(graph: onnx.GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for index in reversed(range(len(graph.node))):
        if needed.isdisjoint(graph.node[index].output):
            del graph.node[index]
        else:
            needed.update(filter(None, graph.node[index].input))
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in needed:
            del graph.initializer[index]


def link_external_weights(
    graph: onnx.GraphProto,
    weights: bytes,
    state_dict: dict[str, torch.Tensor],
    get_original_name: Callable[[str], str] = str,
) -> None:
    """Replaces each weight input by a reference into the safetensors file, so that it is stored once."""
    start = 8 + int.from_bytes(weights[:8], "little")
    header = json.loads(weights[8:start])
    rewriter, tables = GraphRewriter(graph, "rows"), set()
    for graph_input in [value for value in graph.input if value.name.startswith("model.")]:
        graph.input.remove(graph_input)
        name, key = graph_input.name, graph_input.name.removeprefix("model.")
        if (stored := header.get(key) or header.get(get_original_name(key))) and stored["dtype"] in _ONNX_TYPES:
            first, last = stored["data_offsets"]
            rewriter.add("Cast", f"stored.{name}", output=name, to=TensorProto.FLOAT)
            if math.prod(stored["shape"]) > _MAX_CAST_TABLE_SIZE:
                tables.add(name)
            tensor = graph.initializer.add(name=f"stored.{name}", data_type=_ONNX_TYPES[stored["dtype"]], raw_data=b"")
            tensor.dims.extend(stored["shape"])
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS_FILE, start + first, last - first)
            tensor.ClearField("raw_data")
        else:
            graph.initializer.append(numpy_helper.from_array(state_dict[key].numpy(), name))
    for node in rewriter.original_nodes:
        if node.op_type == "Gather" and node.input[0] in tables:
            # Only the gathered rows of a large table are cast to single precision.
            rows = rewriter.add("Gather", f"stored.{node.input[0]}", node.input[1])
            graph.node[-1].attribute.extend(node.attribute)
            rewriter.add("Cast", rows, output=node.output[0], to=TensorProto.FLOAT)
        else:
            rewriter.keep(node)
