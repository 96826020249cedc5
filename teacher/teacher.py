"""The teacher: a belief state for one learner, and a policy that selects actions from it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from teacher.belief import Belief
from teacher.belief.cues import CuePair
from teacher.belief.traits import Resolution
from teacher.core.actions import CUE_KINDS, Action, Ask, Cue, Form, Outcome, Teach, Test
from teacher.core.arrays import BoolArray, FloatArray, normalize_weights, sample_index
from teacher.core.exercise_spec import DEFAULT_TYPED_EXERCISE_TYPE
from teacher.core.lesson import Lesson
from teacher.core.student_model import StudentModel
from teacher.policy import Policy, load_default_policy
from teacher.policy.action_mask import ActionMask
from teacher.policy.features import PICTURE_COUNTS, PolicyFeatures, extract_features
from teacher.policy.policy import FIRST_CUE, STUDY, STUDY_TYPES, TEACH, TEST, THOROUGH
from teacher.policy.preference_weights import PreferenceWeights
from teacher.policy.stimulus_selection import StimulusSelector

SELF_REPORT_ACCURACY = 0.85
"""`SELF_REPORT_ACCURACY` is the probability that a learner knows a word that they claim to know."""
ALL_OR_NONE_THRESHOLD = 0.35
"""Two-choice questions use a confusable distractor if the probability that the learner follows the
all-or-none learning model exceeds `ALL_OR_NONE_THRESHOLD`."""


class Reason(StrEnum):
    """Why an action was selected. The values are stored in logs."""

    NEW_WORD = "new_word"
    WEAK_WORD = "weak_word"
    CONFUSED = "confused"
    UNSURE = "unsure"
    REFRESH = "refresh"
    READY = "ready"
    ATTENTION = "attention"


@dataclass(frozen=True)
class Summary:
    """The probabilities of knowing each word, of being attentive, and of passing a test now.

    `uncertainty` is the belief's entropy, in bits per word.
    """

    knowledge: tuple[float, ...]
    attention: float
    pass_chance: float
    uncertainty: float

    def to_dict(self) -> dict[str, Any]:
        """Return the four fields as a JSON-compatible dictionary for the session log."""
        return {
            "knowledge": self.knowledge,
            "attention": self.attention,
            "pass_chance": self.pass_chance,
            "uncertainty": self.uncertainty,
        }


@dataclass(frozen=True)
class Decision:
    """A selected `action` and its `reason`. For training, it also records the indices that the
    policy sampled (`action_type`, `study_index`) and the masks of the permitted indices.
    """

    action: Action
    reason: Reason
    action_type_mask: BoolArray
    action_type: int
    study_mask: BoolArray
    study_index: int | None = None


class Teacher:
    """Selects the actions that teach `lesson` to one student. `seed` determines all sampling.

    `student` is the value that the `student()` method returned after the previous lesson. `recall`
    maps previously learned words to the probability that they are still known. If `learn_cues` is
    false, cue effects stay at their population prior. `names` are the words' identifiers in logs,
    which are the keys of the per-word ease parameters in `model`. Raises ValueError if `recall` or
    `names` is invalid for `lesson`.
    """

    temperature = 0.5
    """`temperature` divides the policy's logits before the softmax. Values below 1 favour the
    action with the highest logit."""
    resolution = Resolution()

    def __init__(
        self,
        lesson: Lesson,
        seed: int = 0,
        *,
        model: StudentModel | None = None,
        policy: Policy | None = None,
        student: Mapping[str, Any] | None = None,
        recall: Mapping[int, float] | None = None,
        learn_cues: bool = True,
        names: Sequence[str] = (),
    ) -> None:
        if len(names) not in (0, len(lesson.words)):
            raise ValueError(f"len(names) must be 0 or {len(lesson.words)}, not {len(names)}")
        self.lesson, self.policy = lesson, policy or load_default_policy()
        self._seed, self._step_count = seed, 0
        rng = np.random.default_rng(seed)
        self._selector = StimulusSelector(lesson, rng)
        self._action_mask = ActionMask(lesson, self._selector.max_choice_counts)
        competitor_counts = self._selector.competitor_counts
        self.belief = Belief(
            model or StudentModel(), competitor_counts, rng, student, self.resolution, names
        )
        self.belief.attention.cues.is_learning = learn_cues
        self._preference_weights = PreferenceWeights()
        for word, probability in (recall or {}).items():
            if not 0 <= probability <= 1:
                raise ValueError(f"recall[{word}] must be from 0 to 1, not {probability!r}")
            word_index = lesson.get_word_index(word)
            self.belief.memory.reset_words(
                slice(word_index, word_index + 1), min(probability, 0.98)
            )
            self._action_mask.mark_previously_learned(word_index)

    def choose(self) -> Action:
        """Return the next action. Repeated calls return the same action until the state changes."""
        return self.decision.action

    def get_reason(self) -> Reason:
        """Return the reason for the action that `choose` returns."""
        return self.decision.reason

    def observe(self, action: Action, outcome: Outcome) -> None:
        """Update the belief with the `outcome` of `action`, which need not come from `choose`.

        Raises ValueError, without changing any state, if `action` or `outcome` is invalid for the
        lesson.
        """
        self.lesson.check_outcome(action, outcome)
        self.belief.now += outcome.gap_seconds
        match action:
            case Teach(word, picture):
                word_index = self.lesson.get_word_index(word)
                self.belief.observe_teach(
                    word_index, self._get_picture_distribution(word_index, picture), outcome
                )
            case Ask(word, pictures, feedback):
                word_index = self.lesson.get_word_index(word)
                correct_picture = self.lesson.find_correct_picture(word, pictures)
                self.belief.observe_answer(
                    word_index,
                    self._selector.encode_answer(action, outcome.answers[0]),
                    bool(outcome.answers[0] == correct_picture),
                    action.choice_count,
                    self._get_picture_distribution(word_index, correct_picture)
                    if feedback
                    else None,
                    outcome,
                )
            case Test():
                responses = np.array(outcome.answers, dtype=np.intp)
                self.belief.observe_test(
                    self._selector.encode_test_answers(responses),
                    np.flatnonzero(responses == self.lesson.words),
                    self.lesson.is_free_recall,
                    outcome,
                )
            case Cue(kind):
                self.belief.observe_cue(kind, outcome)
        self._action_mask.record_step(action, outcome)
        self._step_count += 1
        self._invalidate_cache()

    def report_known(self, word: int) -> None:
        """Record that the learner claims to know `word`. If they then answer one question on it
        correctly, the word is not taught.
        """
        word_index = self.lesson.get_word_index(word)
        self.belief.memory.reset_words(slice(word_index, word_index + 1), SELF_REPORT_ACCURACY)
        self._action_mask.reported_known[word_index] = True
        self._invalidate_cache()

    def prefer(self, weights: Mapping[str, float]) -> None:
        """Replace the preference `weights`, which affect action selection but not the belief.

        Raises ValueError for an unknown name or a weight outside [-1, 1]; see `PreferenceWeights`.
        """
        self._preference_weights = PreferenceWeights.from_dict(weights)
        self._invalidate_cache()

    def create_check_question(self, word: int) -> Ask:
        """Return a question on `word` that is hard to guess: four choices, or free recall."""
        word_index = self.lesson.get_word_index(word)
        can_ask_goal = (
            self.lesson.is_free_recall or self._selector.max_choice_counts[word_index] > 1
        )
        exercise_type = self.lesson.goal if can_ask_goal else DEFAULT_TYPED_EXERCISE_TYPE
        return self._create_question(word_index, exercise_type, 4, self._create_step_rng())

    def predict_correct(self, ask: Ask) -> float:
        """Return the probability of a correct answer to `ask`. Raise ValueError if `ask` is invalid
        for the lesson.
        """
        self.lesson.check_action(ask)
        answer = self._selector.encode_answer(
            ask, self.lesson.find_correct_picture(ask.word, ask.pictures)
        )
        regressors = self.belief.build_prediction_regressors(
            self.lesson.get_word_index(ask.word), answer, not ask.choice_count
        )
        return self.belief.calibration.predict_probability(regressors)

    def summary(self) -> Summary:
        """Return the summary statistics of the current belief."""
        return Summary(
            tuple(self.features.knowledge.tolist()),
            float(self.belief.attention.levels[0]),
            self.features.pass_probability,
            self.belief.compute_entropy(self.lesson.is_free_recall),
        )

    def cue_pairs(self) -> list[CuePair]:
        """Return the estimated effect of each cue on this student, by context."""
        return self.belief.attention.cues.get_cue_pairs()

    def student(self) -> dict[str, Any]:
        """Return the student's inferred traits as JSON-compatible data, for their next lesson."""
        return self.belief.export_learner_state()

    @cached_property
    def features(self) -> PolicyFeatures:
        """The policy's input features for the current belief."""
        return extract_features(self.belief, self._action_mask, self._selector.clarity)

    @cached_property
    def decision(self) -> Decision:
        """The next action, sampled from the policy under the action mask."""
        rng = self._create_step_rng()
        features = self.features
        preference_weights = self._preference_weights
        action_type_mask = self._action_mask.get_action_type_mask(features.readiness)
        study_mask = self._action_mask.get_study_mask(features.readiness)
        action_type = self._sample_softmax(
            preference_weights.adjust_action_type_logits(
                self.policy.compute_action_type_logits(features)
            ),
            action_type_mask,
            rng,
        )
        if action_type == TEST:
            return Decision(Test(), Reason.READY, action_type_mask, action_type, study_mask)
        if action_type != STUDY:
            cue = Cue(CUE_KINDS[action_type - FIRST_CUE])
            return Decision(cue, Reason.ATTENTION, action_type_mask, action_type, study_mask)
        scores = preference_weights.adjust_study_logits(
            self.policy.compute_study_logits(features), features, self.lesson
        )
        study_index = self._sample_softmax(scores.ravel(), study_mask.ravel(), rng)
        word_index, study_type = divmod(study_index, len(STUDY_TYPES))
        action = self._create_study_action(word_index, study_type, rng)
        return Decision(
            action,
            self._determine_reason(word_index, study_type),
            action_type_mask,
            action_type,
            study_mask,
            study_index,
        )

    def _create_study_action(
        self, word_index: int, study_type: int, rng: np.random.Generator
    ) -> Teach | Ask:
        if study_type == TEACH:
            picture_history = self._action_mask.picture_history[word_index]
            return self._selector.select_teach_action(
                word_index, self._get_confusion_distribution(word_index), picture_history
            )
        can_offer_choices = self._selector.max_choice_counts[word_index] > 1
        exercise_types = [
            spec.id
            for spec in self.lesson.exercise_specs
            if (can_offer_choices if spec.has_choices else study_type == THOROUGH)
        ]
        goal = self.lesson.goal
        should_ask_goal = goal in exercise_types and (
            self._action_mask.needs_goal_practice[word_index] or self.lesson.is_free_recall
        )
        default_type = exercise_types[rng.integers(len(exercise_types))]
        exercise_type = (
            goal
            if should_ask_goal
            else self._preference_weights.select_exercise_type(default_type, self.lesson, rng)
        )
        return self._create_question(word_index, exercise_type, PICTURE_COUNTS[study_type], rng)

    def _create_question(
        self, word_index: int, exercise_type: Form, choice_count: int, rng: np.random.Generator
    ) -> Ask:
        confusion = self._get_confusion_distribution(word_index)
        picture_history = self._action_mask.picture_history[word_index]
        # Two-choice questions normally avoid confusable distractors, which slow the answer. They
        # use one if the learner probably stores a single meaning per word (all-or-none learning),
        # because an incorrect meaning is observable only if it is among the choices.
        use_confusable = (
            choice_count > 2 or self.belief.get_all_or_none_probability() > ALL_OR_NONE_THRESHOLD
        )
        return self._selector.select_question(
            word_index,
            exercise_type,
            choice_count,
            confusion,
            picture_history,
            rng,
            use_confusable=use_confusable,
        )

    def _get_confusion_distribution(self, word_index: int) -> FloatArray:
        """Return P(competitor | incorrect answer) for the word at `word_index`."""
        return normalize_weights(self.features.confusions[word_index])

    def _determine_reason(self, word_index: int, study_type: int) -> Reason:
        if not self._action_mask.introduced[word_index]:
            return Reason.NEW_WORD
        knowledge = self.features.knowledge[word_index]
        if self.features.confusions[word_index, :-1].max(initial=0) > 0.25:
            return Reason.CONFUSED
        if knowledge > 0.8:
            return Reason.REFRESH
        return Reason.WEAK_WORD if study_type == TEACH or knowledge < 0.4 else Reason.UNSURE

    def _get_picture_distribution(self, word_index: int, picture: int) -> FloatArray:
        picture_distribution: FloatArray = self._selector.get_category_distributions(
            word_index, np.array([picture])
        )[0]
        return picture_distribution

    def _sample_softmax(self, scores: FloatArray, mask: BoolArray, rng: np.random.Generator) -> int:
        scores = np.where(mask, scores / self.temperature, -np.inf)
        return sample_index(np.exp(scores - scores.max()), rng)

    def _create_step_rng(self) -> np.random.Generator:
        """Return a generator seeded by `_seed` and `_step_count`. It does not depend on earlier
        calls to `choose`, so replaying a log through `observe` reproduces the next action.
        """
        return np.random.default_rng([self._seed, self._step_count, 1])

    def _invalidate_cache(self) -> None:
        with suppress(AttributeError):
            del self.features
        with suppress(AttributeError):
            del self.decision
