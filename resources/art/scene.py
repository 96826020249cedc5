"""The scene language: one line of text that positions emoji, drawings and figures on a square.

Layers are separated by spaces and drawn back to front, as in `meadow 🌳@20,45,40 girl.eat+🍎`.

    🐕  o:🐕       a Twemoji, an OpenMoji
    meadow         a file in drawings/
    girl.eat.2     a figure (see `people`)
    +🍎            the object that the figure holds
    #e53935        the value of `currentColor` in a drawing
    *7             the number of copies, arranged in rows
    @x,y,size      the centre and width, where the square is 100 wide
    ^30            the clockwise rotation in degrees
    ~              mirrored
    ?              translucent, for a reference object
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from keenly_common.errors import UserError
from resources.art import sources
from resources.model import Picture

_NUMBER = r"-?\d{1,3}(?:\.\d{1,2})?"
_NAME = r"[a-z][a-z0-9.-]*|(?:o:\d?)?[^\x00-\x7f]+"
_LAYER = re.compile(
    rf"(?P<name>{_NAME})(?:\+(?P<held>{_NAME}))?(?P<colour>#[0-9a-f]{{6}})?"
    r"(?:\*(?P<count>[2-9]|10))?"
    rf"(?:@(?P<x>{_NUMBER}),(?P<y>{_NUMBER}),(?P<size>{_NUMBER}))?"
    rf"(?:\^(?P<turn>{_NUMBER}))?(?P<mirrored>~)?(?P<faded>\?)?"
)
# A Twemoji image has no margin, unlike an OpenMoji image or a drawing, so its default width is 84
# units instead of 100.
_TWEMOJI_SIZE = 84
# Maps `Layer.count` (2 to 10) to the number of copies drawn in each row, from top to bottom.
_ROW_LENGTHS_BY_COUNT = {
    2: (2,), 3: (1, 2), 4: (2, 2), 5: (2, 3), 6: (3, 3), 7: (2, 3, 2), 8: (3, 2, 3), 9: (3, 3, 3),
    10: (3, 4, 3),
}  # fmt: skip


@dataclass(frozen=True)
class Layer:
    """One parsed layer of a scene."""

    name: str
    held: str
    colour: str
    count: int
    x: float
    y: float
    size: float
    rotation_degrees: float
    mirrored: bool
    faded: bool


def parse_scene(scene: str) -> list[Layer]:
    """Return the layers of `scene`, back to front. Raises `UserError` on a syntax error."""
    layers = []
    for text in scene.split():
        if not (match := _LAYER.fullmatch(text)):
            raise UserError(f"“{text}” does not describe a picture.")
        name = match["name"]
        layers.append(
            Layer(
                name=name,
                held=match["held"] or "",
                colour=match["colour"] or "#5b6778",
                count=int(match["count"] or 1),
                x=float(match["x"] or 50),
                y=float(match["y"] or 50),
                size=float(match["size"] or (100 if name[0].isascii() else _TWEMOJI_SIZE)),
                rotation_degrees=float(match["turn"] or 0),
                mirrored=bool(match["mirrored"]),
                faded=bool(match["faded"]),
            )
        )
    return layers


@lru_cache(maxsize=256)
def render_picture(picture: Picture) -> bytes:
    """Return `picture` as a square SVG document. Raises `ValueError` if `picture.kind` is not "art"
    or `picture.source` is not a valid scene.
    """
    if picture.kind != "art":
        raise ValueError(f"picture.kind must be 'art' to render as SVG, not {picture.kind!r}.")
    # Layers are <g> elements, because QtSvg ignores a nested <svg>.
    body = "".join(_draw_layer(layer) for layer in parse_scene(picture.source))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 100 100">{body}</svg>'
    ).encode()


def _draw_layer(layer: Layer) -> str:
    scale = layer.size / 100
    fragment = _load_fragment(layer.name, held_svg=_load_fragment(layer.held) if layer.held else "")
    if layer.count > 1:
        fragment = _repeat_in_rows(fragment, layer.count)
    opacity_attribute = ' opacity=".3"' if layer.faded else ""
    return (
        f'<g{opacity_attribute} transform="translate({layer.x:g} {layer.y:g}) '
        f"rotate({layer.rotation_degrees:g}) "
        f'scale({-scale if layer.mirrored else scale:g} {scale:g}) translate(-50 -50)">'
        f"{fragment.replace('currentColor', layer.colour)}</g>"
    )


def _repeat_in_rows(fragment: str, count: int) -> str:
    rows = _ROW_LENGTHS_BY_COUNT[count]
    step = 100 / max(rows)
    positions = (
        (50 + step * (column - (length - 1) / 2), 50 + step * (row - (len(rows) - 1) / 2))
        for row, length in enumerate(rows)
        for column in range(length)
    )
    return "".join(
        f'<g transform="translate({x:g} {y:g}) scale({step / 112:g}) translate(-50 -50)">'
        f"{fragment}</g>"
        for x, y in positions
    )


def _load_fragment(name: str, held_svg: str = "") -> str:
    if name.startswith("o:"):
        return sources.load_openmoji(name.removeprefix("o:"))
    if not name.isascii():
        return sources.load_twemoji(name)
    from resources.art import people  # Lazy: the first screen needs only emoji.

    if name.partition(".")[0] in people.BUILDS:
        return people.draw_person(name, held_svg)
    return sources.load_drawing(name)
