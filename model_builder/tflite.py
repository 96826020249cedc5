"""Reads TFLite models, using the pure-Python FlatBuffers schema from the mediapipe wheel."""

from types import ModuleType
from typing import Any
from zipfile import ZipFile

import numpy as np
from flatbuffers import flexbuffers
from numpy.typing import NDArray

DTYPES = {0: np.float32, 1: np.float16, 2: np.int32}
DENSE_FORMAT = 0


def load_schema(wheel: ZipFile, name: str = "schema_py_generated") -> ModuleType:
    """Load the generated schema module `name` from the mediapipe `wheel`, without importing the
    `mediapipe` package or its native code.
    """
    module = ModuleType(name)
    exec(wheel.read(f"mediapipe/tasks/metadata/{name}.py"), vars(module))
    return module


def get_custom_options(operator: Any) -> dict[str, Any]:
    return dict(flexbuffers.Loads(bytes(operator.customOptions)))


class TfliteModel:
    """A model with one subgraph. Operators refer to tensors by index."""

    def __init__(self, schema: ModuleType, content: bytes) -> None:
        self.root = schema.ModelT.InitFromPackedBuf(content, 0)
        (self.graph,) = self.root.subgraphs
        self._builtin_names: dict[int, str] = {
            code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()
        }

    def get_operator_name(self, operator: Any) -> str:
        code = self.root.operatorCodes[operator.opcodeIndex]
        if code.customCode:
            return str(code.customCode.decode())
        return self._builtin_names[max(code.builtinCode, code.deprecatedBuiltinCode)]

    def get_shape(self, index: int) -> list[int]:
        shape = self.graph.tensors[index].shape
        return [] if shape is None else [int(length) for length in shape]

    def get_region_indices(self) -> list[list[int]]:
        """Return the landmark indices that the network refines, as one list for the lips followed
        by one list for each eye.
        """
        return [
            get_custom_options(operator)["subset_idxs"]
            for operator in self.graph.operators
            if self.get_operator_name(operator) == "Landmarks2TransformMatrix"
        ]

    def read_constants(self) -> dict[int, NDArray[Any]]:
        constants = {}
        for index, tensor in enumerate(self.graph.tensors):
            data, shape = self.root.buffers[tensor.buffer].data, self.get_shape(index)
            if data is not None and len(data):
                values: NDArray[Any] = np.frombuffer(bytes(data), DTYPES[tensor.type])
                if tensor.sparsity:
                    values = _densify_tensor(values, shape, tensor.sparsity)
                constants[index] = values.reshape(shape)
        return constants


def _densify_tensor(values: NDArray[Any], shape: list[int], sparsity: Any) -> NDArray[Any]:
    """Expand a tensor whose dimensions are each dense or in compressed sparse row format."""
    coordinates: list[tuple[int, ...]] = [()]
    for dimension in sparsity.dimMetadata:
        if dimension.format == DENSE_FORMAT:
            coordinates = [
                (*prefix, index) for prefix in coordinates for index in range(dimension.denseSize)
            ]
        else:
            segments, indices = dimension.arraySegments.values, dimension.arrayIndices.values
            coordinates = [
                (*prefix, int(index))
                for row, prefix in enumerate(coordinates)
                for index in indices[segments[row] : segments[row + 1]]
            ]
    dense = np.zeros(shape, values.dtype)
    dense[tuple(np.array(coordinates).T)] = values
    return dense
