"""A network with one hidden layer and a linear skip connection, and its gradient."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from teacher.core.arrays import FloatArray

PARAMETER_KEYS = ("hidden", "hidden_bias", "output", "linear", "bias")
"""The keys of a network's arrays in a policy file, in the order of its parameters."""


@dataclass
class Network:
    """One tanh hidden layer, whose output is added to a linear function of the inputs."""

    hidden_weights: FloatArray
    hidden_bias: FloatArray
    output_weights: FloatArray
    linear_weights: FloatArray
    bias: FloatArray

    @classmethod
    def create_initial(
        cls, input_size: int, hidden_size: int, output_size: int, rng: np.random.Generator
    ) -> Self:
        """Return a network with random hidden weights, whose output is zero for every input."""
        shapes = (
            (hidden_size,),
            (hidden_size, output_size),
            (input_size, output_size),
            (output_size,),
        )
        hidden = rng.normal(0, 0.7 * input_size**-0.5, (input_size, hidden_size)).astype(np.float32)
        return cls(hidden, *(np.zeros(shape, dtype=np.float32) for shape in shapes))

    def get_parameters(self) -> list[FloatArray]:
        """Return references to the weight and bias arrays, in the order of `PARAMETER_KEYS`."""
        return [
            self.hidden_weights,
            self.hidden_bias,
            self.output_weights,
            self.linear_weights,
            self.bias,
        ]

    def forward(self, inputs: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the outputs for each row of `inputs`, and the hidden activations."""
        activations = np.tanh(inputs @ self.hidden_weights + self.hidden_bias)
        return (
            activations @ self.output_weights + inputs @ self.linear_weights + self.bias,
            activations,
        )

    def compute_gradient(
        self, inputs: FloatArray, activations: FloatArray, grad_output: FloatArray
    ) -> list[FloatArray]:
        """Return the gradient of Σ `grad_output` · outputs, in the order of `get_parameters`."""
        grad_hidden = (grad_output @ self.output_weights.T) * (1 - activations * activations)
        return [
            inputs.T @ grad_hidden,
            grad_hidden.sum(axis=0),
            activations.T @ grad_output,
            inputs.T @ grad_output,
            grad_output.sum(axis=0),
        ]
