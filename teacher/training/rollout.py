"""Collects rollouts for training.

An episode's cost is its duration plus a penalty for each word unknown at the end, so that passing
by guessing has no advantage. Costs are in units of the learner's typical step duration; otherwise
the slowest learners would dominate the gradient.
"""

from dataclasses import dataclass, fields
from math import log
from typing import Self

import numpy as np

from teacher.belief.traits import Resolution
from teacher.core.actions import CUE_KINDS
from teacher.core.arrays import BoolArray, FloatArray, IndexArray
from teacher.core.exercise_spec import DEFAULT_EXERCISE_TYPE, DEFAULT_TYPED_EXERCISE_TYPE
from teacher.core.lesson import Lesson
from teacher.core.student_model import StudentModel
from teacher.policy import Policy
from teacher.policy.features import estimate_pass_probability
from teacher.simulation.episode import MAX_SECONDS_PER_WORD, take_step
from teacher.simulation.lesson_generator import sample_pictures
from teacher.simulation.students.learning_models import LEARNING_MODELS, sample_log_uniform
from teacher.simulation.students.student import SimulatedLearner, sample_learner
from teacher.teacher import Teacher

UNKNOWN_WORD_COST_STEPS = 5.0
"""`UNKNOWN_WORD_COST_STEPS` is the penalty for each word that is unknown at the end of an episode.
It approximates the number of further steps needed to teach the word."""


@dataclass(frozen=True)
class RolloutBuffer:
    """The concatenated steps of complete episodes.

    `words`, `true_words` and `study_masks` have one row per (step, word) pair. The other arrays
    have one row per step.
    """

    words: FloatArray
    true_words: FloatArray
    study_masks: BoolArray
    lesson: FloatArray
    true_lesson: FloatArray
    cues: FloatArray
    action_type_masks: BoolArray
    action_types: IndexArray
    study_indices: IndexArray
    word_counts: IndexArray
    cost: FloatArray
    is_terminal: BoolArray
    seconds: FloatArray

    @classmethod
    def concatenate_buffers(cls, buffers: list[Self]) -> Self:
        """Return one buffer with the steps of all `buffers`, in order."""
        names = [field.name for field in fields(cls)]
        return cls(
            *(np.concatenate([getattr(buffer, name) for buffer in buffers]) for name in names)
        )

    def get_word_offsets(self) -> IndexArray:
        """Return the index of each step's first row in the per-word arrays."""
        offsets: IndexArray = self.word_counts.cumsum() - self.word_counts
        return offsets

    def select_steps(self, step_indices: IndexArray) -> Self:
        """Return a buffer with only the steps at `step_indices`."""
        word_counts = self.word_counts[step_indices]
        shift = self.get_word_offsets()[step_indices] - (word_counts.cumsum() - word_counts)
        rows = np.arange(word_counts.sum()) + shift.repeat(word_counts)
        arrays = enumerate(vars(self).values())
        return type(self)(*(array[rows if index < 3 else step_indices] for index, array in arrays))


class TrainingTeacher(Teacher):
    """A `Teacher` with 16 filter particles, half the default, to speed up training."""

    resolution = Resolution(particle_count=16)


