"""Replaces the thirty traced nodes of a transformer's attention by the ONNX operator `Attention`."""

import onnx
from onnx import numpy_helper

from .graph_rewriter import GraphRewriter

_OPSET = 23  # the first with `Attention`, and later than the tracer can write
_BY_HEAD, _BY_HEAD_TRANSPOSED = [0, 2, 1, 3], [0, 2, 3, 1]


def fuse_attention(exported: onnx.ModelProto, head_count: int) -> None:
    """Attention that has a mask, a bias or rotary positions does not match, and stays as it was traced."""
    rewriter = GraphRewriter(exported.graph, "attention")
    for node in rewriter.original_nodes:
        if match := _match_attention(rewriter, node.output[0]):
            inputs, scale = match
            rewriter.add(
                "Attention",
                *inputs,
                output=node.output[0],
                q_num_heads=head_count,
                kv_num_heads=head_count,
                scale=scale,
            )
            exported.opset_import[0].version = _OPSET
        else:
            rewriter.keep(node)


def _match_attention(rewriter: GraphRewriter, output: str) -> tuple[list[str], float] | None:
    """Returns the queries, keys and values before they are split into heads, and the scale, or None for no match."""
    path = rewriter.find_producers(output, "Reshape", "Transpose", "Reshape", "MatMul", "Softmax", "MatMul", "Mul")
    if not path:
        return None
    _, output_transpose, _, value_product, _, score_product, query_scaling = path
    parts = [
        rewriter.find_producers(query_scaling.input[0], "Transpose", "Reshape"),
        rewriter.find_producers(score_product.input[1], "Mul", "Transpose", "Reshape")[1:],
        rewriter.find_producers(value_product.input[1], "Transpose", "Reshape"),
    ]
    scale = rewriter.find_producers(
        query_scaling.input[1], "Cast", "Sqrt", "Constant"
    )  # applied to both queries and keys
    if not scale or not all(parts):
        return None
    permutations = [list(node.attribute[0].ints) for node in (*(part[0] for part in parts), output_transpose)]
    if permutations != [_BY_HEAD, _BY_HEAD_TRANSPOSED, _BY_HEAD, _BY_HEAD]:
        return None
    return [part[1].input[0] for part in parts], numpy_helper.to_array(scale[2].attribute[0].t).item()
