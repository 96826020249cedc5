"""Packs MediaPipe's face detector and landmark network as a FaceLandmarker `.task` file.

The file lets the mediapipe engine be compared with the ONNX engine on identical weights.
"""

from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any
from zipfile import ZipFile

import flatbuffers
import numpy as np
from numpy.typing import ArrayLike

from model_builder.build import (
    EYELID_POINT_COUNT,
    IRIS_POINT_COUNT,
    LANDMARK_COUNT,
    MESH,
    MESH_POINT_COUNT,
    NEAR_DETECTOR,
)
from model_builder.source_wheel import fetch_wheel
from model_builder.tflite import TfliteModel, load_schema


class ModelEditor:
    """Appends tensors and operators to a TFLite model. Its methods return tensor indices."""

    def __init__(self, schema: ModuleType, model: TfliteModel) -> None:
        self._schema, self._root, self._graph = schema, model.root, model.graph

    def add_integers(self, values: ArrayLike) -> int:
        array = np.asarray(values, np.int32)
        index = self._add_tensor(list(array.shape))
        self._graph.tensors[index].type = self._schema.TensorType.INT32
        self._root.buffers[-1].data = np.frombuffer(array.tobytes(), np.uint8)
        return index

    def add_operator(
        self, name: str, options_name: str, inputs: list[int], shape: list[int], **options: int
    ) -> int:
        code, operator = self._schema.OperatorCodeT(), self._schema.OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = getattr(self._schema.BuiltinOperator, name)
        output = self._add_tensor([1, 1, 1, *shape])
        operator.opcodeIndex = len(self._root.operatorCodes)
        operator.inputs, operator.outputs = inputs, [output]
        operator.builtinOptionsType = getattr(self._schema.BuiltinOptions, options_name)
        operator.builtinOptions = getattr(self._schema, f"{options_name}T")()
        vars(operator.builtinOptions).update(options)
        self._root.operatorCodes.append(code)
        self._graph.operators.append(operator)
        return output

    def add_concatenation(self, inputs: list[int], length: int) -> int:
        return self.add_operator("CONCATENATION", "ConcatenationOptions", inputs, [length], axis=3)

    def add_gather(self, source: int, indices: ArrayLike) -> int:
        inputs = [source, self.add_integers(indices)]
        return self.add_operator("GATHER", "GatherOptions", inputs, [*np.shape(indices)], axis=3)

    def _add_tensor(self, shape: list[int]) -> int:
        tensor, index = self._schema.TensorT(), len(self._graph.tensors)
        tensor.shape, tensor.name, tensor.buffer = shape, f"added{index}", len(self._root.buffers)
        self._root.buffers.append(self._schema.BufferT())
        self._graph.tensors.append(tensor)
        return index


def build_task(path: Path) -> Path:
    with ZipFile(fetch_wheel()) as wheel, ZipFile(path, "w") as task:
        schema = load_schema(wheel)
        mesh = TfliteModel(schema, wheel.read(MESH))
        _merge_outputs(schema, mesh)
        _update_metadata(load_schema(wheel, "metadata_schema_py_generated"), mesh)
        task.writestr("face_detector.tflite", wheel.read(NEAR_DETECTOR))
        task.writestr("face_landmarks_detector.tflite", _serialize_table(mesh.root, b"TFL3"))
    return path


def _merge_outputs(schema: ModuleType, mesh: TfliteModel) -> None:
    """Replace the seven outputs of the landmark network `mesh` with the two that FaceLandmarker
    expects: the merged landmarks and the face presence score.
    """
    editor, regions = ModelEditor(schema, mesh), mesh.get_region_indices()
    *coordinates, presence = map(int, mesh.graph.outputs)
    length = sum(mesh.get_shape(index)[-1] for index in coordinates)
    values = editor.add_concatenation(coordinates, length)
    eyelids = np.array([eye[:EYELID_POINT_COUNT] for eye in regions[1:]])
    mean_inputs = [editor.add_gather(values, 3 * eyelids + 2), editor.add_integers([4])]
    iris_depths = editor.add_operator("MEAN", "ReducerOptions", mean_inputs, [2])
    values = editor.add_concatenation([values, iris_depths], length + 2)
    sources = np.arange(3 * LANDMARK_COUNT).reshape(-1, 3)
    refined_rows = [*chain(*regions), *range(MESH_POINT_COUNT, LANDMARK_COUNT)]
    sources[refined_rows, :2] = np.arange(3 * MESH_POINT_COUNT, length).reshape(-1, 2)
    sources[MESH_POINT_COUNT:, 2] = np.repeat([length, length + 1], IRIS_POINT_COUNT)
    mesh.graph.outputs = [editor.add_gather(values, sources.ravel()), presence]


def _update_metadata(metadata_schema: ModuleType, mesh: TfliteModel) -> None:
    buffer = mesh.root.buffers[mesh.root.metadata[0].buffer]
    metadata = metadata_schema.ModelMetadataT.InitFromPackedBuf(bytes(buffer.data), 0)
    del metadata.subgraphMetadata[0].outputTensorMetadata[1:-1]
    buffer.data = np.frombuffer(_serialize_table(metadata, b"M001"), np.uint8)


def _serialize_table(table: Any, file_identifier: bytes) -> bytes:
    builder = flatbuffers.Builder(0)
    builder.Finish(table.Pack(builder), file_identifier)
    return bytes(builder.Output())
