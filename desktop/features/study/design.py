"""Parses and validates a study file. docs/researchers.md lists its keys."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any, get_args

import msgspec

from desktop.config.schema import decode_table
from desktop.config.toml_file import MAX_TOML_BYTES, TomlTable, normalize_key, read_toml
from desktop.features.study.marker_scope import MarkerScope
from desktop.features.study.schema import ArmSchema, SharedSchema, StudySchema
from desktop.session.config import CameraMode, SessionConfig
from desktop.session.lesson_selection import GOALS, LessonSelection, read_lesson_selection
from desktop.session.selection_schema import LessonSelectionSchema
from desktop.session.teacher_plugins import (
    TeacherError,
    create_teacher,
    list_teacher_names,
    uses_camera,
)
from keenly_common.errors import UserError
from keenly_common.outputs import Content, check_output, read_prefix, write_output
from resources import Snapshot
from resources.library import Library
from teacher import CUE_KINDS, Lesson
from teacher.registry import TEACHER_REGISTRY

MAX_ARM_COUNT = 12
MAX_TEST_DELAY = timedelta(days=366)
# `SWITCHES` maps each boolean key of a study file to its serialized `SessionConfig` key and its
# default. Learning aids outside the teaching policy default to False, because they would reduce the
# difference between the study's arms.
SWITCHES = {
    "belief_panel": ("belief_panel", False),
    "translations": ("translations", False),
    "skip_known_words": ("claims", False),
    "carry_over": ("carry_over", False),
    "daily_review": ("daily_review", False),
    "tell_the_tutor": ("listening", False),
    "cue_learning": ("cue_learning", True),
    "strategy_tracking": ("tracking", True),
}
_CAMERA_MODES: tuple[CameraMode, ...] = get_args(CameraMode)


@dataclass(frozen=True)
class Study:
    """A validated study file. `arms` has the session configuration of each experimental condition.

    `delay` is the time before the delayed test, or None if there is no such test. If
    `is_calendar_delay` is true, the delay ends at midnight, so "1 day" means any time on the next
    day. `marker_scope` does not affect participants, so `fingerprint` excludes it.
    """

    name: str
    seed: int
    consent: str
    language: str
    lesson_selection: LessonSelection
    arms: tuple[SessionConfig, ...]
    has_pretest: bool
    delay: timedelta | None
    has_markers: bool
    is_calendar_delay: bool
    marker_scope: MarkerScope

    @property
    def fingerprint(self) -> str:
        """A hash of the study's settings. Comments and formatting in the file do not affect it."""
        # The suffix " to the hour" distinguishes a delay of "24 hours" from "1 day". Other designs
        # omit it, because changing a fingerprint restarts unfinished sessions.
        is_exact_day_delay = (
            self.delay and not self.delay % timedelta(days=1) and not self.is_calendar_delay
        )
        design = _format_design(self) + (" to the hour" if is_exact_day_delay else "")
        return hashlib.sha256(design.encode()).hexdigest()[:12]

    @property
    def uses_camera(self) -> bool:
        """Whether any arm takes camera readings."""
        return any(arm.camera != "off" for arm in self.arms)

    def get_arm(self, participant_number: int) -> SessionConfig:
        """Return the arm of `participant_number`. Block randomization balances the arm sizes."""
        block, index = divmod(participant_number - 1, len(self.arms))
        return sorted(self.arms, key=lambda arm: self.derive_hash("arm", block, arm.arm))[index]

    def derive_hash(self, *components: object) -> str:
        """Return the SHA-256 hex digest of `seed` and `components`.

        It is used instead of a random number generator, whose output can change between versions.
        """
        return hashlib.sha256(json.dumps([self.seed, *components]).encode()).hexdigest()


