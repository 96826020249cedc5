"""Full-body SVG figures, for words such as "man" and "boy" that emoji faces do not distinguish.

A name such as `girl.run.2.sad` is a key of `BUILDS` followed, in any order, by a pose, an
appearance number from 1 to 4 and a mood. The trait `close` draws the figure from the waist up, and
`grey` makes the hair grey.
"""

import math
from dataclasses import dataclass, replace

from keenly_common.errors import UserError
from resources.art.heads import (
    MOODS,
    Appearance,
    draw_back_hair,
    draw_circle,
    draw_head,
    draw_shape,
    draw_stroke,
)
from resources.art.poses import POSES, Limb, Pose

Point = tuple[float, float]

GROUND_Y = 94


@dataclass(frozen=True)
class Build:
    """The body dimensions of a figure, in SVG units. The whole picture is 100 units high."""

    head: float
    torso: float
    shoulders: float
    arm: float
    leg: float
    limb: float
    # `skirt` is the fraction of the leg length that a skirt covers, or 0 for no skirt.
    skirt: float = 0


BUILDS = {
    "man": Build(head=9.2, torso=29, shoulders=10.5, arm=28, leg=38, limb=6),
    "woman": Build(head=9, torso=26, shoulders=7.6, arm=26, leg=38, limb=4.4, skirt=0.62),
    "boy": Build(head=12, torso=19, shoulders=7.5, arm=19, leg=21, limb=4.8),
    "girl": Build(head=12, torso=18, shoulders=6.5, arm=19, leg=21, limb=4.3, skirt=0.36),
}

_FAIR, _TAN, _BROWN, _DARK = "#fbd3b4", "#eab98b", "#c98d5e", "#9c6644"
APPEARANCES = {
    "man": (
        Appearance(_FAIR, "#7a4a28", "#3f7fd1", "#34405a", "beard"),
        Appearance(_DARK, "#241c1e", "#f0a132", "#3b4a63", "beard"),
        Appearance(_TAN, "#33282a", "#3d9c74", "#5c4a3d", "moustache"),
        Appearance(_BROWN, "#2b2224", "#c9504a", "#39465e", "beard"),
    ),
    "woman": (
        Appearance(_TAN, "#4a2c20", "#d9455f", "#8e2440", "long"),
        Appearance(_DARK, "#241c1e", "#19a39a", "#f5c044", "waves"),
        Appearance(_FAIR, "#c8622b", "#7d5bc9", "#4a3585", "long"),
        Appearance(_BROWN, "#2b2224", "#3f7fd1", "#25457d", "bun"),
    ),
    "boy": (
        Appearance(_FAIR, "#b9672c", "#ef5a47", "#35609e", "spikes"),
        Appearance(_DARK, "#241c1e", "#4fb35f", "#3b4a63", "curls"),
        Appearance(_TAN, "#33282a", "#3d9be9", "#27497f", "cap"),
        Appearance(_BROWN, "#2b2224", "#f7b731", "#3a7d6b", "spikes"),
    ),
    "girl": (
        Appearance(_FAIR, "#e3a133", "#f2699c", "#b93a6c", "pigtails"),
        Appearance(_DARK, "#241c1e", "#fbc337", "#e2574c", "puffs"),
        Appearance(_TAN, "#33282a", "#9a72e0", "#5b3fa3", "plaits"),
        Appearance(_BROWN, "#4a2c20", "#2bb5ac", "#e2574c", "pigtails"),
    ),
}


def draw_person(name: str, held_svg: str = "") -> str:
    """Return the SVG of the figure `name`, holding `held_svg`. Both fill a square of 100 units.

    Raises `UserError` if `name` has an unknown trait.
    """
    build_name, *traits = name.split(".")
    appearance, pose, mood = APPEARANCES[build_name][0], POSES["stand"], ""
    for trait in traits:
        if trait in POSES:
            pose = POSES[trait]
        elif trait in MOODS:
            mood = trait
        elif trait in ("1", "2", "3", "4"):
            appearance = APPEARANCES[build_name][int(trait) - 1]
        elif trait not in ("close", "grey"):
            raise UserError(f"There is no pose, look or mood called “{trait}”.")
    if "grey" in traits:
        appearance = replace(appearance, hair="#c4c8cf")
    figure = _Figure(
        build_name, BUILDS[build_name], appearance, replace(pose, mood=mood or pose.mood)
    )
    return figure.draw_close_up(held_svg) if "close" in traits else figure.draw_full_body(held_svg)


