"""Hard constraints on the teacher's actions. The policy samples among the unmasked ones."""

from math import log

import numpy as np

from teacher.core.actions import CUE_KINDS, Action, Ask, Cue, Outcome, Teach, Test
from teacher.core.arrays import BoolArray, IndexArray
from teacher.core.exercise_spec import EXERCISE_SPECS
from teacher.core.guessing import (
    GuessDetector,
    compute_guess_pass_probability,
    compute_log_likelihood_ratio,
)
from teacher.core.lesson import Lesson

MAX_CONSECUTIVE_CUES = 2
MAX_CONSECUTIVE_EXPOSURES, MAX_EXPOSURES_WITHOUT_QUESTION = 5, 2
MIN_REVIEW_READINESS = 0.5
"""A lesson of previously learned words starts with its test if `PolicyFeatures.readiness` is at
least `MIN_REVIEW_READINESS` (0.5)."""
MIN_TEST_READINESS = 0.3
"""The readiness (see `PolicyFeatures`) below which a test is masked, unless it is overdue."""
MAX_STEPS_PER_WORD_BEFORE_TEST = 12
"""After `MAX_STEPS_PER_WORD_BEFORE_TEST` (12) steps per word without a test, a test is overdue if
enough words were answered correctly to pass it."""
GUESSING_LOG_ODDS, LOG_ODDS_BOUNDS = -2.0, (-6.0, 3.0)
"""A test is masked while the log-odds against guessing are below GUESSING_LOG_ODDS. They are
clamped to LOG_ODDS_BOUNDS, so that a change of behaviour is detected within a few answers."""
NEGLIGIBLE_GUESS_PASS_PROBABILITY, MAX_EXTRA_LOG_ODDS = 0.01, 3.5
"""If the probability of passing the test by guessing exceeds `NEGLIGIBLE_GUESS_PASS_PROBABILITY`
(0.01), the log-odds required for a test increase by the logarithm of their ratio, up to
`MAX_EXTRA_LOG_ODDS` (3.5)."""
INITIAL_UNTYPED_STEPS, UNTYPED_STEPS_AFTER_MISS = 2, 1
"""In a free-recall lesson, a word gets at most `INITIAL_UNTYPED_STEPS` (2) exposures or choice
questions before its first typed question, and `UNTYPED_STEPS_AFTER_MISS` (1) after an incorrect
one. The policy favours these cheaper steps, but they do not train spelling."""


