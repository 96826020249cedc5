"""The properties of each exercise type. The teacher branches on `ExerciseSpec` properties, never on
exercise type ids.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Modality(Enum):
    """How an exercise presents its prompt."""

    TEXT = auto()
    AUDIO = auto()
    PICTURE = auto()
    SENTENCE = auto()


class ResponseMode(Enum):
    """How the learner responds."""

    CHOICE = auto()
    TEXT = auto()
    SPEECH = auto()
    MATCHING = auto()


class Skill(Enum):
    """Whether an exercise trains understanding a word or producing it."""

    RECEPTIVE = auto()
    PRODUCTIVE = auto()


class Capability(Enum):
    """A device or kind of course content that an exercise can require."""

    AUDIO_OUTPUT = auto()
    MICROPHONE = auto()
    SENTENCES = auto()


@dataclass(frozen=True)
class ExerciseSpec:
    """One exercise type.

    `id` is the value stored in logs and TOML files. `fallback_id` names the type to present
    instead when a capability in `requires` is unavailable.
    """

    id: str
    prompt: Modality
    response: ResponseMode
    skill: Skill
    requires: frozenset[Capability] = frozenset()
    fallback_id: str | None = None

    @property
    def has_choices(self) -> bool:
        """Whether the learner selects among displayed options, so that a guess can be correct."""
        return self.response in (ResponseMode.CHOICE, ResponseMode.MATCHING)

    @property
    def is_typed(self) -> bool:
        """Whether the response is typed, so that the `typing` preference applies."""
        return self.response is ResponseMode.TEXT

    @property
    def is_listening(self) -> bool:
        """Whether the prompt is audio, so that the `listening` preference applies."""
        return self.prompt is Modality.AUDIO

    @property
    def is_recognition(self) -> bool:
        """Whether the prompt is a written word and the response is a choice of picture."""
        return self.prompt is Modality.TEXT and self.response is ResponseMode.CHOICE


EXERCISE_SPECS: dict[str, ExerciseSpec] = {
    spec.id: spec
    for spec in (
        ExerciseSpec("recognise", Modality.TEXT, ResponseMode.CHOICE, Skill.RECEPTIVE),
        ExerciseSpec(
            "hear",
            Modality.AUDIO,
            ResponseMode.CHOICE,
            Skill.RECEPTIVE,
            requires=frozenset({Capability.AUDIO_OUTPUT}),
            fallback_id="recognise",
        ),
        ExerciseSpec("spell", Modality.PICTURE, ResponseMode.TEXT, Skill.PRODUCTIVE),
    )
}

# `DEFAULT_EXERCISE_TYPE` is the default for `Ask.form` and `Lesson.goal`.
DEFAULT_EXERCISE_TYPE = "recognise"
# `DEFAULT_TYPED_EXERCISE_TYPE` is used when a question without choices is required and the lesson
# specifies no exercise type without choices.
DEFAULT_TYPED_EXERCISE_TYPE = "spell"
