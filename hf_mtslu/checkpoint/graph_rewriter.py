"""The helper of the optimization passes over a traced graph."""

from collections import defaultdict
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


class GraphRewriter:
    """Rebuilds a graph's node list. A pass keeps each original node, or adds replacements."""

    def __init__(self, graph: onnx.GraphProto, prefix: str) -> None:
        self.graph, self.prefix = graph, prefix
        self.original_nodes = list(graph.node)
        del graph.node[:]
        self.producers = {name: node for node in self.original_nodes for name in node.output}
        self.consumers: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in self.original_nodes:
            for name in node.input:
                self.consumers[name].append(node)

    def find_producers(self, name: str, *op_types: str) -> list[onnx.NodeProto]:
        """Returns the nodes that produce `name`, following first inputs, if they have `op_types`; otherwise []."""
        nodes = []
        for op_type in op_types:
            node = self.producers.get(name)
            if node is None or node.op_type != op_type:
                return []
            nodes.append(node)
            name = node.input[0] if node.input else ""
        return nodes

    def find_sole_consumer(self, name: str, op_type: str) -> onnx.NodeProto | None:
        consumers = self.consumers[name]
        return consumers[0] if [node.op_type for node in consumers] == [op_type] else None

    def keep(self, node: onnx.NodeProto) -> None:
        self.graph.node.append(node)

    def add(self, op_type: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """Adds a node and returns its output's name. An input is a value's name or an array."""
        names = [item if isinstance(item, str) else self.add_constant(item) for item in inputs]
        output = output or f"{self.prefix}.{len(self.graph.node)}"
        self.keep(helper.make_node(op_type, names, [output], **attributes))
        return output

    def add_constant(self, array: Any) -> str:
        name = f"{self.prefix}.constant.{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(array), name))
        return name