def collect_rollout(
    policy: Policy, model: StudentModel, temperature: float, seed: tuple[int, ...]
) -> RolloutBuffer:
    """Run `policy` at `temperature` on one lesson and learner sampled from `seed`."""
    rng = np.random.default_rng(seed)
    lesson = _sample_lesson(rng)
    learner = sample_learner(lesson, rng, model)
    use_camera, recall = rng.random() < 0.75, {}
    if rng.random() < 0.06:
        recall = {word: rng.uniform(0.5, 0.98) for word in lesson.words}
        learner.known = rng.random(len(recall)) < list(recall.values())
    teacher = TrainingTeacher(
        lesson, int(rng.integers(2**31)), model=model, policy=policy, recall=recall
    )
    teacher.temperature = temperature
    step_seconds = (learner.teach_seconds + learner.answer_seconds + learner.correction_seconds) / 2
    step_seconds *= float(learner.learning_model.rates.mean() / model.rate) ** -0.5

    rows, passed = [], False
    while not passed and learner.clock < MAX_SECONDS_PER_WORD * len(lesson.words):
        features, decision = teacher.features, teacher.decision
        true_words, true_lesson = _extract_true_state(learner, step_seconds, use_camera)
        _, outcome, passed = take_step(teacher, learner, use_camera)
        rows.append(
            (
                *(features.words, true_words, decision.study_mask),
                *(features.lesson, true_lesson, features.cues, decision.action_type_mask),
                *(decision.action_type, decision.study_index or 0, len(lesson.words)),
                *(outcome.seconds / step_seconds, False, outcome.seconds),
            )
        )
    columns = list(zip(*rows, strict=True))
    buffer = RolloutBuffer(*map(np.concatenate, columns[:3]), *map(np.array, columns[3:]))
    buffer.cost[-1] += UNKNOWN_WORD_COST_STEPS * (1 - learner.compute_knowledge()).sum()
    buffer.is_terminal[-1] = True
    return buffer


def _sample_lesson(rng: np.random.Generator) -> Lesson:
    word_count = round(
        sample_log_uniform(rng, 3, 40) if rng.random() < 0.2 else sample_log_uniform(rng, 8, 22)
    )
    return Lesson(
        sample_pictures(word_count, rng),
        min(rng.choice([0.9, 0.8], p=[0.85, 0.15]), 1 - 1 / word_count),
        goal=DEFAULT_TYPED_EXERCISE_TYPE if rng.random() < 0.08 else DEFAULT_EXERCISE_TYPE,
        cues=CUE_KINDS if rng.random() < 0.93 else (),
    )


def _extract_true_state(
    learner: SimulatedLearner, step_seconds: float, use_camera: bool
) -> tuple[FloatArray, FloatArray]:
    """Return the per-word and lesson-level features of the hidden state of `learner`. They are
    inputs to the critic and are never given to the policy.
    """
    learning_model, attention, lesson = learner.learning_model, learner.attention, learner.lesson
    knowledge = learner.compute_knowledge()
    delayed_knowledge = learner.compute_knowledge(delay_seconds=90)
    rates = np.log(learning_model.rates)
    word_features = [
        2 * knowledge - 1,
        2 * delayed_knowledge - 1,
        np.log(1.003 - delayed_knowledge) / 2 + 1,
        np.log(knowledge + 0.01) / 2,
        rates,
    ]
    misses: FloatArray = 1.0 - (1 - attention.slip[0] - 0.3 * attention.lapse) * knowledge[None]
    probability, _, margin = estimate_pass_probability(misses, len(knowledge) - lesson.needed)
    lesson_features = [
        *(type(learning_model) is model_class for model_class in LEARNING_MODELS),
        *(attention.level == level for level in (1, 2)),
        2 * learning_model.forgetting - 1,
        2 * learning_model.massing - 0.5,
        rates.mean() + 0.5,
        log(attention.lapse / 0.04),
        log(attention.recovery / 0.15),
        3 * attention.cue_effects[0, :2].max() - 1.5,
        0.2
        * (1 - attention.attention_gain[attention.level] / attention.slowdown[attention.level])
        / attention.recovery,
        4 * attention.lapse / (attention.lapse + attention.recovery) - 1,
        use_camera and learner.camera.is_informative,
        lesson.is_free_recall,
        2 * log(learner.teach_seconds / step_seconds),
        2 * log(learner.answer_seconds / step_seconds) + 1,
        2 * log(learner.question_seconds / step_seconds),
        2 * knowledge.mean() - 1,
        2 * probability[0] - 1,
        min(max(margin[0], -6), 3) / 2,
        2 * learner.clock / (MAX_SECONDS_PER_WORD * len(knowledge)),
    ]
    return np.array(word_features, dtype=np.float32).T, np.array(lesson_features, dtype=np.float32)
