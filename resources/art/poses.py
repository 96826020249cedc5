"""The joint angles of each pose of a figure.

A limb is two angles in degrees, for its upper and lower segments: 0 points down, 90 points to the
right of the picture and 180 points up. Pairs of limbs are ordered from left to right.
"""

from dataclasses import dataclass
from typing import Literal

Limb = tuple[float, float]


@dataclass(frozen=True)
class Grip:
    """The placement of a held object. `offset` positions its centre relative to `anchor`."""

    anchor: Literal["hand", "mouth", "chest"] = "hand"
    offset: tuple[float, float] = (2, -5)
    size: float = 20
    rotation_degrees: float = 0
    # `hands` holds the (x, y) offset of each hand from the object's centre, right hand first. An
    # offset overrides the angles of that arm in `Pose.arms`.
    hands: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Pose:
    """The limb angles, default mood and torso rotation of a figure."""

    arms: tuple[Limb, Limb] = ((-16, -8), (16, 8))
    legs: tuple[Limb, Limb] = ((-3, -1), (3, 1))
    mood: str = "smile"
    # `lean` is the clockwise rotation of the torso, in degrees.
    lean: float = 0
    # If `sideways` is true, the figure and both of its feet face right.
    sideways: bool = False
    grip: Grip = Grip()


_STRIDE = ((-14, -32), (26, 8))
_SEATED = ((80, 0), (88, 6))
_BRACED = ((-28, -42), (38, -5))

POSES = {
    "stand": Pose(),
    "wave": Pose(arms=((-16, -8), (75, 160)), mood="happy"),
    "rest": Pose(arms=((-30, 70), (30, -70))),
    "hips": Pose(arms=((-42, 32), (42, -32)), legs=((-9, -5), (9, 5))),
    "hold": Pose(arms=((-16, -8), (40, 110))),
    "raise": Pose(arms=((-16, -8), (70, 140)), grip=Grip(offset=(3, -13), size=30)),
    "point": Pose(arms=((-16, -8), (85, 95))),
    "cheer": Pose(arms=((-110, -150), (110, 150)), legs=((-10, -6), (10, 6)), mood="happy"),
    "flex": Pose(arms=((-88, -175), (88, 175)), legs=((-14, -4), (14, 4))),
    "lift": Pose(arms=((-135, -175), (135, 175)), legs=((-18, -4), (18, 4))),
    "shiver": Pose(arms=((-15, 105), (15, -100)), legs=((6, -12), (-6, 12)), mood="cold"),
    "droop": Pose(arms=((8, 4), (16, 12)), legs=((8, -12), (14, -8)), mood="tired", lean=14),
    "walk": Pose(arms=((-28, -12), (24, 48)), legs=_STRIDE, sideways=True, lean=2),
    "run": Pose(
        arms=((-75, -5), (45, 130)), legs=((-28, -100), (72, 5)), sideways=True, lean=14,
        mood="happy",
    ),
    "jump": Pose(arms=((-115, -145), (115, 145)), legs=((-32, -48), (32, 48)), mood="happy"),
    "dance": Pose(arms=((-55, 35), (115, 170)), legs=((-4, 2), (58, -12)), mood="laugh", lean=-9),
    "kick": Pose(arms=((-75, -50), (70, 100)), legs=((-4, -8), (58, 78)), sideways=True, lean=-10),
    "throw": Pose(arms=((-45, -10), (112, 122)), legs=_BRACED, sideways=True, lean=8),
    "push": Pose(arms=((92, 112), (100, 125)), legs=_BRACED, sideways=True, lean=24, mood="effort"),
    "pull": Pose(
        arms=((72, 100), (58, 100)), legs=((18, -8), (42, 36)), sideways=True, lean=-20,
        mood="effort",
    ),
    "climb": Pose(arms=((-105, -170), (125, 172)), legs=((-4, 0), (72, -8))),
    "swim": Pose(arms=((-60, -20), (160, 178)), legs=((-10, -24), (8, 4)), sideways=True),
    "fall": Pose(arms=((-100, -140), (85, 130)), legs=((10, 30), (55, 35)), mood="scared"),
    "sit": Pose(arms=((5, 60), (25, 70)), legs=_SEATED, sideways=True),
    "eat": Pose(mood="bite", grip=Grip("mouth", (9.5, 2.5), 16, 0, ((4, 7),))),
    "drink": Pose(mood="sip", grip=Grip("mouth", (8.5, 3.6), 16, -62, ((3.5, 4),))),
    "sing": Pose(
        arms=((-70, -115), (0, 0)), mood="sing", grip=Grip("mouth", (10, 6), 15, -80, ((4, 5),))
    ),
    "phone": Pose(mood="happy", grip=Grip("mouth", (12, -4), 14, 15, ((2, 5),))),
    "think": Pose(mood="wonder", grip=Grip("mouth", (0, 0), hands=((3, 5.5),))),
    "read": Pose(mood="down", grip=Grip("chest", (0, 3), 26, 0, ((12, 3), (-12, 3)))),
    "carry": Pose(legs=_STRIDE, grip=Grip("chest", (2, 6), 27, 0, ((12, 7), (-12, 7)))),
}  # fmt: skip
