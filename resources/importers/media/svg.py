"""Sanitising SVG with an allow-list of elements, so that Qt never loads an external file."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from resources.importers.errors import ImportWarningCode, InvalidMediaError
from resources.importers.files import MEGABYTE

_SVG = "{http://www.w3.org/2000/svg}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "tspan")
_PAINT = ("style", "linearGradient", "radialGradient", "stop", "clipPath", "mask")
_ALLOWED_ELEMENTS = frozenset(("svg", "g", "defs", "use", "symbol", "switch", *_SHAPES, *_PAINT))
_EXTERNAL_REFERENCE = re.compile(r"@|\\|url\s*\((?!\s*['\"]?#)", re.IGNORECASE)
_REFERENCE = re.compile(r"#([^\s)'\"]+)")
_MAX_BYTES = 2 * MEGABYTE
_MAX_DRAWN_ELEMENTS = 50_000


def sanitize_svg(data: bytes) -> bytes:
    """Return `data` without unsafe content. Raises `InvalidMediaError` if invalid or too large."""
    if len(data) > _MAX_BYTES:
        raise InvalidMediaError(ImportWarningCode.LARGE_MEDIA)
    try:
        root = ElementTree.fromstring(data)
        if root.tag.removeprefix(_SVG) != "svg":
            raise InvalidMediaError(ImportWarningCode.BAD_PICTURE)
        _remove_unsafe_content(root)
        elements_by_id: dict[str, Element] = {}
        for element in root.iter():
            # Remove duplicate ids, so that Qt and `_count_drawn_elements` resolve references alike.
            if (
                "id" in element.attrib
                and elements_by_id.setdefault(element.attrib["id"], element) != element
            ):
                del element.attrib["id"]
        if not any(element.tag in _SHAPES for element in root.iter()):
            raise InvalidMediaError(ImportWarningCode.BAD_PICTURE)
        if _count_drawn_elements(root, elements_by_id, {}) > _MAX_DRAWN_ELEMENTS:
            raise InvalidMediaError(ImportWarningCode.LARGE_MEDIA)
        root.attrib |= {"xmlns": _SVG[1:-1], "xmlns:xlink": _LINK[1:].partition("}")[0]}
        return ElementTree.tostring(root, encoding="unicode").encode()
    except InvalidMediaError:
        raise
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError) as error:
        raise InvalidMediaError(ImportWarningCode.BAD_PICTURE) from error


def _remove_unsafe_content(element: Element) -> None:
    element.tag = element.tag.removeprefix(_SVG)
    link = element.attrib.pop(_LINK, "") or element.attrib.pop("href", "")
    element.attrib = {
        key: value
        for key, value in element.attrib.items()
        if not key.startswith(("{", "on", "href")) and not _EXTERNAL_REFERENCE.search(value)
    }
    if link.startswith("#"):
        element.set("xlink:href", link)
    if element.tag == "style":
        rules = "".join(element.itertext())
        element.text, element[:] = "" if _EXTERNAL_REFERENCE.search(rules) else rules, []
    element[:] = [child for child in element if child.tag.removeprefix(_SVG) in _ALLOWED_ELEMENTS]
    for child in element:
        _remove_unsafe_content(child)


def _count_drawn_elements(
    element: Element, elements_by_id: dict[str, Element], counts: dict[Element, int]
) -> int:
    """Count the elements drawn for `element`, following references. `counts` memoises results."""
    if element not in counts:
        names = _REFERENCE.findall(" ".join(element.attrib.values()))
        children = [*element, *(elements_by_id[name] for name in names if name in elements_by_id)]
        counts[element] = 1 + sum(
            _count_drawn_elements(child, elements_by_id, counts) for child in children
        )
    return counts[element]
