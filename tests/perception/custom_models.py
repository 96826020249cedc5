"""Builds custom ONNX engagement models."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def write_linear_model(path, weights, bias):
    rows, scores = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", width])
        for name, width in zip(("rows", "scores"), weights.shape, strict=True)
    )
    constants = [
        numpy_helper.from_array(np.array(value, np.float32), name)
        for name, value in (("weights", weights), ("bias", [bias]))
    ]
    node = helper.make_node("Gemm", ["rows", "weights", "bias"], ["scores"])
    graph = helper.make_graph([node], "own", [rows], [scores], constants)
    opset = helper.make_opsetid("", 17)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[opset]), path)
    return path
