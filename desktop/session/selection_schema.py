"""The TOML keys that study files and assignment files share.

Import this module lazily, because it imports msgspec.
"""

from typing import Any

from msgspec import Struct

from desktop.config.schema import Line, NonEmptyLine, TextList


class LessonSelectionSchema(Struct, kw_only=True):
    """The TOML keys that select a course, its lessons, a goal and a pass mark."""

    course: NonEmptyLine
    lessons: TextList | None = None
    goal: Line = "recognise"
    pass_mark: Any = None
