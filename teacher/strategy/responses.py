"""The fields of an answer that strategy tracking uses."""

from dataclasses import dataclass
from math import log

MIN_RESPONSE_SECONDS = 0.15


@dataclass(frozen=True, slots=True)
class StrategyResponse:
    """One answer to a question. `choice_count` is 0 for a typed answer, `key` is the index of the
    selected option, and `skipped` is true if the learner selected "I don't know".
    """

    step: int
    word: int
    correct: bool
    seconds: float | None
    choice_count: int = 0
    key: int | None = None
    skipped: bool = False

    @property
    def guess_probability(self) -> float:
        """The probability of a correct guess; 0 for a typed answer."""
        return 1 / self.choice_count if self.choice_count else 0.0

    @property
    def log_seconds(self) -> float | None:
        """The logarithm of `max(seconds, MIN_RESPONSE_SECONDS)`, or None if `seconds` is None."""
        return None if self.seconds is None else log(max(self.seconds, MIN_RESPONSE_SECONDS))
