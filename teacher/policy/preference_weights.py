"""A learner's preferences, applied as a reward.

The policy's logits approximate action values, so a preference reward is added to them. Each weight
is bounded, which bounds the extra lesson time that it can cause.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from teacher.core.actions import Form
from teacher.core.arrays import FloatArray
from teacher.core.exercise_spec import EXERCISE_SPECS
from teacher.core.lesson import Lesson
from teacher.policy.features import WORD_FEATURES, PolicyFeatures
from teacher.policy.policy import FIRST_CUE, QUICK, THOROUGH

PREFERENCE_FEATURES = ("questions", "typing", "listening", "cues", "difficulty", "variety")
"""`PREFERENCE_FEATURES` are the serialised preference names, in the field order of
`PreferenceWeights`."""
STUDY_REWARD, CUE_REWARD = 2.2, 3.0
MAX_SUBSTITUTION_PROBABILITY = 0.25
"""`MAX_SUBSTITUTION_PROBABILITY` is the probability that a recognition question is replaced by a
typing or listening question when that preference has weight 1."""
RECENCY_INDEX, KNOWLEDGE_INDEX = map(WORD_FEATURES.index, ("fresh", "knowledge"))


@dataclass(frozen=True)
class PreferenceWeights:
    """One weight for each of `PREFERENCE_FEATURES`, from -1 (strongly avoid) through 0 (neutral) to
    1 (strongly prefer).
    """

    questions: float = 0.0
    typing: float = 0.0
    listening: float = 0.0
    cues: float = 0.0
    difficulty: float = 0.0
    variety: float = 0.0

    @classmethod
    def from_dict(cls, weights: Mapping[str, float]) -> Self:
        """Build from `weights`. Raise ValueError for an unknown name or out-of-range weight."""
        for name, weight in weights.items():
            if name not in PREFERENCE_FEATURES or not -1 <= weight <= 1:
                raise ValueError(
                    f"weights must map {PREFERENCE_FEATURES} to [-1, 1], not {name}={weight}"
                )
        return cls(*(weights.get(name, 0.0) for name in PREFERENCE_FEATURES))

    def adjust_action_type_logits(self, logits: FloatArray) -> FloatArray:
        """Add the cue reward to the action-type `logits` in place, and return them."""
        logits[FIRST_CUE:] += CUE_REWARD * self.cues
        return logits

    def adjust_study_logits(
        self, logits: FloatArray, features: PolicyFeatures, lesson: Lesson
    ) -> FloatArray:
        """Return `logits`, indexed by (word, study type), plus the preference rewards."""
        if not any(vars(self).values()):
            return logits
        rewards = np.zeros_like(logits)
        rewards[:, QUICK:] += self.questions
        rewards[:, QUICK:] -= self.difficulty * features.words[:, KNOWLEDGE_INDEX, None] / 2
        thorough_reward = self.difficulty + self.typing * any(
            spec.is_typed for spec in lesson.exercise_specs
        )
        # Limit the penalty on `THOROUGH` questions to 0.2 instead of 0.6 in a free-recall lesson,
        # because they are its typed questions and no other step prepares for its test.
        rewards[:, THOROUGH] += max(thorough_reward, -0.2 if lesson.is_free_recall else -0.6)
        rewards -= self.variety * features.words[:, RECENCY_INDEX, None]
        # Scale `rewards` to a range of at most 1, so that all preferences combined shift the
        # difference between two logits by at most `STUDY_REWARD`.
        return logits + STUDY_REWARD * rewards / max(1, float(np.ptp(rewards)))

    def select_exercise_type(
        self, default_type: Form, lesson: Lesson, rng: np.random.Generator
    ) -> Form:
        """Return `default_type`, or at random a preferred exercise type that `lesson` allows."""
        spec = EXERCISE_SPECS[default_type]
        fallback_id = spec.fallback_id if spec.is_listening else None
        if fallback_id and fallback_id in lesson.forms and rng.random() < -0.7 * self.listening:
            return fallback_id
        if not spec.is_recognition:
            return default_type
        allowed = lesson.exercise_specs if lesson.fixed_forms else EXERCISE_SPECS.values()
        for weight, candidates in (
            (self.typing, [other.id for other in allowed if other.is_typed]),
            (self.listening, [other.id for other in allowed if other.is_listening]),
        ):
            if candidates and weight > 0 and rng.random() < MAX_SUBSTITUTION_PROBABILITY * weight:
                return candidates[0]
        return default_type
