"""Sample and reading types, and the aggregation of samples over time spans."""

from collections import defaultdict
from collections.abc import MutableSequence, Sequence
from enum import StrEnum
from typing import NamedTuple

Span = tuple[float, float]

MIN_COVERAGE = 0.5
# A sample is valid until the next sample, but for at most `MAX_SAMPLE_SECONDS`, so that gaps
# between samples reduce `Reading.coverage`.
MAX_SAMPLE_SECONDS = 0.5
ENDING_SECONDS = 2.0
# A new sample may overwrite the samples of at most the preceding `MAX_CORRECTION_SECONDS`.
MAX_CORRECTION_SECONDS = 0.7


class State(StrEnum):
    """The learner's visible attention state."""

    ON_SCREEN = "on_screen"
    LOOKING_AWAY = "looking_away"
    EYES_CLOSED = "eyes_closed"
    ABSENT = "absent"
    UNKNOWN = "unknown"


class Status(StrEnum):
    """The condition of the camera and its image, independent of the learner's attention."""

    OFF = "off"
    STARTING = "starting"
    AWAITING_PERMISSION = "awaiting_permission"
    FINE = "fine"
    TOO_DARK = "too_dark"
    BACKLIT = "backlit"
    FROZEN = "frozen"
    NO_FACE = "no_face"
    UNAVAILABLE = "unavailable"
    BAD_MODEL = "bad_model"


class Sample(NamedTuple):
    """The classification of one frame. `confidence` is its weight in a reading.

    Closed eyes are distinguishable from a blink only after a delay, so a sample also replaces the
    samples of the preceding `backdate_seconds`.
    """

    time: float
    status: Status
    state: State = State.UNKNOWN
    engagement: float | None = None
    confidence: float = 0.0
    backdate_seconds: float = 0.0

    @classmethod
    def from_fields(cls, time: float, status: str, state: str, *numbers: float) -> Sample:
        """Create a sample from its positional JSON fields."""
        return cls(time, Status(status), State(state), *numbers)


class Reading(NamedTuple):
    """A summary of the samples in one or more time spans.

    `engagement` is the weighted mean, `coverage` is the fraction of the time with a measurement,
    and `state` is the state with the longest total duration. `ending` is that state for the last
    `ENDING_SECONDS`, or `UNKNOWN` if their coverage is below `MIN_COVERAGE`.
    """

    engagement: float | None
    coverage: float
    state: State
    ending: State = State.UNKNOWN


def append_sample(samples: MutableSequence[Sample], sample: Sample) -> None:
    """Append `sample`, and overwrite the `samples` within its `backdate_seconds`."""
    for index in reversed(range(len(samples))):
        if sample.time - samples[index].time > sample.backdate_seconds:
            break
        samples[index] = sample._replace(time=samples[index].time)
    samples.append(sample)


def summarize_samples(samples: Sequence[Sample], spans: Sequence[Span]) -> Reading:
    """Aggregate `samples` over disjoint `spans`. Both must be sorted by time."""
    ending = _average_samples(samples, _get_final_spans(spans, ENDING_SECONDS)).state
    return _average_samples(samples, spans)._replace(ending=ending)


def _get_final_spans(spans: Sequence[Span], seconds: float) -> list[Span]:
    final_spans = []
    for start, end in reversed(spans):
        if seconds > 0:
            final_spans.append((max(start, end - seconds), end))
        seconds -= end - start
    return final_spans


def _average_samples(samples: Sequence[Sample], spans: Sequence[Span]) -> Reading:
    seconds_by_state: dict[State, float] = defaultdict(float)
    weighted_sum = total_weight = 0.0
    for start, end in spans:
        sample_end = end
        for sample in reversed(samples):
            if sample.time + MAX_SAMPLE_SECONDS <= start:
                break
            seconds = min(sample_end, sample.time + MAX_SAMPLE_SECONDS) - max(start, sample.time)
            sample_end = min(sample_end, sample.time)
            if seconds > 0 and sample.engagement is not None:
                seconds_by_state[sample.state] += seconds
                total_weight += seconds * sample.confidence
                weighted_sum += seconds * sample.confidence * sample.engagement
    if not total_weight:
        return Reading(None, 0.0, State.UNKNOWN)
    coverage = min(1.0, sum(seconds_by_state.values()) / sum(end - start for start, end in spans))
    if coverage < MIN_COVERAGE:
        return Reading(None, coverage, State.UNKNOWN)
    return Reading(
        weighted_sum / total_weight,
        coverage,
        max(seconds_by_state, key=seconds_by_state.__getitem__),
    )