def _format_design(study: Study) -> str:
    """Serialize `study` for `Study.fingerprint`. Changing the field names in this text would
    invalidate stored fingerprints.
    """
    selection = study.lesson_selection
    arms = [
        "Terms(" + ", ".join(f"{key}={value!r}" for key, value in arm.to_dict().items()) + ")"
        for arm in study.arms
    ]
    return (
        f"Study(name={study.name!r}, seed={study.seed!r}, consent={study.consent!r}, "
        f"language={study.language!r}, syllabus=Syllabus(course={selection.course!r}, "
        f"lessons={selection.lessons!r}, goal={selection.goal!r}, "
        f"pass_mark={selection.pass_mark!r}), "
        f"arms=({', '.join(arms)}{',' if len(arms) == 1 else ''}), "
        f"pre_test={study.has_pretest!r}, delay={study.delay!r}, markers={study.has_markers!r})"
    )


def read_example() -> str:
    """Return the text of the example study file."""
    return files("desktop.features.study").joinpath("example.toml").read_text(encoding="utf-8")


def write_example(path: Path) -> None:
    """Write the example study to `path`. Raise UserError if `path` has different content."""
    text = read_example()

    def recognize_example(existing: Path) -> Content:
        content = read_prefix(existing, MAX_TOML_BYTES).replace(b"\r\n", b"\n")
        return Content.DATA if content == text.encode() else Content.FOREIGN

    check_output(path, recognize_example)
    with write_output(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8")


def build_arm_lesson(snapshot: Snapshot, arm: SessionConfig) -> Lesson:
    """Return the lesson of `snapshot`, configured for the teacher of `arm`."""
    return snapshot.create_lesson(arm.pass_mark, goal=arm.goal, forms=arm.forms, cues=arm.cues)


def read_study(path: Path, library: Library) -> Study:
    """Parse the study file at `path`, resolving its course in `library`.

    Raise UserError, with the line number, if it is invalid.
    """
    table = read_toml(path)
    values = decode_table(table, StudySchema)
    name = _normalize_name(values.name)
    selection_values = msgspec.convert(values, LessonSelectionSchema, from_attributes=True)
    selection = read_lesson_selection(table, selection_values, library)
    shared_config = SessionConfig(
        study=name,
        goal=selection.goal,
        pass_mark=selection.pass_mark,
        minutes=values.minutes,
        cues=CUE_KINDS,
    )
    shared_config = SessionConfig.from_dict(shared_config.to_dict() | dict(SWITCHES.values()))
    shared_config = _apply_shared_keys(table, values, shared_config)
    try:
        course = library.get_course(selection.course)
        first_snapshot, *_ = (Snapshot.from_lesson(course, lesson) for lesson in selection.lessons)
    except UserError as error:
        raise table.create_error("course", str(error)) from None
    delay, is_calendar_delay = _parse_delay(table, values.delayed_test)
    marker_scope = _read_marker_scope(table, values.markers)
    return Study(
        name=name,
        seed=values.seed,
        consent=values.consent,
        language=_parse_language(table, values.language),
        lesson_selection=selection,
        arms=_read_arms(table, shared_config, first_snapshot),
        has_pretest=values.pre_test,
        delay=delay,
        has_markers=marker_scope is not None,
        is_calendar_delay=is_calendar_delay,
        marker_scope=marker_scope or "machine",
    )


def _read_marker_scope(table: TomlTable, value: bool | str) -> MarkerScope | None:
    """Convert `value`, the `markers` setting in `table`, to a scope. True means "network", and
    False returns None, which disables markers.
    """
    if isinstance(value, bool):
        return "network" if value else None
    scopes: tuple[MarkerScope, ...] = get_args(MarkerScope)
    return table.match_choice("markers", value, scopes)


def _normalize_name(name: str) -> str:
    """Apply NFC normalization to `name` and collapse its whitespace, because participant ids and
    arm allocations are derived from hashes of study and arm names.
    """
    return " ".join(unicodedata.normalize("NFC", name).split())


def _read_arms(
    study: TomlTable, shared: SessionConfig, snapshot: Snapshot
) -> tuple[SessionConfig, ...]:
    tables = study.list_subtables("arm")
    if not 1 <= len(tables) <= MAX_ARM_COUNT:
        raise study.create_error(
            "arm", f"a study has 1 to {MAX_ARM_COUNT} arms, each begun with [[arm]]."
        )
    arms: dict[str, SessionConfig] = {}
    for table in tables:
        arm = _read_arm(table, shared, snapshot)
        if arms.setdefault(normalize_key(str(arm.arm)), arm) is not arm:
            raise table.create_error(
                "name", f'two arms are named "{arm.arm}". Give each its own name.'
            )
    return tuple(arms.values())


def _read_arm(table: TomlTable, shared: SessionConfig, snapshot: Snapshot) -> SessionConfig:
    for key in StudySchema.__struct_fields__:
        if key in table and key not in ArmSchema.__struct_fields__:
            raise table.create_error(
                key, f"{key} is for the whole study: put it above the first [[arm]]."
            )
    values = decode_table(table, ArmSchema)
    teacher = table.match_choice("teacher", values.teacher, list_teacher_names())
    arm = replace(
        _apply_shared_keys(table, values, shared),
        arm=_normalize_name(values.name) if values.name else teacher,
        teacher=teacher,
        teacher_options=_validate_options(table, values.options, teacher),
    )
    if teacher == "flashcards" and arm.forms is not None and arm.goal not in arm.forms:
        raise table.create_error(
            "forms", f'flashcards ask as the test does, so forms needs "{arm.goal}".'
        )
    try:
        teacher_uses_camera = uses_camera(teacher)
        create_teacher(
            teacher, build_arm_lesson(snapshot, arm), 0, None, arm.teacher_options
        ).choose()
    except TeacherError as error:
        raise table.create_error("teacher", str(error)) from error
    return replace(arm, camera=_read_camera_mode(table, values.camera, teacher_uses_camera))


def _apply_shared_keys(
    table: TomlTable, values: SharedSchema, config: SessionConfig
) -> SessionConfig:
    stored = config.to_dict()
    for toml_key, (stored_key, _) in SWITCHES.items():
        if (value := getattr(values, toml_key)) is not None:
            stored[stored_key] = value
    if values.forms is not None:
        stored["forms"] = table.match_choices("forms", values.forms, GOALS)
    if isinstance(values.cues, bool):
        stored["cues"] = CUE_KINDS if values.cues else ()
    elif values.cues is not None:
        stored["cues"] = table.match_choices("cues", values.cues, CUE_KINDS)
    return SessionConfig.from_dict(stored)


def _read_camera_mode(
    table: TomlTable, value: bool | str | None, teacher_uses_camera: bool
) -> CameraMode:
    if isinstance(value, str):
        mode = table.match_choice("camera", value, _CAMERA_MODES)
    else:
        mode = "use" if (teacher_uses_camera if value is None else value) else "off"
    if mode == "use" and not teacher_uses_camera:
        raise table.create_error(
            "camera", 'this teacher takes no readings. camera = "record" logs them.'
        )
    return mode


def _validate_options(table: TomlTable, options: dict[str, Any], teacher: str) -> dict[str, Any]:
    if options and teacher in TEACHER_REGISTRY:
        raise table.create_error("options", "only a teacher of your own takes options.")
    try:
        json.dumps(options, allow_nan=False)
    except TypeError, ValueError, RecursionError:
        raise table.create_error(
            "options", "options hold text, numbers, true, false and lists."
        ) from None
    return options


def _parse_language(table: TomlTable, language: str) -> str:
    language = language.lower()
    if not re.fullmatch(r"[a-z]{2}([_-][a-z]{2})?", language):
        raise table.create_error("language", 'language must be a code, such as "en" or "es".')
    return language[:2]


def _parse_delay(table: TomlTable, value: object) -> tuple[timedelta | None, bool]:
    """Parse `value` into the delay, and whether it is measured in calendar days."""
    if value is False:
        return None, False
    text = value.strip().lower() if isinstance(value, str) else ""
    if match := re.fullmatch(r"([0-9]{1,6}) *(minute|hour|day|week)s?", text):
        delay = timedelta(**{f"{match[2]}s": int(match[1])})
        if delay <= MAX_TEST_DELAY:
            return delay, match[2] in ("day", "week")
    raise table.create_error(
        "delayed_test", 'delayed_test must be up to a year, such as "7 days" or "20 minutes".'
    )
