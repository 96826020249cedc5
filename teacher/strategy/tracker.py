"""Detects changes in a learner's strategy by comparing successive windows of answers.

A `Shift` is reported when the response distribution of a short recent window diverges from that of
the preceding answers. A `Plateau` is reported when two consecutive windows of `PLATEAU_WINDOW_SIZE`
answers have a low divergence and similar accuracy.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from teacher.strategy.responses import StrategyResponse
from teacher.strategy.table import Change, Observation, ResponseOutcome, StrategyTable, WordState

RECENT_WINDOW_SIZES = (5, 7, 9, 10)
MIN_REFERENCE_SIZE = 8
MAX_REFERENCE_SIZE = 40
SHIFT_NATS = 6.9
PLATEAU_WINDOW_SIZE = 15
PLATEAU_NATS = 1.5
MAX_PLATEAU_ACCURACY_CHANGE = 0.1


@dataclass(frozen=True)
class Shift:
    """A change of strategy, starting at step `since`. `divergence` is in nats per answer."""

    since: int
    divergence: float
    what: Change

    def to_dict(self) -> dict[str, Any]:
        """Return `since`, `divergence` and `what` as a JSON-compatible dictionary."""
        return {"since": self.since, "divergence": self.divergence, "what": self.what}


@dataclass(frozen=True)
class Plateau:
    """A period of constant `accuracy`, starting at step `since`. `divergence` is in nats per
    answer.
    """

    since: int
    divergence: float
    accuracy: float

    def to_dict(self) -> dict[str, Any]:
        """Return `since`, `divergence` and `accuracy` as a JSON-compatible dictionary."""
        return {"since": self.since, "divergence": self.divergence, "accuracy": self.accuracy}


class StrategyTracker:
    """Detects shifts and plateaus online in one session."""

    def __init__(self) -> None:
        # `_entries` holds a (step, observation) pair for each recent answer since the last detected
        # strategy shift.
        self._entries: deque[tuple[int, Observation]] = deque(
            maxlen=MAX_REFERENCE_SIZE + RECENT_WINDOW_SIZES[-1]
        )
        self._word_states: dict[int, WordState] = {}
        self._previous_key: int | None = None
        self._on_plateau = False

    def add_response(self, response: StrategyResponse) -> Shift | Plateau | None:
        """Add `response`, and return a newly detected shift or plateau, or None."""
        self._entries.append((response.step, self._create_observation(response)))
        steps, entries = zip(*self._entries, strict=True)
        return self._detect_shift(steps, entries) or self._detect_plateau(steps, entries)

    def _create_observation(self, response: StrategyResponse) -> Observation:
        outcome = (
            ResponseOutcome.CORRECT
            if response.correct
            else ResponseOutcome.SKIPPED
            if response.skipped
            else ResponseOutcome.INCORRECT
        )
        could_repeat = response.key is not None and self._previous_key in range(
            response.choice_count
        )
        entry = Observation(
            self._word_states.get(response.word, WordState.NEW),
            outcome,
            not response.choice_count,
            response.log_seconds,
            could_repeat and response.key == self._previous_key,
            response.guess_probability * could_repeat,
        )
        self._word_states[response.word] = WordState.KNOWN if response.correct else WordState.MISSED
        self._previous_key = self._previous_key if response.key is None else response.key
        return entry

    def _detect_shift(
        self, steps: tuple[int, ...], entries: tuple[Observation, ...]
    ) -> Shift | None:
        if all(
            sum(components.values()) < SHIFT_NATS
            for components in _compute_split_divergences(entries, RECENT_WINDOW_SIZES).values()
        ):
            return None
        splits = _compute_split_divergences(entries, range(1, RECENT_WINDOW_SIZES[-1] + 1))
        length, components = max(splits.items(), key=lambda split: sum(split[1].values()))
        # The shift began approximately `length` answers ago. Keep only the later half of those
        # answers, so that later comparisons exclude answers from before the shift.
        while len(self._entries) > (length + 1) // 2:
            self._entries.popleft()
        self._on_plateau = False
        divergence = round(sum(components.values()) / length, 3)
        return Shift(steps[-length], divergence, max(components, key=components.__getitem__))

    def _detect_plateau(
        self, steps: tuple[int, ...], entries: tuple[Observation, ...]
    ) -> Plateau | None:
        if self._on_plateau or len(entries) < 2 * PLATEAU_WINDOW_SIZE:
            return None
        earlier = entries[-2 * PLATEAU_WINDOW_SIZE : -PLATEAU_WINDOW_SIZE]
        later = entries[-PLATEAU_WINDOW_SIZE:]
        nats = sum(StrategyTable(earlier).compute_divergence(later).values())
        # Compare overall accuracy as well as divergence. The divergence is conditional on word
        # state, so it can stay low while more words become known and accuracy rises.
        earlier_accuracy, later_accuracy = (
            fmean(entry.outcome == ResponseOutcome.CORRECT for entry in half)
            for half in (earlier, later)
        )
        if (
            nats > PLATEAU_NATS
            or abs(later_accuracy - earlier_accuracy) > MAX_PLATEAU_ACCURACY_CHANGE
        ):
            return None
        self._on_plateau = True
        start_step = steps[-2 * PLATEAU_WINDOW_SIZE]
        return Plateau(
            start_step,
            round(nats / PLATEAU_WINDOW_SIZE, 3),
            round((earlier_accuracy + later_accuracy) / 2, 3),
        )


def _compute_split_divergences(
    entries: Sequence[Observation], lengths: Iterable[int]
) -> dict[int, dict[Change, float]]:
    """Map each n in `lengths` to the divergence of the last n `entries` from the earlier ones. Omit
    any n that leaves fewer than `MIN_REFERENCE_SIZE` earlier entries.
    """
    return {
        length: StrategyTable(entries[:-length]).compute_divergence(entries[-length:])
        for length in lengths
        if len(entries) - length >= MIN_REFERENCE_SIZE
    }
