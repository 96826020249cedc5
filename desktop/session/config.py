"""The session configuration that a study or an assignment sets. It is stored with the session."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from desktop.storage.repositories.profiles import Goal
from desktop.storage.serialization import StoredAs, deserialize_record, serialize_record

CameraMode = Literal["use", "record", "off"]
_CueKind = Literal["chime", "encourage", "pause"]

BUILTIN_TEACHER = "keenly"
# Never edit or reorder `_ORIGINAL_KEYS`: stored document ids and study fingerprints are hashes that
# depend on it. `to_dict` includes any other field only if it differs from its default.
_ORIGINAL_KEYS = (
    *("goal", "forms", "cues", "pass_mark", "minutes", "teacher", "teacher_options", "camera"),
    *("only_test", "belief_panel", "translations", "claims", "carry_over", "daily_review"),
    *("listening", "tracking", "cue_learning", "pilot", "study", "arm", "participant", "design"),
)


@dataclass(frozen=True)
class SessionConfig:
    """Overrides for one session. None selects the learner's setting or the course's default."""

    goal: Annotated[Goal | None, StoredAs("goal")] = None
    forms: Annotated[tuple[Goal, ...] | None, StoredAs("forms")] = None
    cues: Annotated[bool | tuple[_CueKind, ...] | None, StoredAs("cues")] = None
    pass_mark: Annotated[float | None, StoredAs("pass_mark")] = None
    minutes: Annotated[float | None, StoredAs("minutes")] = None

    teacher: Annotated[str, StoredAs("teacher")] = BUILTIN_TEACHER
    teacher_options: Annotated[Mapping[str, Any], StoredAs("teacher_options")] = field(
        default_factory=dict
    )
    # If `camera` is "record", camera readings are stored but not passed to the teacher.
    camera: Annotated[CameraMode, StoredAs("camera")] = "use"
    # If `test_only_phase` is not None, the session is a single test without teaching or feedback.
    test_only_phase: Annotated[Literal["pretest", "delayed"] | None, StoredAs("only_test")] = None

    belief_panel: Annotated[bool, StoredAs("belief_panel")] = True
    translations: Annotated[bool, StoredAs("translations")] = True
    allow_skip_known: Annotated[bool, StoredAs("claims")] = True
    carry_over: Annotated[bool, StoredAs("carry_over")] = True
    daily_review: Annotated[bool, StoredAs("daily_review")] = True
    preferences_enabled: Annotated[bool, StoredAs("listening")] = True
    strategy_tracking_enabled: Annotated[bool, StoredAs("tracking")] = True
    cue_learning: Annotated[bool, StoredAs("cue_learning")] = True

    is_pilot: Annotated[bool, StoredAs("pilot")] = False
    study: Annotated[str | None, StoredAs("study")] = None
    arm: Annotated[str | None, StoredAs("arm")] = None
    participant: Annotated[str | None, StoredAs("participant")] = None
    # `study_fingerprint` identifies the version of the study file.
    study_fingerprint: Annotated[str, StoredAs("design")] = ""

    @property
    def is_study(self) -> bool:
        """Whether the session belongs to a study, in which untimed screens must not show words."""
        return self.study is not None

    def to_dict(self) -> dict[str, Any]:
        """Return the field values by stored key: all `_ORIGINAL_KEYS` in order, then any other key
        whose value is not the default. Study fingerprints depend on this order.
        """
        values, defaults = serialize_record(self), serialize_record(type(self)())
        changed_keys = sorted(key for key in values if values[key] != defaults[key])
        return {key: values[key] for key in (*_ORIGINAL_KEYS, *changed_keys)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Deserialize `stored`, converting lists to tuples. Raise TypeError on an unknown key."""
        tuples = {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
        return deserialize_record(cls, {**stored, **tuples})