def _compute_joints(start: Point, limb: Limb, length: float) -> list[Point]:
    points = [start]
    for angle in map(math.radians, limb):
        x, y = points[-1]
        points.append((x + math.sin(angle) * length / 2, y + math.cos(angle) * length / 2))
    return points


def _format_path(*points: Point) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)


def _lerp_point(start: Point, end: Point, fraction: float) -> Point:
    return (start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction)


@dataclass(frozen=True)
class _Figure:
    """A figure, drawn with the origin at its hips and then translated to `GROUND_Y`."""

    build_name: str
    build: Build
    appearance: Appearance
    pose: Pose

    @property
    def is_child(self) -> bool:
        return self.build_name in ("boy", "girl")

    @property
    def head_y(self) -> float:
        return -self.build.torso - self.build.head * (0.9 if self.is_child else 1.2)

    def draw_full_body(self, held_svg: str) -> str:
        """Return the SVG of the entire figure, holding `held_svg`."""
        hip_offset = self.build.limb * (0.35 if self.pose.sideways else 0.7)
        legs = [
            _compute_joints((side * hip_offset, 0), limb, self.build.leg)
            for side, limb in zip((-1, 1), self.pose.legs, strict=True)
        ]
        hips_y = GROUND_Y - max(leg[-1][1] for leg in legs)
        lower = self._draw_leg(legs[0], -1) + self._draw_leg(legs[1], 1) + self._draw_skirt(legs)
        upper = self._draw_upper_body(held_svg)
        return f'<g transform="translate(50 {hips_y:.2f})">{lower}{upper}</g>'

    def draw_close_up(self, held_svg: str) -> str:
        """Return the SVG of the figure from the waist up, holding `held_svg`."""
        transform = "translate(50 100) scale(2)"
        if self.build_name == "woman":
            transform = "translate(50 111) scale(2.1)"
        elif self.build_name == "man":
            transform = "translate(50 97.8) scale(1.8)"
        return f'<g transform="{transform}">{self._draw_upper_body(held_svg)}</g>'

    def _draw_upper_body(self, held_svg: str) -> str:
        pose, scale = self.pose, self.build.head / 10
        head_group = f'<g transform="translate(0 {self.head_y:.2f}) scale({scale:g})">'
        hair = f"{head_group}{draw_back_hair(self.appearance)}</g>"
        face = draw_head(self.build_name, self.appearance, pose.mood, 1.5 if pose.sideways else 0)
        body = f"{hair}{self._draw_torso()}{head_group}{face}</g>{self._draw_arms(held_svg)}"
        return f'<g transform="rotate({pose.lean:g})">{body}</g>'

    def _draw_leg(self, joints: list[Point], side: int) -> str:
        hip, knee, (x, y) = joints
        width, appearance = self.build.limb, self.appearance
        if self.build_name == "man":
            leg = draw_stroke(_format_path(*joints), appearance.bottom, width + 2)
        else:
            leg = draw_stroke(_format_path(*joints), appearance.skin, width)
        if self.is_child:
            leg += draw_stroke(
                _format_path(_lerp_point(knee, (x, y), 0.7), (x, y)), "#e9eef5", width + 0.2
            )
        if self.build_name == "boy":
            leg += draw_stroke(
                _format_path(hip, _lerp_point(hip, knee, 0.6)),
                appearance.bottom,
                width + 2.6,
            )
        toe = 3.6 * (1 if self.pose.sideways else side)
        shoe = "#4a3328" if self.build_name == "man" else appearance.bottom
        return leg + draw_stroke(_format_path((x, y + 1.2), (x + toe, y + 1.6)), shoe, width * 0.9)

    def _draw_skirt(self, legs: list[list[Point]]) -> str:
        if not self.build.skirt:
            return ""
        left, right = (_lerp_point(hip, knee, self.build.skirt * 2) for hip, knee, _ in legs)
        waist, flare = self.build.shoulders * 0.7, 7
        hem = [
            (left[0] - flare, left[1]),
            (right[0] + flare / 2 * (2 - self.pose.sideways), right[1]),
        ]
        outline = (
            _format_path((-waist, -7), (-waist - 2, 1), *hem, (waist + 2, -1), (waist, -7)) + "Z"
        )
        colour = self.appearance.top
        return draw_shape(outline, colour) + draw_stroke(outline, colour, 2.5)

    def _draw_torso(self) -> str:
        top, half_width, appearance = -self.build.torso, self.build.shoulders, self.appearance
        waist, end = (
            (half_width * 0.68, -7) if self.build_name == "woman" else (half_width * 0.86, 0)
        )
        shoulders = f"M{-half_width} {top + 4}q0-4 4-4H{half_width - 4}q4 0 4 4"
        neck = draw_stroke(_format_path((0, top), (0, self.head_y)), appearance.skin, 5)
        body = neck + draw_shape(f"{shoulders}L{waist:.2f} {end}H{-waist:.2f}Z", appearance.top)
        if self.build_name == "man":
            collar = draw_shape(f"M-4.5 {top}h9l-4.5 7Z", "#fff")
            tie = draw_shape(f"M0 {top + 2}l2.3 13-2.3 3-2.3-3Z", appearance.bottom)
            belt = draw_stroke(f"M{1 - waist:.2f} 0H{waist - 1:.2f}", "#4a3328", 2.4)
            return body + collar + tie + belt
        if self.build_name == "woman":
            neckline = draw_shape(f"M-4 {top - 0.2}a4 5 0 0 0 8 0Z", appearance.skin)
            beads = "".join(
                draw_circle(x, top + 6 - x * x / 4, 0.8, "#fff") for x in (-3.6, -2, 0, 2, 3.6)
            )
            return body + neckline + beads + draw_stroke(f"M-5.2 {end}H5.2", appearance.bottom, 2.6)
        if self.build_name == "boy":
            return body + "".join(draw_stroke(f"M-5.6 {y}H5.6", "#fff", 1.7) for y in (-11, -6))
        return body + "".join(draw_circle(0, y, 0.9, "#fff") for y in (-12, -8.5, -5))

    def _draw_arms(self, held_svg: str) -> str:
        build, grip = self.build, self.pose.grip
        arms = [
            _compute_joints((side * (build.shoulders - 1.5), 3 - build.torso), limb, build.arm)
            for side, limb in zip((-1, 1), self.pose.arms, strict=True)
        ]
        anchor = {
            "hand": arms[1][-1],
            "mouth": (0, self.head_y + build.head * 0.56),
            "chest": (0, -build.torso / 2),
        }[grip.anchor]
        x, y = anchor[0] + grip.offset[0], anchor[1] + grip.offset[1]
        for arm, side, (dx, dy) in zip(reversed(arms), (1, -1), grip.hands, strict=False):
            arm[1:] = [
                (arm[0][0] + side * build.arm * 0.3, arm[0][1] + build.arm * 0.33),
                (x + dx, y + dy),
            ]
        held_group = (
            f'<g transform="translate({x:.2f} {y:.2f}) rotate({grip.rotation_degrees:g}) '
            f'scale({grip.size / 100:g}) translate(-50 -50)">{held_svg}</g>'
        )
        hands = "".join(
            draw_circle(*arm[-1], build.limb * 0.56, self.appearance.skin) for arm in arms
        )
        return "".join(map(self._draw_arm, arms)) + held_group + hands

    def _draw_arm(self, joints: list[Point]) -> str:
        shoulder, elbow, hand = joints
        width = self.build.limb
        if self.build_name == "man":
            sleeve = _format_path(shoulder, elbow, _lerp_point(elbow, hand, 0.7))
        else:
            sleeve = _format_path(shoulder, _lerp_point(shoulder, elbow, 0.35))
        skin_svg = draw_stroke(_format_path(*joints), self.appearance.skin, width * 0.85)
        return skin_svg + draw_stroke(sleeve, self.appearance.top, width + 0.4)
