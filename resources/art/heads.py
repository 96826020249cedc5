"""SVG fragments for the heads of figures, centred on the origin with a radius of 10 units."""

from dataclasses import dataclass

OUTLINE_COLOUR = "#2f2530"
_LIP_COLOUR = "#8c2f39"


@dataclass(frozen=True)
class Appearance:
    """The colours and hairstyle of a figure."""

    skin: str
    hair: str
    top: str
    bottom: str
    hairstyle: str


def draw_stroke(path: str, colour: str, width: float) -> str:
    """Return an SVG outline of the path data `path`, in `colour` and `width` units wide."""
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )


def draw_shape(path: str, colour: str) -> str:
    """Return an SVG element that fills the path data `path` with `colour`."""
    return f'<path d="{path}" fill="{colour}"/>'


def draw_circle(x: float, y: float, radius: float, colour: str) -> str:
    """Return an SVG circle of `radius` units at (`x`, `y`), filled with `colour`."""
    return f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{radius:g}" fill="{colour}"/>'


def _mirror_svg(left_svg: str) -> str:
    return f'{left_svg}<g transform="scale(-1 1)">{left_svg}</g>'


def _draw_eyes(eye_radius: float, pupil_radius: float, x: float = 0, y: float = 0) -> str:
    return "".join(
        draw_circle(side, 0, eye_radius, "#fff")
        + draw_circle(side + x, y, pupil_radius, OUTLINE_COLOUR)
        + draw_circle(side + x + 0.4, y - 0.45, 0.4, "#fff")
        for side in (-3.7, 3.7)
    )


def _draw_brows(path: str) -> str:
    return _mirror_svg(draw_stroke(path, OUTLINE_COLOUR, 0.7))


_OPEN_EYES = _draw_eyes(1.8, 1.35)
_SHUT_EYES = _mirror_svg(draw_stroke("M-5.4 0Q-3.7 1.7-2 0", OUTLINE_COLOUR, 0.8))
_GLAD_EYES = _mirror_svg(draw_stroke("M-5.4 .6Q-3.7-1.8-2 .6", OUTLINE_COLOUR, 0.85))
_WORRY = _draw_brows("M-5.8-2.2L-2.2-3.6")
_SCOWL = _draw_brows("M-6-3.4L-1.8-1.5")
_SMILE = draw_stroke("M-2.8 4.8Q0 7.4 2.8 4.8", _LIP_COLOUR, 0.95)
_FROWN = draw_stroke("M-2.7 6.6Q0 3.9 2.7 6.6", _LIP_COLOUR, 0.95)
_GRIN = draw_shape("M-3.4 4.2H3.4A3.4 3.7 0 0 1-3.4 4.2", _LIP_COLOUR) + draw_shape(
    "M-2.7 4.2h5.4v1.1h-5.4", "#fff"
)
_GAPE = draw_circle(0, 5.9, 2.2, _LIP_COLOUR)
_WAIL = draw_shape("M-3.2 7.8A3.2 3.7 0 0 1 3.2 7.8Z", _LIP_COLOUR)
_TEETH = draw_stroke("M-2.4 5.7H2.4", _LIP_COLOUR, 3) + draw_stroke("M-2.3 5.7H2.3", "#fff", 1.9)
_GRIMACE = draw_stroke("M-3 6q1-1.4 2 0t2 0 2 0", _LIP_COLOUR, 0.9)
_BITE = draw_circle(1, 5.7, 2.7, _LIP_COLOUR) + draw_shape("M-.6 3.6h3.2v1h-3.2", "#fff")
_SHADOWS = _mirror_svg(draw_stroke("M-5.2 2.2Q-3.7 3.1-2.2 2.2", "#8b7aa8", 0.5))
_TEARS = _mirror_svg(
    draw_stroke("M-4.6 1.8Q-5.8 5-5.6 9", "#4db5f5", 1.9) + draw_circle(-9, 10.5, 1.2, "#4db5f5")
)


def _draw_tint(colour: str) -> str:
    return f'<g opacity=".4">{draw_circle(0, 0, 10, colour)}</g>'


MOODS = {
    "smile": _OPEN_EYES + _SMILE,
    "happy": _OPEN_EYES + _GRIN,
    "laugh": _GLAD_EYES + _GRIN,
    "sad": _draw_eyes(1.8, 1.35, y=0.4) + _WORRY + _FROWN,
    "cry": _TEARS + _SHUT_EYES + _WORRY + _WAIL,
    "angry": _draw_tint("#f0362b") + _OPEN_EYES + _SCOWL + _FROWN,
    "scared": _draw_eyes(2.4, 0.9) + _draw_brows("M-6-3L-2.2-4.4") + _WAIL,
    "surprised": _draw_eyes(2.3, 1.2) + _draw_brows("M-5.6-3.4Q-3.7-5-1.8-3.4") + _GAPE,
    "tired": _SHUT_EYES + _WORRY + _SHADOWS + _GAPE,
    "asleep": _SHUT_EYES + draw_stroke("M-1.4 5.4Q0 6.4 1.4 5.4", _LIP_COLOUR, 0.9),
    "sick": _draw_tint("#7cc242") + _SHUT_EYES + _WORRY + _GRIMACE,
    "cold": _mirror_svg(draw_circle(-6.2, 3.6, 2.4, "#7cc6f0")) + _OPEN_EYES + _WORRY + _TEETH,
    "effort": _OPEN_EYES + _SCOWL + _TEETH,
    "bite": _GLAD_EYES + _BITE,
    "sip": _SHUT_EYES + draw_circle(1, 5.4, 1.3, _LIP_COLOUR),
    "sing": _GLAD_EYES + _GAPE,
    "wonder": _draw_eyes(1.9, 1.2, 0.6, -0.7) + draw_stroke("M-1.8 5.8L2 5.2", _LIP_COLOUR, 0.9),
    "down": _draw_eyes(1.8, 1.25, y=0.7) + _SMILE,
}  # fmt: skip

