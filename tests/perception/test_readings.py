import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perception import Reading, State, Status
from perception.ipc.protocol import read_messages, write_message
from perception.readings import Sample, summarize_samples


def create_samples(start, end, state=State.ON_SCREEN, engagement=1.0, confidence=1.0):
    times = range(round(start * 4), round(end * 4))
    return [Sample(time / 4, Status.FINE, state, engagement, confidence) for time in times]


def create_unknown_samples(start, end):
    return create_samples(start, end, State.UNKNOWN, None, 0.0)


def test_reading_averages_only_samples_within_its_span():
    samples = create_samples(0, 8) + create_samples(8, 20, State.ABSENT, 0.0)
    assert summarize_samples(samples, [(2, 10)]) == Reading(
        0.75, 1.0, State.ON_SCREEN, State.ABSENT
    )


def test_there_is_no_reading_below_half_coverage():
    samples = create_samples(0, 4) + create_unknown_samples(4, 10)
    assert summarize_samples(samples, [(0, 8)])[:2] == (1.0, 0.5)
    assert summarize_samples(samples, [(0, 10)]) == Reading(None, 0.4, State.UNKNOWN, State.UNKNOWN)


def test_gap_in_samples_gives_no_reading():
    assert summarize_samples(create_samples(0, 1), [(0, 10)]).engagement is None


@pytest.mark.parametrize("spans", [[], [(1, 1)]])
def test_empty_spans_give_no_reading(spans):
    assert summarize_samples(create_samples(0, 2), spans) == Reading(None, 0.0, State.UNKNOWN)


def test_samples_are_weighted_by_confidence():
    samples = create_samples(0, 1, engagement=0.9) + create_samples(
        1, 2, engagement=0.3, confidence=0.5
    )
    assert summarize_samples(samples, [(0, 2)]).engagement == pytest.approx(0.7)


def test_pause_is_excluded_from_mean_and_final_state():
    samples = (
        create_samples(0, 5, State.EYES_CLOSED, 0.0)
        + create_samples(5, 60, State.ABSENT, 0.0)
        + create_samples(60, 61)
    )
    reading = summarize_samples(samples, [(0.5, 5), (60, 60.5)])
    assert reading == Reading(0.1, 1.0, State.EYES_CLOSED, State.EYES_CLOSED)


def test_ending_is_independent_of_earlier_coverage():
    reading = summarize_samples(
        create_unknown_samples(0, 8) + create_samples(8, 10, State.LOOKING_AWAY, 0.1), [(0, 10)]
    )
    assert (reading.engagement, reading.ending) == (None, State.LOOKING_AWAY)
    assert (
        summarize_samples(create_samples(0, 8) + create_unknown_samples(8, 10), [(0, 10)]).ending
        is State.UNKNOWN
    )


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.none() | st.integers(0, 8), max_size=30), st.integers(0, 64))
def test_splitting_a_span_preserves_the_reading(eighths, cut):
    samples = [
        Sample(step / 4, Status.FINE, State.ON_SCREEN, score and score / 8, 1.0)
        for step, score in enumerate(eighths)
    ]
    assert summarize_samples(samples, [(0, cut / 8), (cut / 8, 8)]) == summarize_samples(
        samples, [(0, 8)]
    )


def test_truncated_message_is_dropped():
    pipe = io.BytesIO()
    write_message(pipe, {"kind": "picture"}, b"\n\x00\n")
    encoded = pipe.getvalue()
    for length in range(len(encoded)):
        received = list(read_messages(io.BytesIO(encoded + encoded[:length])))
        assert received == [({"kind": "picture", "size": 3}, b"\n\x00\n")]
