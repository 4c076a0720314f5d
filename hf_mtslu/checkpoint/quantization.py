"""Quantizes a transformer's dense layers to int8, without calibration data and independently of the batch.

Dynamic quantization usually takes one range from the whole batch. Here a range is fixed, or comes from a single row.
"""

import copy
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import helper
from transformers import PreTrainedModel

from ..remote_code.engine import Engine
from ..remote_code.modeling_base import MtsluModel
from ..remote_code.torch_engine import TorchEngine
from .graph_rewriter import GraphRewriter

_LENGTHS, _BATCH_SIZE = (1, 2, 4, 8, 16, 32), 32
_SMOOTHING = 0.6  # the share of a feature's magnitude that moves from the inputs to the weights
_HEADROOM = 1.1
_MAX_ACTIVATION_DIP = 0.3  # no activation function goes further below zero
_ROW_ZERO_POINT = 24
_MAX_DRIFT = 0.1  # MiniLM has half of this, and its accuracy does not change


class _QuantizedInput(NamedTuple):
    """A uint8 tensor that represents `(value - zero_point) * scale * row_scales * feature_scales`."""

    name: str
    zero_point: int
    scale: float
    feature_scales: np.ndarray
    row_scales: str | None = None


def _generate_random_batches(engine: TorchEngine, seed: int) -> list[np.ndarray]:
    """Returns batches of random pieces, mostly from the start of the vocabulary, where the frequent ones are."""
    vocabulary = engine.model.get_tokenizer().get_vocab()
    ids = np.sort([token_id for piece, token_id in vocabulary.items() if not re.fullmatch(r"\[.+\]|<.+>", piece)])
    random, batches = (
        np.random.default_rng(seed),
        [engine.create_sample_tokens(length, _BATCH_SIZE) for length in _LENGTHS],
    )
    for tokens in batches:
        tokens[:, :, 0] = ids[(random.random(tokens.shape[:2]) ** 4 * len(ids)).astype(int)]
    return batches


def quantize_graph(exported: onnx.ModelProto, engine: TorchEngine) -> onnx.ModelProto:
    """Returns a quantized copy of the graph, which still contains the replaced nodes."""
    exported = copy.deepcopy(exported)
    [(prefix, transformer)] = [
        (name, part)
        for name, part in engine.model.named_modules()
        if isinstance(part, PreTrainedModel) and not isinstance(part, MtsluModel)
    ]
    layers = {
        f"model.{prefix}.{name}.weight": layer
        for name, layer in transformer.named_modules()
        if isinstance(layer, torch.nn.Linear)
    }
    ranges = _measure_input_ranges(engine, layers)
    rewriter = GraphRewriter(exported.graph, "int8")
    products = {}
    layers_by_input = defaultdict(list)  # queries, keys and values are made from one input
    for node in rewriter.original_nodes:
        transposes = rewriter.find_producers(node.input[1], "Transpose") if node.op_type == "MatMul" else []
        if transposes and (name := transposes[0].input[0]) in layers:
            last = node if layers[name].bias is None else rewriter.find_sole_consumer(node.output[0], "Add")
            if last is not None:
                products[last.output[0]] = node.input[0], name
                layers_by_input[node.input[0]].append(name)
    inputs: dict[str, _QuantizedInput] = {}
    for node in rewriter.original_nodes:
        if node.output[0] not in products:
            rewriter.keep(node)
            continue
        source, name = products[node.output[0]]
        if source not in inputs:
            weights = np.concatenate([layers[item].weight.numpy(force=True) for item in layers_by_input[source]])
            inputs[source] = _quantize_input(rewriter, source, ranges[layers[name]], weights)
        _add_integer_matmul(rewriter, inputs[source], layers[name], node.output[0])
    exported.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return exported


def is_drift_acceptable(quantized: Engine, engine: TorchEngine) -> bool:
    return _measure_drift(quantized, engine) < _MAX_DRIFT


def _measure_drift(quantized: Engine, engine: TorchEngine) -> float:
    """Returns the distance of the message vectors from torch's, relative to their spread."""
    initial_state = [np.repeat(part, _BATCH_SIZE, axis=0) for part in engine.initial_state]
    batches = _generate_random_batches(engine, seed=1)[:-2]  # the long ones take most of the time
    actual, expected = (
        np.vstack([_get_message_vectors(*item.full_step(tokens, initial_state)) for tokens in batches])
        for item in (quantized, engine)
    )
    return float(np.linalg.norm(actual - expected) / np.linalg.norm(expected - expected.mean(0)))