class ActionMask:
    """Tracks the lesson's history, by word index, and derives the allowed actions from it."""

    def __init__(self, lesson: Lesson, max_choice_counts: IndexArray) -> None:
        self.lesson = lesson
        word_count = len(lesson.words)
        self.picture_history: list[list[int]] = [[] for _ in range(word_count)]
        self.introduced = np.zeros(word_count, dtype=bool)
        self.step_counts = np.zeros(word_count)
        self.missed = np.zeros(word_count, dtype=bool)
        self.streak = np.zeros(word_count)
        """`streak` is each word's count of consecutive correct answers, in which an answer to a
        two-choice question counts as 0.5."""
        self.exposures_since_question = np.zeros(word_count)
        """The number of exposures since the word's last question."""
        self.reported_known = np.zeros(word_count, dtype=bool)
        self.skipped = np.zeros(word_count, dtype=bool)
        self.consecutive_cues = 0
        self.test_count = self.steps_since_test = 0
        self._guess_detector = GuessDetector(*LOG_ODDS_BOUNDS)
        self._test_choice_count = 0 if lesson.is_free_recall else min(lesson.concepts, 4)
        guess_pass_probability = max(
            compute_guess_pass_probability(word_count, lesson.needed, self._test_choice_count),
            NEGLIGIBLE_GUESS_PASS_PROBABILITY,
        )
        self._required_log_odds = GUESSING_LOG_ODDS + min(
            log(guess_pass_probability / NEGLIGIBLE_GUESS_PASS_PROBABILITY), MAX_EXTRA_LOG_ODDS
        )
        self._consecutive_exposures = 0
        self._has_started = False
        self._last_word_index: int | None = None
        self._needs_review = np.zeros(word_count, dtype=bool)
        """Whether the word was incorrect in the last test and has not been presented since."""
        has_choice_exercise = any(spec.has_choices for spec in lesson.exercise_specs)
        self._can_offer_choices = (max_choice_counts > 1) & has_choice_exercise
        self._can_ask = self._can_offer_choices | any(
            not spec.has_choices for spec in lesson.exercise_specs
        )
        requires_goal_practice = (
            not EXERCISE_SPECS[lesson.goal].is_recognition and lesson.goal in lesson.forms
        )
        self.needs_goal_practice = (
            self._can_offer_choices | lesson.is_free_recall
        ) & requires_goal_practice
        """Whether the word has yet to be asked in the test's exercise type."""
        self._requires_typing = requires_goal_practice and lesson.is_free_recall
        self._untyped_steps_left = np.full(word_count, INITIAL_UNTYPED_STEPS)
        self._cue_mask = np.isin(CUE_KINDS, lesson.cues)

    def mark_previously_learned(self, word_index: int) -> None:
        """Mark the word at `word_index` as introduced, and as not needing a question of the test's
        exercise type before the test.
        """
        self.introduced[word_index], self.needs_goal_practice[word_index] = True, False

    def record_step(self, action: Action, outcome: Outcome) -> None:
        """Update the history with `action` and its `outcome`."""
        self.consecutive_cues = self.consecutive_cues + 1 if isinstance(action, Cue) else 0
        self._has_started = True
        if not isinstance(action, Cue):
            self._consecutive_exposures = (self._consecutive_exposures + 1) * isinstance(
                action, Teach
            )
        match action:
            case Teach(word, picture):
                word_index = self._record_word_step(word, picture)
                self.exposures_since_question[word_index] += 1
            case Ask(word, pictures, feedback, exercise_type):
                picture = self.lesson.find_correct_picture(word, pictures)
                word_index = self._record_word_step(word, picture if feedback else None)
                self.missed[word_index] = outcome.answers[0] != picture
                self._record_answer(not self.missed[word_index], action.choice_count)
                streak_increment = 0.5 if len(pictures) == 2 else 1
                self.streak[word_index] = (
                    0 if self.missed[word_index] else self.streak[word_index] + streak_increment
                )
                self.skipped[word_index] = (
                    self.reported_known[word_index] and not self.missed[word_index]
                )
                self.reported_known[word_index] = False
                self.exposures_since_question[word_index] = 0
                self.needs_goal_practice[word_index] &= exercise_type != self.lesson.goal
                if not action.choice_count:
                    self._untyped_steps_left[word_index] = (
                        UNTYPED_STEPS_AFTER_MISS * self.missed[word_index]
                    )
            case Test():
                self.missed = np.not_equal(outcome.answers, self.lesson.words)
                for missed in self.missed:
                    self._record_answer(not missed, self._test_choice_count)
                self.streak = (self.streak + 1) * ~self.missed
                self._needs_review = self.missed.copy()
                self.skipped &= ~self.missed
                self.exposures_since_question[:] = 0
                self._untyped_steps_left = UNTYPED_STEPS_AFTER_MISS * self.missed
                self.test_count, self.steps_since_test = self.test_count + 1, 0
                self._last_word_index = None

    def get_study_mask(self, readiness: float) -> BoolArray:
        """Return the allowed study steps by (word, study type), where the types are `TEACH`,
        `QUICK` and `THOROUGH`.

        If any allowed step is a prerequisite of a test that is due at `readiness`, only such steps
        are allowed.
        """
        eligible_words = ~self.skipped | self.skipped.all()
        if self._last_word_index is not None and eligible_words.sum() > 1:
            eligible_words[self._last_word_index] = False
        # A word can be asked only after it has been introduced. A word that can be asked is taught
        # at most `MAX_EXPOSURES_WITHOUT_QUESTION` (2) times between its questions.
        askable = self._can_ask & self.introduced & eligible_words
        can_teach = ~askable | (self.exposures_since_question < MAX_EXPOSURES_WITHOUT_QUESTION)
        if self._consecutive_exposures >= MAX_CONSECUTIVE_EXPOSURES and askable.any():
            can_teach[:] = False
        mask = np.stack(
            [can_teach, self._can_offer_choices & self.introduced, self._can_ask & self.introduced],
            axis=1,
        )
        if self._requires_typing:
            mask[self.introduced & (self._untyped_steps_left <= 0), :2] = False
        allowed: BoolArray = mask & eligible_words[:, None]
        required: BoolArray = allowed & self._get_required_studies(readiness)
        return required if required.any() else allowed

    def get_pending_words(self) -> BoolArray:
        """Return the mask of unskipped words that must be studied before a test: those that are not
        yet introduced, not yet asked in the test's exercise type, or not reviewed since a test
        error.
        """
        pending: BoolArray = (
            ~self.introduced | self.needs_goal_practice | self._needs_review
        ) & ~self.skipped
        return pending

    def get_action_type_mask(self, readiness: float) -> BoolArray:
        """Return the mask by action type (study, test, each cue), given the current `readiness`."""
        mask = np.zeros(2 + len(CUE_KINDS), dtype=bool)
        is_overdue = self._is_test_overdue()
        is_all_skipped = self.skipped.all()
        # Skip the guessing check before the first step and when no word can be asked, because there
        # are no answers to evaluate.
        is_above_chance = self._guess_detector.log_odds > self._required_log_odds or not (
            self._has_started and self._can_ask.any()
        )
        is_ready = (readiness >= MIN_TEST_READINESS or is_overdue) and is_above_chance
        mask[1] = is_all_skipped or (is_ready and not self.get_pending_words().any())
        is_review = not self._has_started and readiness >= MIN_REVIEW_READINESS
        mask[0] = not (is_all_skipped or (mask[1] and (is_overdue or is_review)))
        mask[2:] = (
            self._cue_mask & (self.consecutive_cues < MAX_CONSECUTIVE_CUES) & self._has_started
        )
        return mask

    def _is_test_overdue(self) -> bool:
        """Return whether `MAX_STEPS_PER_WORD_BEFORE_TEST` steps per word have passed without a
        test, and at least `lesson.needed` words were not missed when last asked.
        """
        word_count = len(self.introduced)
        is_overdue = self.steps_since_test >= MAX_STEPS_PER_WORD_BEFORE_TEST * word_count
        # Count only words that can be asked, because only a question resets `missed`.
        miss_count = int((self.missed & self._can_ask).sum())
        return is_overdue and word_count - miss_count >= self.lesson.needed

    def _get_required_studies(self, readiness: float) -> BoolArray:
        """Return the mask by (word, study type) of the steps that must precede a test that is
        overdue or that `readiness` would otherwise allow.
        """
        words = self.get_pending_words()
        if not self._is_test_overdue():
            words &= self.needs_goal_practice & (readiness >= MIN_TEST_READINESS)
        mask = np.repeat(words[:, None], 3, axis=1)
        # A `TEACH` step does not practise the test's exercise type. In a free-recall lesson,
        # neither does a `QUICK` question, because it always has choices.
        mask[
            self.introduced & self.needs_goal_practice, : 2 if self.lesson.is_free_recall else 1
        ] = False
        return mask

    def _record_answer(self, is_correct: bool, choice_count: int) -> None:
        """Add to `_guess_detector` the log-likelihood ratio of one answer, for a learner who knows
        60% of the words versus one who guesses.
        """
        self._guess_detector.add_evidence(
            compute_log_likelihood_ratio(is_correct, choice_count, 0.6)
        )

    def _record_word_step(self, word: int, picture: int | None) -> int:
        word_index = self._last_word_index = self.lesson.get_word_index(word)
        self.step_counts[word_index] += 1
        self._untyped_steps_left[word_index] -= 1
        self.steps_since_test += 1
        if picture is not None:
            self.picture_history[word_index].append(picture)
            self.introduced[word_index] = True
            self._needs_review[word_index] = False
        return word_index