_SHORT = "M-10.3 0C-13-15 13-15 10.3 0L8.2-5.2Q1-4.5-4-7.4Q-6-5-8.3-4.6Z"
_PARTED = "M-10.6 2C-13-15.5 13-15.5 10.6 2Q8.5-4.5 2-7.2Q-7-5.5-10.6 2Z"
_FRINGE = "M-10.6 1C-13-15 13-15 10.6 1Q9.5-2.5 8-4.6Q0-6-8-4.6Q-9.5-2.5-10.6 1Z"
_SPIKES = (
    "M-10.3 0L-11.5-7-9-7.5-9-11.5-5.5-10.8-3.5-14.2-.5-11.8 3-14.5 4.5-11.2 "
    "8.5-12 8.5-8 11.5-7 10.3 0 8-5 5-4.5 3-6.3 0-4.8-3-6.3-5-4.6-8-5Z"
)
_BEARD = "M-10 0Q-10.5 12.5 0 13Q10.5 12.5 10 0L8.5 0Q8 4 4.5 3.6Q0 2-4.5 3.6Q-8 4-8.5 0Z"
_MOUSTACHE = "M0 2.8Q-3.5 1.6-6 5.2Q-2.5 5.6 0 4.1Q2.5 5.6 6 5.2Q3.5 1.6 0 2.8Z"
_CURLS = [(-8.5, -5), (-6, -8.5), (-2, -10), (2, -10), (6, -8.5), (8.5, -5)]


def _draw_bow(x: float, y: float) -> str:
    wings = draw_shape(f"M{x} {y}l-3.2-2.4v4.8l6.4-4.8v4.8Z", "#ff4f8b")
    return wings + draw_circle(x, y, 1.1, "#ffd1e0")


def draw_back_hair(appearance: Appearance) -> str:
    """Return the SVG of the hair of `appearance` that is drawn behind the head and shoulders."""
    hair = appearance.hair
    return {
        "long": draw_shape("M-10.5-3Q-14 10-13 19Q0 23 13 19Q14 10 10.5-3Z", hair),
        "bun": draw_circle(0, -12.5, 4.8, hair)
        + draw_shape("M-10.5-3Q-13 7-9 10H9Q13 7 10.5-3Z", hair),
        "waves": _mirror_svg(
            "".join(
                draw_circle(x, y, 5.2, hair) for x, y in [(-4, -8), (-9, -3), (-10, 4), (-9, 11)]
            )
        ),
        "pigtails": _mirror_svg(draw_shape("M-9-6Q-19-9-18.5 1Q-18 6-15 9Q-15 3-10-1Z", hair)),
        "puffs": _mirror_svg(draw_circle(-10.5, -9, 5.2, hair)),
        "plaits": _mirror_svg(
            "".join(draw_circle(-10.5 - i * 0.7, 3 + i * 3.4, 2.5, hair) for i in range(4))
        ),
    }.get(appearance.hairstyle, "")


def _draw_front_hair(appearance: Appearance) -> str:
    hair = appearance.hair
    if appearance.hairstyle == "curls":
        return draw_shape(_SHORT, hair) + "".join(draw_circle(x, y, 3.2, hair) for x, y in _CURLS)
    if appearance.hairstyle == "cap":
        crown = draw_shape("M-10.4-4.5C-10-15.5 10-15.5 10.4-4.5Z", appearance.top)
        return draw_shape(_SHORT, hair) + crown + draw_stroke("M-9.5-4.9H15", appearance.bottom, 2)
    if bow := {"pigtails": (-10, -5.5), "puffs": (-7.5, -7.5), "plaits": (-12.8, 15.5)}.get(
        appearance.hairstyle
    ):
        return draw_shape(_FRINGE, hair) + _mirror_svg(_draw_bow(*bow))
    hair_paths = {"spikes": _SPIKES, "beard": _SHORT, "moustache": _SHORT}
    return draw_shape(hair_paths.get(appearance.hairstyle, _PARTED), hair)


def draw_head(build_name: str, appearance: Appearance, mood: str, gaze_offset: float = 0) -> str:
    """Return the SVG of a head in `mood`, without its back hair.

    `gaze_offset` shifts the face to the right, in SVG units.
    """
    skin, hair = appearance.skin, appearance.hair
    skull = _mirror_svg(draw_circle(-9.9, 1, 2, skin)) + draw_circle(0, 0, 10, skin)
    face = draw_stroke("M-.7 2.4Q0 3 .7 2.4", "#a8674a", 0.6) + MOODS[mood]
    if appearance.hairstyle == "beard":
        skull += draw_shape(_BEARD, hair) + draw_stroke(f"M{gaze_offset - 1.4} 6h2.8", skin, 4.6)
    if build_name == "man":
        face += draw_shape(_MOUSTACHE, hair)
    else:
        face = f'<g opacity=".35">{_mirror_svg(draw_circle(-6.2, 3.6, 1.8, "#ff5c6c"))}</g>{face}'
    if build_name == "woman":
        skull += _mirror_svg(draw_circle(-10.2, 4.4, 1.4, "#ffc83d"))
        face += _mirror_svg(draw_stroke("M-5.3-.6l-1.2-.8", OUTLINE_COLOUR, 0.6))
    face = f'<g transform="translate({gaze_offset:g} 0)">{face}</g>'
    return skull + face + _draw_front_hair(appearance)