def _get_message_vectors(arrays: dict[str, np.ndarray], state: list[np.ndarray]) -> np.ndarray:
    """Returns the transformer's vector of each message: the sentence vector, or else the newest memory."""
    newest = [part[:, -1] for part in state if part.ndim == 3][
        -1:
    ]  # in a cascade, the last memory is the transformer's
    return arrays["sentences"] if "sentences" in arrays else newest[0]


def _measure_input_ranges(engine: TorchEngine, layers: dict[str, torch.nn.Linear]) -> dict[torch.nn.Linear, np.ndarray]:
    """Returns how far each input feature of each layer goes below and above zero, [2, features]."""
    observed = defaultdict(list)

    def record_range(layer: torch.nn.Linear, inputs: tuple[torch.Tensor, ...]) -> None:
        low, high = inputs[0].flatten(0, -2).aminmax(dim=0)
        observed[layer].append([-low.numpy(), high.numpy()])

    hooks = [layer.register_forward_pre_hook(record_range) for layer in layers.values()]
    for tokens in _generate_random_batches(engine, seed=0):
        engine.full_step(tokens, [])
    for hook in hooks:
        hook.remove()
    # Rounded coarsely, so that the last digits, which vary with the processor, do not reach the graph.
    return {layer: 2 ** (np.ceil(8 * np.log2(np.max(item, axis=0).clip(1e-3))) / 8) for layer, item in observed.items()}


def _quantize_input(
    rewriter: GraphRewriter, source: str, input_range: np.ndarray, weights: np.ndarray
) -> _QuantizedInput:
    (below, above), row_scales = input_range, None
    if below.max() < _MAX_ACTIVATION_DIP:
        # After the activation function a few rows are ten times the rest, so each is divided by its own maximum.
        feature_scales, zero_point, scale = np.ones_like(above), _ROW_ZERO_POINT, 1 / (255 - _ROW_ZERO_POINT)
        min_row_scale = np.float32(below.max() / (zero_point * scale))
        row_scales = rewriter.add("Max", rewriter.add("ReduceMax", source, np.array([-1])), min_row_scale)
        scaled = rewriter.add("Div", source, row_scales)
    else:
        # Elsewhere a few features are outliers, and part of their magnitude moves to the weights, as in SmoothQuant.
        sizes = np.linalg.norm(weights, axis=0).clip(1e-3)
        feature_scales = np.maximum(below, above) ** _SMOOTHING / sizes ** (1 - _SMOOTHING)
        low, high = (_HEADROOM * (side / feature_scales).max() for side in (below, above))
        zero_point, scale = round(255 * low / (low + high)), (low + high) / 255
        scaled = rewriter.add("Mul", source, 1 / feature_scales)
    return _QuantizedInput(
        rewriter.add("QuantizeLinear", scaled, np.float32(scale), np.uint8(zero_point)),
        zero_point,
        scale,
        feature_scales,
        row_scales,
    )


def _add_integer_matmul(rewriter: GraphRewriter, source: _QuantizedInput, layer: torch.nn.Linear, output: str) -> None:
    weight = layer.weight.numpy(force=True).T * source.feature_scales[:, None]
    # An x86 processor with no VNNI adds the products in pairs in 16 bits, so each pair's sum must fit a byte too.
    pairs = np.add.reduceat(weight, np.arange(0, len(weight), 2))
    weight_scales = np.abs(np.vstack([weight, pairs])).max(0).clip(1e-12) / 127
    bias = np.zeros_like(weight_scales) if layer.bias is None else layer.bias.numpy(force=True)
    rounded = np.round(weight / weight_scales).astype(np.int8)
    inputs = (source.name, rounded, np.float32(source.scale), weight_scales, np.uint8(source.zero_point))
    if source.row_scales is None:
        rewriter.add("MatMulIntegerToFloat", *inputs, "", bias, output=output, domain="com.microsoft")
    else:
        product = rewriter.add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
        rewriter.add("Add", rewriter.add("Mul", product, source.row_scales), bias, output=output)
