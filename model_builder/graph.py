"""Builds an ONNX graph one node at a time. Tensors are referred to by name."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike
from onnx import helper, numpy_helper

FLOAT, INT64 = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: list[onnx.TensorProto] = []

    def add_node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def add_constant(self, values: ArrayLike, dtype: DTypeLike = np.float32) -> str:
        name = f"c{len(self._initializers)}"
        self._initializers.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def add_integers(self, *values: int) -> str:
        return self.add_constant(values, np.int64)

    def add_weights(self, values: ArrayLike) -> str:
        """Add `values` as a float32 tensor, and return its name.

        float16 `values` are stored as float16 and cast by a node, which halves their size in the
        file.
        """
        if np.asarray(values).dtype == np.float16:
            return self.add_node("Cast", self.add_constant(values, np.float16), to=FLOAT)
        return self.add_constant(values)

    def add_slice(self, tensor: str, start: int, end: int, axis: int) -> str:
        return self.add_node("Slice", tensor, *map(self.add_integers, (start, end, axis)))

    def add_reshape(self, tensor: str, *shape: int) -> str:
        return self.add_node("Reshape", tensor, self.add_integers(*shape))

    def add_gather(self, tensor: str, *rows: int) -> str:
        return self.add_node("Gather", tensor, self.add_integers(*rows))

    def build_model(
        self, inputs: dict[str, list[int]], outputs: dict[str, tuple[str, list[int]]]
    ) -> onnx.ModelProto:
        """Return a validated ONNX model of the nodes that `outputs` depend on.

        `inputs` maps each input name to its shape. `outputs` maps each output name to a (tensor
        name, shape) pair.
        """
        nodes = self._nodes + [
            helper.make_node("Identity", [tensor], [name]) for name, (tensor, _) in outputs.items()
        ]
        required, reachable = set(outputs), []
        for node in reversed(nodes):
            if node.output[0] in required:
                required.update(node.input)
                reachable.append(node)
        graph = helper.make_graph(
            reachable[::-1],
            "main",
            [helper.make_tensor_value_info(name, FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, FLOAT, out[1]) for name, out in outputs.items()],
            [initializer for initializer in self._initializers if initializer.name in required],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.checker.check_model(model, full_check=True)
        return model
