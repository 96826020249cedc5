"""Guess probabilities, and sequential tests of whether a learner is guessing.

Each answer contributes the log-likelihood ratio of a learner who knows some fraction of the words
to one who guesses. A single answer is weak evidence, so the ratios are accumulated, as in a CUSUM
test.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from math import exp, inf, lgamma, log, sqrt

TYPED_GUESS_PROBABILITY = 0.02
"""The probability that a guessed typed answer is correct."""
DECISIVE_LOG_ODDS = log(1000)
"""`DECISIVE_LOG_ODDS` is the log-likelihood ratio against guessing (1000 to 1) that
`find_above_chance` requires."""
ACCURACY_WHEN_KNOWN = 0.85
MIN_Z_SCORE = 1.5

type ScoredAnswer = tuple[bool, int]
"""Whether an answer was correct, and its number of choices (0 for a typed answer)."""


class GuessDetector:
    """Page's cumulative sum (CUSUM) of log-likelihood ratios, clamped to [`minimum`, `maximum`].

    Clamping limits how long earlier answers can outweigh a change of behaviour. `is_triggered`
    becomes true when `log_odds` reaches `threshold`, and stays true until it falls to `minimum`.
    """

    def __init__(self, minimum: float, maximum: float, threshold: float = inf) -> None:
        self._minimum, self._maximum, self._threshold = minimum, maximum, threshold
        self.log_odds, self.is_triggered = 0.0, False

    def add_evidence(self, log_likelihood_ratio: float) -> float:
        """Add one answer's `log_likelihood_ratio`, in nats, and return the new `log_odds`."""
        total = min(max(self.log_odds + log_likelihood_ratio, self._minimum), self._maximum)
        self.is_triggered = total > self._minimum if self.is_triggered else total >= self._threshold
        self.log_odds = total
        return total


def get_guess_probability(choice_count: int) -> float:
    """Return the probability of a correct guess among `choice_count` options (0 means typed)."""
    return 1 / choice_count if choice_count else TYPED_GUESS_PROBABILITY


def compute_log_likelihood_ratio(
    is_correct: bool, choice_count: int, known_fraction: float
) -> float:
    """Return the log-likelihood ratio of one answer among `choice_count` options, for a learner who
    knows `known_fraction` of the words versus one who only guesses.
    """
    return log(
        1 - known_fraction + is_correct * known_fraction / get_guess_probability(choice_count)
    )


def compute_guess_pass_probability(
    word_count: int, required_count: int, choice_count: int
) -> float:
    """Return the probability that at least `required_count` of `word_count` guesses are correct."""
    log_correct = log(get_guess_probability(choice_count))
    log_incorrect = log(1 - get_guess_probability(choice_count))
    return sum(
        exp(
            lgamma(word_count + 1)
            - lgamma(correct_count + 1)
            - lgamma(word_count - correct_count + 1)
            + correct_count * log_correct
            + (word_count - correct_count) * log_incorrect
        )
        for correct_count in range(required_count, word_count + 1)
    )


def find_above_chance(answers: Sequence[ScoredAnswer]) -> list[bool]:
    """Return, for each of `answers`, whether it is in a contiguous sequence whose log-likelihood
    ratio against guessing is at least `DECISIVE_LOG_ODDS`.
    """
    ratios = [_compute_answer_evidence(*answer) for answer in answers]
    before, after = _accumulate_evidence(ratios), _accumulate_evidence(reversed(ratios))
    return [
        before[index] + ratio + after[len(ratios) - 1 - index] >= DECISIVE_LOG_ODDS
        for index, ratio in enumerate(ratios)
    ]


def is_total_above_chance(answers: Sequence[ScoredAnswer]) -> bool:
    """Return whether the number of correct `answers` exceeds its expectation under guessing by more
    than `MIN_Z_SCORE` standard deviations.
    """
    probabilities = [get_guess_probability(choice_count) for _, choice_count in answers]
    surplus = sum(is_correct for is_correct, _ in answers) - sum(probabilities)
    variance = sum(probability * (1 - probability) for probability in probabilities)
    return surplus > MIN_Z_SCORE * sqrt(variance)


@cache
def _compute_answer_evidence(is_correct: bool, choice_count: int) -> float:
    if choice_count == 1:
        return 0.0
    known_fraction = 1 - (1 - ACCURACY_WHEN_KNOWN) / (1 - get_guess_probability(choice_count))
    return compute_log_likelihood_ratio(is_correct, choice_count, known_fraction)


def _accumulate_evidence(ratios: Iterable[float]) -> list[float]:
    """Return the clamped cumulative sum before each of `ratios`, and after the last."""
    return [0.0, *map(GuessDetector(0.0, DECISIVE_LOG_ODDS).add_evidence, ratios)]
