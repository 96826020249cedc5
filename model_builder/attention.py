"""ONNX implementations of the custom TFLite operators in MediaPipe's face landmark network.

These operators crop the lip and eye regions from the network's feature map, to refine their
landmarks. An affine transform is a 3x2 matrix that multiplies row vectors (x, y, 1).
"""

from typing import Any

import numpy as np

from model_builder.graph import FLOAT, INT64, GraphBuilder


def add_region_transform(graph: GraphBuilder, landmarks: str, options: dict[str, Any]) -> str:
    """Add the `Landmarks2TransformMatrix` operator to `graph`, and return its output tensor.

    The output is the affine transform from crop coordinates to the rotated bounding box of the
    subset of `landmarks` that `options["subset_idxs"]` selects.
    """
    node, constant = graph.add_node, graph.add_constant
    crop_size = np.array([options["output_width"], options["output_height"]])
    points = graph.add_slice(graph.add_reshape(landmarks, -1, 3), 0, 2, axis=1)
    left, right = (
        graph.add_gather(points, options[f"{side}_rotation_idx"]) for side in ("left", "right")
    )
    direction = node("Sub", right, left)
    x_axis = node("Div", direction, node("Max", node("ReduceL2", direction), constant(1e-9)))
    axes = node("Concat", x_axis, node("MatMul", x_axis, constant([[0, 1], [-1, 0]])), axis=0)
    region = graph.add_gather(points, *options["subset_idxs"])
    rotated = node("MatMul", region, node("Transpose", axes))
    low, high = node("ReduceMin", rotated, axes=[0]), node("ReduceMax", rotated, axes=[0])
    centre = node("MatMul", node("Mul", node("Add", low, high), constant(0.5)), axes)
    margin = constant([options["scale_x"], options["scale_y"]] / crop_size)
    linear = node("Mul", axes, node("Transpose", node("Mul", node("Sub", high, low), margin)))
    translation = node("Sub", centre, node("MatMul", constant([crop_size / 2]), linear))
    return node("Concat", linear, translation, axis=0)


def add_bilinear_crop(
    graph: GraphBuilder, features: str, transform: str, input_side: int, output_side: int
) -> str:
    """Add the `TransformTensorBilinear` operator to `graph`, and return its output tensor.

    It samples the NHWC tensor `features`, of side `input_side`, at a square grid of side
    `output_side` mapped by `transform`. Samples outside `features` are zero. Gathering each
    sample's four neighbours is several times faster than ONNX's GridSample.
    """
    node, constant = graph.add_node, graph.add_constant
    columns, rows = np.meshgrid(*[np.arange(output_side) + 0.5] * 2)
    pixel_centres = constant(np.dstack([columns, rows, np.ones_like(rows)]).reshape(-1, 3))
    points = node("Sub", node("MatMul", pixel_centres, transform), constant(0.5))
    radius = constant((input_side - 1) / 2)
    distances = node("ReduceMax", node("Abs", node("Sub", points, radius)), axes=[1])
    mask = node("Cast", node("LessOrEqual", distances, radius), to=FLOAT)

    corners = node("Min", node("Max", node("Floor", points), constant(0)), constant(input_side - 2))
    offsets = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])
    strides = np.array([[1], [input_side]])
    indices = node("Add", node("MatMul", corners, constant(strides)), constant(strides.T @ offsets))
    pixels = graph.add_reshape(features, input_side**2, -1)
    neighbours = node("Gather", pixels, node("Cast", indices, to=INT64))

    fractions = graph.add_reshape(node("Sub", points, corners), -1, 2, 1)
    axis_weights = node("Abs", node("Sub", fractions, constant(1 - offsets)))
    x_weights, y_weights = (graph.add_slice(axis_weights, row, row + 1, axis=1) for row in (0, 1))
    weights = node("Mul", node("Mul", x_weights, y_weights), graph.add_reshape(mask, -1, 1, 1))
    return graph.add_reshape(node("MatMul", weights, neighbours), 1, output_side, output_side, -1)


def add_point_transform(graph: GraphBuilder, points: str, transform: str) -> str:
    """Add the `TransformLandmarks` operator to `graph`, and return its output tensor.

    It applies the affine `transform` to the 2D `points`, which maps them from the coordinates of a
    lip or eye crop to those of the landmark network's input image.
    """
    linear, translation = graph.add_slice(transform, 0, 2, 0), graph.add_slice(transform, 2, 3, 0)
    return graph.add_node("Add", graph.add_node("MatMul", points, linear), translation)
