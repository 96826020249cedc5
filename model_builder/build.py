"""Writes MediaPipe's two face detectors and its landmark network, as ONNX files with their licence,
into the `perception` package.
"""

from itertools import chain
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import onnx

from model_builder.converter import INPUT_NAME, Converter
from model_builder.source_wheel import SHA256, VERSION, fetch_wheel
from model_builder.tflite import TfliteModel, load_schema

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "perception" / "vision" / "models"
NEAR_DETECTOR = "mediapipe/modules/face_detection/face_detection_short_range.tflite"
FAR_DETECTOR = "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite"
MESH = "mediapipe/modules/face_landmark/face_landmark_with_attention.tflite"
MESH_POINT_COUNT, IRIS_POINT_COUNT, EYELID_POINT_COUNT = 468, 5, 16
LANDMARK_COUNT = MESH_POINT_COUNT + 2 * IRIS_POINT_COUNT
NOTICE = f"""\
The .onnx files in this directory are Google's MediaPipe face networks, under the Apache License,
Version 2.0 (see LICENSE). Keenly's build modified them, by converting them from TFLite to ONNX.
Source: the mediapipe {VERSION} wheel with SHA-256 {SHA256}.
"""


def convert_detector(model: TfliteModel) -> onnx.ModelProto:
    converter = Converter(model)
    outputs = {
        name: (converter.get_tensor(index), model.get_shape(index))
        for name, index in zip(("boxes", "logits"), model.graph.outputs, strict=True)
    }
    input_shape = model.get_shape(model.graph.inputs[0])
    return converter.graph.build_model({INPUT_NAME: input_shape}, outputs)


def convert_mesh(model: TfliteModel) -> onnx.ModelProto:
    """Convert the face landmark network `model` to ONNX, with the outputs `landmarks` and
    `presence`.

    The refined eye and iris points are merged into `landmarks`. The lip refinement head is omitted,
    because Keenly does not use the lip landmarks.
    """
    converter = Converter(model)
    graph, node = converter.graph, converter.graph.add_node
    coarse, _lips, *refined, presence = map(converter.get_tensor, model.graph.outputs)
    coarse = graph.add_reshape(coarse, MESH_POINT_COUNT, 3)
    _, *eyes = model.get_region_indices()

    refined = [graph.add_reshape(points, -1, 2) for points in refined]
    points = node("Concat", graph.add_slice(coarse, 0, 2, axis=1), *refined, axis=0)
    refined_rows = [*chain(*eyes), *range(MESH_POINT_COUNT, LANDMARK_COUNT)]
    source_rows = np.arange(LANDMARK_COUNT)
    source_rows[refined_rows] = MESH_POINT_COUNT + np.arange(len(refined_rows))

    # The network predicts no depth for the iris points, so use the mean depth of the same eye's
    # eyelid points.
    depths = [graph.add_slice(coarse, 2, 3, axis=1)]
    for eye in eyes:
        mean = node("ReduceMean", graph.add_gather(depths[0], *eye[:EYELID_POINT_COUNT]), axes=[0])
        depths.append(node("Expand", mean, graph.add_integers(IRIS_POINT_COUNT, 1)))

    pixels = node(
        "Concat", graph.add_gather(points, *source_rows), node("Concat", *depths, axis=0), axis=1
    )
    input_shape = model.get_shape(model.graph.inputs[0])
    outputs = {
        "landmarks": (node("Div", pixels, graph.add_constant(input_shape[1])), [LANDMARK_COUNT, 3]),
        "presence": (node("Sigmoid", graph.add_reshape(presence, 1)), [1]),
    }
    return graph.build_model({INPUT_NAME: input_shape}, outputs)


def build_models(output_directory: Path = OUTPUT_DIRECTORY) -> list[Path]:
    """Write the ONNX models, LICENSE and NOTICE to `output_directory`, and return their paths."""
    with ZipFile(fetch_wheel()) as wheel:
        schema = load_schema(wheel)
        near, far, mesh = (
            TfliteModel(schema, wheel.read(name)) for name in (NEAR_DETECTOR, FAR_DETECTOR, MESH)
        )
        contents = {
            "near_detector.onnx": convert_detector(near).SerializeToString(),
            "far_detector.onnx": convert_detector(far).SerializeToString(),
            "mesh.onnx": convert_mesh(mesh).SerializeToString(),
            "LICENSE": wheel.read(f"mediapipe-{VERSION}.dist-info/LICENSE"),
            "NOTICE": NOTICE.encode(),
        }
    output_directory.mkdir(exist_ok=True)
    for name, content in contents.items():
        (output_directory / name).write_bytes(content)
    return [output_directory / name for name in contents]
