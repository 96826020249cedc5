"""Head pose, gaze and eye opening from FaceMesh's 478 landmarks.

Landmarks have x to the image's right, y down and z away from the camera, all in one unit. Eye
features are measured after rotating the head to a frontal view, so they are invariant to head
rotation. All features are invariant to the face's position and size.
"""

from typing import NamedTuple

import numpy as np

from perception.arrays import Floats

LEFT_SIDE, RIGHT_SIDE = [33, 234, 127, 93], [263, 454, 356, 323]
FOREHEAD, CHIN = [10, 151, 9], [152, 175, 199]
# `CORNERS`, `UPPER_LIDS`, `LOWER_LIDS` and `IRISES` hold the landmark indices of each eye's two
# corners, three points on each eyelid, and iris centre.
CORNERS = np.array([[33, 133], [362, 263]])
UPPER_LIDS = np.array([[160, 159, 158], [385, 386, 387]])
LOWER_LIDS = np.array([[144, 145, 153], [380, 374, 373]])
IRISES = [468, 473]

# `DEGREES_PER_EYE_WIDTH` converts horizontal iris displacement to a gaze angle. An eyeball's radius
# is about 0.4 eye widths, so a displacement of 0.1 eye widths is a rotation of about 15 degrees.
DEGREES_PER_EYE_WIDTH = 150.0
# Vertical gaze is estimated from the eyelids, which the landmark network locates more accurately
# than the partly occluded iris. `LID_DEGREES_PER_EYE_WIDTH` and `LEVEL_GAZE_LIDS_Y` come from a
# regression of head pitch on eyelid position, in faces that look into the camera.
LID_DEGREES_PER_EYE_WIDTH = 270.0
LEVEL_GAZE_LIDS_Y = -0.035


class Pose(NamedTuple):
    """The engagement model's input features, in input order.

    `yaw`, `pitch` and `roll` are in degrees. The other fields are in eye widths.
    """

    yaw: float  # positive towards the image's right
    pitch: float  # positive downwards
    roll: float  # positive clockwise
    eye_opening: float
    iris_x: float  # iris offset from the midpoint of the eye corners, positive to the right
    lids_y: float  # eyelid midpoint offset from the eye corners, positive downwards

    @property
    def gaze_x(self) -> float:
        """The combined head and eye direction, in degrees to the image's right."""
        return self.yaw + DEGREES_PER_EYE_WIDTH * self.iris_x

    @property
    def gaze_y(self) -> float:
        """The combined head and eye direction, in degrees below the camera."""
        return self.pitch + LID_DEGREES_PER_EYE_WIDTH * (self.lids_y - LEVEL_GAZE_LIDS_Y)


# `REFERENCE_POSE` is the typical pose of a learner who reads a screen with a camera mounted above
# it.
REFERENCE_POSE = Pose(yaw=0.0, pitch=8.0, roll=0.0, eye_opening=0.28, iris_x=0.0, lids_y=-0.028)


def measure(landmarks: Floats) -> Pose:
    """Return the pose for `landmarks`, an array of shape (478, 3)."""
    x_axis = _normalize_vector(landmarks[RIGHT_SIDE].mean(0) - landmarks[LEFT_SIDE].mean(0))
    y_axis = landmarks[CHIN].mean(0) - landmarks[FOREHEAD].mean(0)
    y_axis = _normalize_vector(y_axis - x_axis * (x_axis @ y_axis))
    z_axis = np.cross(x_axis, y_axis)
    angles = (
        np.arctan2(-z_axis[0], z_axis[2]),
        np.arcsin(-z_axis[1]),
        np.arctan2(x_axis[1], x_axis[0]),
    )

    frontal = landmarks @ np.stack([x_axis, y_axis, z_axis], axis=1)
    corners = frontal[CORNERS]
    widths = np.linalg.norm(corners[:, 0] - corners[:, 1], axis=1)
    upper, lower, iris = (
        ((points - corners.mean(1)) / widths[:, None]).mean(0)
        for points in (frontal[UPPER_LIDS].mean(1), frontal[LOWER_LIDS].mean(1), frontal[IRISES])
    )
    eyes = lower[1] - upper[1], iris[0], (lower[1] + upper[1]) / 2
    return Pose(*map(float, (*np.degrees(angles), *eyes)))


def _normalize_vector(vector: Floats) -> Floats:
    return vector / float(np.linalg.norm(vector))
