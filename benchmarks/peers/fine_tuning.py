"""Fine-tunes a baseline that is built on all-MiniLM-L6-v2, and exports it as an int8 ONNX graph."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hf_mtslu.checkpoint.attention import fuse_attention
from hf_mtslu.training.devices import create_accelerator
from hf_mtslu.training.options import Options

CLS_ID, SEP_ID, MASK_ID = 101, 102, 103
WARMUP_RATIO, WEIGHT_DECAY, MAX_GRAD_NORM = 0.05, 0.02, 1.0
HEAD_LR_MULTIPLIER = 10
LENGTH_JITTER, PAD_MULTIPLE = 8, 4  # tokens


def batch_by_length[Item: Sequence](items: list[Item], batch_size: int, random: Random) -> list[list[Item]]:
    """Returns shuffled batches of items whose first elements have similar lengths."""
    items = sorted(items, key=lambda item: len(item[0]) + LENGTH_JITTER * random.random())
    batches = [items[start : start + batch_size] for start in range(0, len(items), batch_size)]
    random.shuffle(batches)
    return batches


def pad_batch(sequences: Sequence[Tensor], padding_value: int, device: torch.device) -> Tensor:
    """Pads to a multiple of `PAD_MULTIPLE`, since the CPU backend compiles a kernel for each new shape."""
    length = -(-max(map(len, sequences)) // PAD_MULTIPLE) * PAD_MULTIPLE
    placeholder = sequences[0].new_zeros(length, *sequences[0].shape[1:])
    return pad_sequence([*sequences, placeholder], batch_first=True, padding_value=padding_value)[:-1].to(device)


def fit_network(
    network: Any,
    get_batches: Callable[[int], list],
    compute_loss: Callable,
    epochs: int,
    learning_rate: float,
    output_directory: Path,
) -> None:
    """Trains with AdamW, a warmup and a linear decay, on a GPU if there is one. `learning_rate` is the encoder's."""
    if not torch.accelerator.is_available():  # as in `accurate`, this halves the time of a step
        network.encoder.set_attn_implementation("eager")
        network.encoder.eval()
    with create_accelerator(Options(), output_directory) as accelerator:
        network.to(accelerator.device)
        heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
        groups = [
            {"params": network.encoder.parameters(), "peak_lr": learning_rate},
            {"params": heads, "peak_lr": HEAD_LR_MULTIPLIER * learning_rate},
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
        for epoch in range(epochs):
            batches, total_loss = get_batches(epoch), 0.0
            for index, batch in enumerate(batches):
                progress = (epoch + (index + 0.5) / len(batches)) / epochs
                for group in optimizer.param_groups:
                    group["lr"] = group["peak_lr"] * min(progress / WARMUP_RATIO, (1 - progress) / (1 - WARMUP_RATIO))
                with accelerator.autocast():
                    loss = compute_loss(network, batch)
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
                optimizer.step()
                optimizer.zero_grad()
                total_loss += loss.detach()
            print(f"Baseline, epoch {epoch + 1} of {epochs}: loss {total_loss / len(batches):.3f}", file=sys.stderr)
    network.cpu().eval()
    output_directory.mkdir(parents=True, exist_ok=True)


def export_int8(network: Any, output_axes: dict[str, dict[int, str]], directory: Path) -> None:
    """Writes `directory`/int8.onnx. `output_axes` names the dynamic axes of each output."""
    float_path, axes = directory / "float.onnx", {"rows": {0: "turns", 1: "length"}, **output_axes}
    network.encoder.set_attn_implementation("sdpa")
    with warnings.catch_warnings(action="ignore"):
        inputs = (torch.ones(3, 7, 2, dtype=torch.long),)
        names = {"input_names": ["rows"], "output_names": list(output_axes)}
        torch.onnx.export(network, inputs, float_path, **names, dynamic_axes=axes, opset_version=18, dynamo=False)
    graph = onnx.load(float_path)
    fuse_attention(graph, network.encoder.config.num_attention_heads)
    quantize_dynamic(graph, directory / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True)


def open_session(path: str | Path, thread_count: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = thread_count, 3
    return onnxruntime.InferenceSession(path, options, disabled_optimizers=["SkipLayerNormFusion"])
