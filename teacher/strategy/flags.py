"""Detects behaviour to report to the instructor: a learner who is guessing, is repeatedly pressing
the same answer key, or is unlikely to pass within the time limit.
"""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from math import log
from statistics import fmean, median

from teacher.core.guessing import GuessDetector, compute_log_likelihood_ratio
from teacher.strategy.responses import StrategyResponse

HESITANT_SECONDS = 4.0
"""A correct answer that takes `HESITANT_SECONDS` has half the maximum fluency score."""
THRESHOLD_NATS = 6.0
MAX_NATS = 9.0
"""`MAX_NATS` limits the evidence that a detector accumulates, so that its flag clears soon after
the behaviour stops."""
RAPID_TIME_FRACTION = 0.65
"""An answer is rapid if it takes less than `RAPID_TIME_FRACTION` times the learner's median
response time. The resulting threshold is clamped to between 1 and 3 seconds."""
MIN_ANSWERS = 8
MIN_ELAPSED_FRACTION = 0.2
"""`Flag.OFF_COURSE` is evaluated only after `MIN_ELAPSED_FRACTION` of the time limit has
elapsed."""
MAX_GAP_RATIO = 3
"""When estimating the time to pass, the interval between answers is limited to `MAX_GAP_RATIO`
times the median response time. Longer intervals are caused by introducing new words, which happens
only once per word."""
PRIOR_FLUENCY = 0.3
FLUENT_ANSWERS_PER_WORD = 1.5


class Flag(StrEnum):
    """A behaviour to report to the instructor. The values are stored in logs."""

    GUESSING = "guessing"
    ONE_KEY = "one_key"
    OFF_COURSE = "off_course"


def compute_fluency(responses: Sequence[StrategyResponse]) -> float:
    """Return the guess-corrected accuracy of `responses`, discounted by response time."""
    return fmean(map(_score_fluency, responses))


def _score_fluency(response: StrategyResponse) -> float:
    seconds = HESITANT_SECONDS if response.seconds is None else response.seconds
    corrected_accuracy = (response.correct - response.guess_probability) / (
        1 - response.guess_probability
    )
    return corrected_accuracy / (1 + seconds / HESITANT_SECONDS)


def _create_detector() -> GuessDetector:
    return GuessDetector(0.0, MAX_NATS, threshold=THRESHOLD_NATS)


class FlagDetector:
    """Detects flags in a session that requires `word_count` words within `time_limit` seconds."""

    def __init__(self, word_count: int, time_limit: float) -> None:
        self._word_count, self._time_limit = word_count, time_limit
        self._responses: list[StrategyResponse] = []
        self._times: list[float] = []
        self._guessing = _create_detector()
        self._rapid_guessing = _create_detector()
        self._one_key = _create_detector()
        self._previous_key: int | None = None
        self._is_off_course = False

    @property
    def flags(self) -> tuple[Flag, ...]:
        """The flags that are currently set."""
        raised = {
            Flag.GUESSING: self._guessing.is_triggered or self._rapid_guessing.is_triggered,
            Flag.ONE_KEY: self._one_key.is_triggered,
            Flag.OFF_COURSE: self._is_off_course,
        }
        return tuple(flag for flag, is_raised in raised.items() if is_raised)

    def add_response(self, response: StrategyResponse, elapsed_seconds: float) -> None:
        """Update the flags with `response`, which occurred `elapsed_seconds` into the session."""
        if not response.skipped:
            self._update_guess_evidence(response)
        if response.key is not None:
            self._one_key.add_evidence(self._compute_key_evidence(response))
            self._previous_key = response.key
        if self._one_key.is_triggered:
            # Reset both guess detectors while `Flag.ONE_KEY` is set, so that errors caused by
            # repeating one key do not also set `Flag.GUESSING`.
            self._guessing, self._rapid_guessing = _create_detector(), _create_detector()
        self._responses.append(response)
        self._times.append(elapsed_seconds)
        if (
            len(self._responses) >= MIN_ANSWERS
            and elapsed_seconds >= MIN_ELAPSED_FRACTION * self._time_limit
        ):
            # Once `Flag.OFF_COURSE` is set, it clears only when the estimated time to pass falls to
            # 80% of the time limit. This hysteresis prevents it from oscillating.
            margin = 0.8 if self._is_off_course else 1.0
            self._is_off_course = self.estimate_seconds_to_pass() > margin * self._time_limit

    def estimate_seconds_to_pass(self) -> float:
        """Estimate the total session time, in seconds, at which the learner's summed fluency scores
        will reach `FLUENT_ANSWERS_PER_WORD` per word, at their median interval between answers.
        """
        count = len(self._responses)
        total_fluency = max(compute_fluency(self._responses), 0.0) * count
        mean_fluency = (total_fluency + PRIOR_FLUENCY * MIN_ANSWERS) / (count + MIN_ANSWERS)
        remaining_answers = (
            max(FLUENT_ANSWERS_PER_WORD * self._word_count - total_fluency, 0.0) / mean_fluency
        )
        gap = median(after - before for before, after in pairwise(self._times))
        response_seconds = median(answer.seconds or HESITANT_SECONDS for answer in self._responses)
        return self._times[-1] + remaining_answers * min(gap, MAX_GAP_RATIO * response_seconds)

    def _update_guess_evidence(self, response: StrategyResponse) -> None:
        """Add the evidence in `response` to `_guessing`, which uses only correctness, and to
        `_rapid_guessing`, which also uses the response time.
        """
        last = next(
            (previous for previous in reversed(self._responses) if previous.word == response.word),
            None,
        )
        known_fraction = 0.25 if last is None else 0.6 if last.correct else 0.4
        nats = -compute_log_likelihood_ratio(
            response.correct, response.choice_count, known_fraction
        )
        self._guessing.add_evidence(nats if response.choice_count else min(nats, 0.0))
        if response.seconds is not None:
            initial_seconds = [
                previous.seconds
                for previous in self._responses[:20]
                if previous.seconds is not None
            ]
            is_rapid = response.seconds < min(
                max(RAPID_TIME_FRACTION * median(initial_seconds or [0]), 1.0), 3.0
            )
            self._rapid_guessing.add_evidence(
                nats + (-0.6 if not is_rapid else 0.5 if response.correct else 1.2)
            )

    def _compute_key_evidence(self, response: StrategyResponse) -> float:
        """Return the evidence in `response`, in nats, that the learner always presses the same key.
        A repeated key is weaker evidence if the answer is correct.
        """
        if self._previous_key not in range(response.choice_count):
            return 0.0
        if response.key != self._previous_key:
            return -3.0
        return 0.3 if response.correct else log(response.choice_count) + 0.5
