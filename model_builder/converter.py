"""Translates the TFLite operators of MediaPipe's face networks into ONNX nodes.

onnxruntime runs convolutions in a blocked memory layout, and must convert out of that layout for
each Pad or PRelu node. To avoid that cost, both operators are expressed as equivalent convolutions.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from model_builder import attention
from model_builder.graph import GraphBuilder
from model_builder.tflite import TfliteModel, get_custom_options

INPUT_NAME = "image"
SAME_PADDING = 0
NO_ACTIVATION, RELU_ACTIVATION = 0, 1
TO_NCHW, TO_NHWC = [0, 3, 1, 2], [0, 2, 3, 1]


class Converter:
    """Converts the TFLite `model` to ONNX nodes in `self.graph`.

    Image tensors are NHWC in TFLite and NCHW in ONNX. A tensor is transposed only when an operator
    needs the other layout.
    """

    def __init__(self, model: TfliteModel) -> None:
        self.graph = GraphBuilder()
        self._model = model
        self._constants = model.read_constants()
        self._nchw: dict[int, str] = {}
        self._nhwc: dict[int, str] = {model.graph.inputs[0]: INPUT_NAME}
        # `_spatial_padding` maps the output index of each spatial PAD operator to its input index
        # and its padding, which the following Conv node applies instead.
        self._spatial_padding: dict[int, tuple[int, NDArray[Any]]] = {}
        for operator in model.graph.operators:
            self._convert_operator(model.get_operator_name(operator), operator)

    def get_tensor(self, index: int) -> str:
        """Return the ONNX name of TFLite's tensor `index`, in TFLite's layout."""
        if index in self._constants:
            return self.graph.add_weights(self._constants[index])
        if index not in self._nhwc:
            self._nhwc[index] = self.graph.add_node("Transpose", self._nchw[index], perm=TO_NHWC)
        return self._nhwc[index]

    def _get_nchw(self, index: int) -> str:
        if index not in self._nchw:
            self._nchw[index] = self.graph.add_node("Transpose", self._nhwc[index], perm=TO_NCHW)
        return self._nchw[index]

    def _convert_operator(self, name: str, operator: Any) -> None:
        inputs, (output,) = list(operator.inputs), operator.outputs
        if name in ("DEQUANTIZE", "DENSIFY"):
            self._constants[output] = self._constants[inputs[0]]
            return
        if name == "PAD" and not self._constants[inputs[1]][[0, 3]].any():
            self._spatial_padding[output] = inputs[0], self._constants[inputs[1]][1:3].T.ravel()
            return
        shape, options = self._model.get_shape(output), operator.builtinOptions
        if tensor := self._convert_image_operator(name, inputs, shape, options):
            self._nchw[output] = self._add_activation(tensor, options)
        else:
            tensor = self._convert_tensor_operator(name, inputs, shape, operator)
            self._nhwc[output] = self._add_activation(tensor, options)

    def _convert_image_operator(
        self, name: str, inputs: list[int], shape: list[int], options: Any
    ) -> str | None:
        """Add the TFLite operator `name` in NCHW layout, and return its output tensor.

        Return None if `name` with these `inputs` is not an image operator.
        """
        graph, node = self.graph, self.graph.add_node
        match name:
            case "CONV_2D" | "DEPTHWISE_CONV_2D":
                return self._add_convolution(inputs, options, name == "DEPTHWISE_CONV_2D")
            case "MAX_POOL_2D":
                return node(
                    "MaxPool",
                    self._get_nchw(inputs[0]),
                    kernel_shape=[options.filterHeight, options.filterWidth],
                    **_get_window_attributes(options),
                )
            case "RELU":
                return node("Relu", self._get_nchw(inputs[0]))
            case "PRELU":
                return self._add_prelu(*inputs)
            case "ADD" | "MUL" if all(index in self._nchw for index in inputs):
                return node(name.title(), *map(self._get_nchw, inputs))
            case "PAD" if not self._constants[inputs[1]].ravel()[:-1].any():  # appends channels
                identity = np.eye(shape[3], self._model.get_shape(inputs[0])[3], dtype=np.float16)
                weights = graph.add_weights(identity[..., None, None])
                return node("Conv", self._get_nchw(inputs[0]), weights)
            case "RESIZE_BILINEAR":
                mode = "align_corners" if options.alignCorners else "asymmetric"
                return node(
                    "Resize",
                    *(self._get_nchw(inputs[0]), "", ""),
                    graph.add_integers(*(shape[axis] for axis in TO_NCHW)),
                    mode="linear",
                    coordinate_transformation_mode=(
                        "half_pixel" if options.halfPixelCenters else mode
                    ),
                )
            case "DEPTH_TO_SPACE":
                return node("DepthToSpace", self._get_nchw(inputs[0]), blocksize=options.blockSize)
        return None

    def _convert_tensor_operator(
        self, name: str, inputs: list[int], shape: list[int], operator: Any
    ) -> str:
        graph, node, first = self.graph, self.graph.add_node, self.get_tensor(inputs[0])
        match name:
            case "MUL" if shape == [1, 4, 4]:
                # TFLite's transforms are 4x4 matrices for column vectors. Convert the factors to
                # the 3x2 layout for row vectors that `model_builder.attention` uses.
                factors = self._constants[inputs[1]][0][:2, [0, 1, 3]].T
                return node("Mul", first, graph.add_constant(factors))
            case "ADD" | "MUL":
                return node(name.title(), first, self.get_tensor(inputs[1]))
            case "RESHAPE":
                return graph.add_reshape(first, *shape)
            case "CONCATENATION":
                axis = operator.builtinOptions.axis
                return node("Concat", *map(self.get_tensor, inputs), axis=axis)
            case "STRIDED_SLICE" if shape == self._model.get_shape(inputs[0]):
                return first
            case "Landmarks2TransformMatrix":
                return attention.add_region_transform(graph, first, get_custom_options(operator))
            case "TransformTensorBilinear":
                transform, side = self.get_tensor(inputs[1]), self._model.get_shape(inputs[0])[1]
                return attention.add_bilinear_crop(graph, first, transform, side, shape[1])
            case "TransformLandmarks" if shape[-1] == 2:
                return attention.add_point_transform(graph, first, self.get_tensor(inputs[1]))
        raise NotImplementedError(f"TFLite operator {name} with output shape {shape}")

    def _add_convolution(self, inputs: list[int], options: Any, is_depthwise: bool) -> str:
        source, attributes = inputs[0], _get_window_attributes(options)
        if source in self._spatial_padding:
            source, padding = self._spatial_padding[source]
            attributes |= {"auto_pad": "NOTSET", "pads": padding.tolist()}
        weights, bias = (self._constants[index] for index in inputs[1:])
        return self.graph.add_node(
            "Conv",
            self._get_nchw(source),
            self.graph.add_weights(weights.transpose((3, 0, 1, 2) if is_depthwise else TO_NCHW)),
            self.graph.add_weights(bias),
            group=self._model.get_shape(source)[3] if is_depthwise else 1,
            **attributes,
        )

    def _add_prelu(self, image_index: int, slope_index: int) -> str:
        """Add PReLU(x) = x + (1 - slope) * relu(-x), which onnxruntime fuses into two convolutions.

        `image_index` and `slope_index` are the TFLite tensor indices of x and slope.
        """
        node, constant = self.graph.add_node, self.graph.add_constant
        image = self._get_nchw(image_index)
        slope = self._constants[slope_index].astype(np.float32).reshape(-1, 1, 1, 1)
        negated = node("Conv", image, constant(-np.ones_like(slope)), group=len(slope))
        correction = node("Conv", node("Relu", negated), constant(1 - slope), group=len(slope))
        return node("Add", correction, image)

    def _add_activation(self, tensor: str, options: Any) -> str:
        activation = getattr(options, "fusedActivationFunction", NO_ACTIVATION)
        if activation not in (NO_ACTIVATION, RELU_ACTIVATION):
            raise NotImplementedError(f"TFLite fused activation {activation}")
        return self.graph.add_node("Relu", tensor) if activation == RELU_ACTIVATION else tensor


def _get_window_attributes(options: Any) -> dict[str, Any]:
    padding = "SAME_UPPER" if options.padding == SAME_PADDING else "VALID"
    return {"strides": [options.strideH, options.strideW], "auto_pad": padding}
