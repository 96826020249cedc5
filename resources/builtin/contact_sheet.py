"""Write every built-in picture to one HTML page, for visual review.

python -m resources.builtin.contact_sheet sheet.html
"""

import sys
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from resources.art import render_picture
from resources.builtin.courses import get_builtin_courses


def generate_contact_sheet() -> Iterator[str]:
    """Yield the HTML fragments of the page."""
    yield '<!doctype html><meta charset="utf-8"><title>Keenly pictures</title>'
    yield "<style>figure{display:inline-block;margin:12px}img{width:120px;margin:2px}</style>"
    ten_words, english, *_ = get_builtin_courses()
    for course in (ten_words, english):
        for lesson in course.lessons:
            yield f"<h2>{escape(lesson.get_title())}</h2>"
            for entry in course.get_lesson_entries(lesson.id):
                yield f"<figure><figcaption>{escape(entry.get_meaning())}</figcaption>"
                for picture in entry.pictures:
                    data_url = (
                        f"data:image/svg+xml;base64,{b64encode(render_picture(picture)).decode()}"
                    )
                    yield f'<img src="{data_url}" title="{escape(picture.source)}">'
                yield "</figure>"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text("\n".join(generate_contact_sheet()), encoding="utf-8")
