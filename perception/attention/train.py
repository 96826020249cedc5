"""Retrains the engagement model: `python -m perception.attention.train LANDMARKS.npz`.

The model is a logistic regression on hinge features (`Ramp`), max(0, x - knee), where x is a linear
function of the pose. A more flexible model would overfit the eleven training subjects, so the knees
are fixed and only the weights are fitted, with strong L2 regularization. The two signs of a
two-sided feature share one weight. The eye opening features are non-zero only below their
thresholds, so that wide eyes do not raise the score.

Training needs scikit-learn and onnx, which are development dependencies.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from sklearn.linear_model import LogisticRegression

from perception.arrays import Floats
from perception.models import SHIPPED_MODEL
from perception.vision.geometry import Pose, measure

L2_PENALTY = 100.0


class Ramp(NamedTuple):
    """The hinge feature max(0, `quantity` - `knee`). If `two_sided`, use the absolute value of
    `quantity`.
    """

    quantity: Callable[[Pose], float]
    knee: float
    two_sided: bool = False


RAMPS = (
    Ramp(lambda pose: -pose.eye_opening, -0.30),
    Ramp(lambda pose: -pose.eye_opening, -0.24),
    Ramp(lambda pose: pose.gaze_x, 15, two_sided=True),
    Ramp(lambda pose: pose.yaw, 20, two_sided=True),
    Ramp(lambda pose: pose.iris_x, 0.08, two_sided=True),
    Ramp(lambda pose: pose.roll, 5, two_sided=True),
    Ramp(lambda pose: pose.gaze_y, 15),
    Ramp(lambda pose: -pose.gaze_y, 5),
)


class EngagementNetwork(NamedTuple):
    """The parameters of the model `sigmoid(relu(poses @ slopes + offsets) @ weights + bias)`."""

    slopes: Floats
    offsets: Floats
    weights: Floats
    bias: Floats


def load_stills(path: Path) -> tuple[Floats, NDArray[np.bool], Floats]:
    """Return the poses, engagement labels (level above 1) and subject ids in `path`."""
    with np.load(path) as stills:
        poses = np.array([measure(face) for face in stills["landmarks"].astype(float)])
        return poses, stills["level"] > 1, stills["person"]


def fit_network(poses: Floats, engaged: NDArray[np.bool]) -> EngagementNetwork:
    """Fit the weights of the hinge features in `RAMPS` to predict the labels `engaged` from
    `poses`, an array of shape (n, 6).
    """
    sides = [(ramp, sign) for ramp in RAMPS for sign in ((1, -1) if ramp.two_sided else (1,))]
    # Each `Ramp.quantity` is linear in the pose, so evaluating it at the zero pose and at each unit
    # vector gives its coefficients.
    probes = [Pose(*row) for row in np.eye(7, 6, k=-1)]
    values = np.array([[sign * ramp.quantity(probe) for ramp, sign in sides] for probe in probes])
    slopes, offsets = values[1:] - values[0], values[0] - [ramp.knee for ramp, _ in sides]
    weight_sharing = np.array([[ramp is owner for owner in RAMPS] for ramp, _ in sides], float)

    features = np.maximum(poses @ slopes + offsets, 0) @ weight_sharing
    feature_std = features.std(0)
    logistic = LogisticRegression(alpha=L2_PENALTY, class_weight="balanced")
    logistic.fit(features / feature_std, engaged)
    # Clip the weights to at most 0, so that no hinge feature increases the engagement.
    weights = np.minimum(logistic.coef_[0] / feature_std, 0)
    return EngagementNetwork(slopes, offsets, weight_sharing @ weights, logistic.intercept_)


def save_network(network: EngagementNetwork, path: Path) -> None:
    """Write `network` to `path` as ONNX. Its field names are the initializer names."""
    graph = helper.make_graph(
        [
            helper.make_node("Gemm", ["features", "slopes", "offsets"], ["excess"]),
            helper.make_node("Relu", ["excess"], ["ramps"]),
            helper.make_node("MatMul", ["ramps", "weights"], ["evidence"]),
            helper.make_node("Add", ["evidence", "bias"], ["logit"]),
            helper.make_node("Sigmoid", ["logit"], ["engagement"]),
        ],
        "engagement",
        [helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, ["n", 6])],
        [helper.make_tensor_value_info("engagement", onnx.TensorProto.FLOAT, ["n"])],
        [
            numpy_helper.from_array(array.astype(np.float32), name)
            for name, array in network._asdict().items()
        ],
        doc_string=f"features: {', '.join(Pose._fields)}. Fitted on e-DRIShTI, WACV 2016.",
    )
    opset = helper.make_opsetid("", 17)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[opset]), path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the engagement model.")
    parser.add_argument("stills", type=Path, help="an .npz file of landmarks, level and person")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    poses, engaged, subject_ids = load_stills(arguments.stills)
    save_network(fit_network(poses, engaged), arguments.output)
    print(f"Fitted {arguments.output} on {len(poses)} stills of {len(set(subject_ids))} people.")


if __name__ == "__main__":
    main()
