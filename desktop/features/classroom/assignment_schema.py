"""The TOML keys of an assignment file. Import this module lazily, because it loads msgspec."""

from typing import Annotated

from msgspec import Meta, field

from desktop.config.schema import Line
from desktop.session.selection_schema import LessonSelectionSchema


class AssignmentSchema(LessonSelectionSchema, kw_only=True):
    """The schema of an assignment file. `class_name` is read from the TOML key `class`, which may
    be an integer because many classes are numbered.
    """

    title: Line = ""
    class_name: Annotated[int, Meta(gt=-(10**9), lt=10**9)] | Line = field(default="", name="class")
    results: Line = ""
    id: Line = ""
