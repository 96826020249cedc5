"""The keys of a study file. Field names are the TOML keys."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from desktop.config.schema import Line, NonEmptyLine, NonEmptyText, TextList


class SharedSchema(Struct, kw_only=True):
    """Keys that the study sets for every arm and an arm may override. None inherits the value."""

    cues: bool | TextList | None = None
    forms: TextList | None = None
    belief_panel: bool | None = None
    translations: bool | None = None
    skip_known_words: bool | None = None
    carry_over: bool | None = None
    daily_review: bool | None = None
    tell_the_tutor: bool | None = None
    cue_learning: bool | None = None
    strategy_tracking: bool | None = None


class ArmSchema(SharedSchema, kw_only=True):
    """One `[[arm]]` table."""

    name: NonEmptyLine | None = None
    teacher: NonEmptyLine
    options: dict[str, Any] = {}
    camera: bool | NonEmptyLine | None = None


class StudySchema(SharedSchema, kw_only=True):
    """The top-level table of a study file.

    It duplicates the fields of `LessonSelectionSchema`, because a msgspec `Struct` cannot inherit
    fields from two base classes.
    """

    name: NonEmptyLine
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    consent: NonEmptyText
    language: Line = "en"
    minutes: Annotated[float, Meta(ge=0.1, le=600)]
    pre_test: bool = False
    delayed_test: Any = False
    markers: bool | NonEmptyLine = False
    arm: list[dict[str, Any]] = []
    course: NonEmptyLine
    lessons: TextList | None = None
    goal: Line = "recognise"
    pass_mark: Any = None
