"""Chronological ordering of a learner's events when sessions were resumed out of order."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from desktop.export.query import RecordKey
from desktop.storage.store import Store

# `_SEGMENT_STARTS_QUERY` selects a session's first event and all its "resume" events. The first
# event is always selected, because a session interrupted before any event logs no "resume".
_SEGMENT_STARTS_QUERY = """SELECT sequence, time, json_extract(detail, '$.latest_number')
    FROM events WHERE sitting = :id AND (kind = 'resume'
        OR sequence = (SELECT min(sequence) FROM events WHERE sitting = :id))
    ORDER BY sequence"""


@dataclass(frozen=True)
class Segment:
    """The events of session `key` with sequence numbers in the range [`start`, `stop`)."""

    key: RecordKey
    start: int
    stop: float
    time: str
    session_started: str
    # `latest_number` is the learner's highest session number when the segment began, or None if it
    # was not logged.
    latest_number: int | None


def order_segments(store: Store, keys: list[RecordKey]) -> Iterator[Segment]:
    """Yield the uninterrupted segments of one learner's sessions `keys` in chronological order.

    `keys` must be ordered by session start. A resumed segment is ordered after every session that
    began before the resumption, which is determined by `Segment.latest_number` if it is available,
    and by timestamps otherwise.
    """
    sql = "SELECT number, started FROM sittings WHERE id = ?"
    sessions = [
        (key, number, started)
        for key in keys
        for number, started in store.fetch_rows(sql, (key.id,))
    ]
    # Each machine numbers sessions from 1, so duplicate numbers cannot be used for ordering.
    has_unique_numbers = len({number for _, number, _ in sessions}) == len(sessions)
    queues: list[deque[Segment]] = []
    previous_started = ""

    def is_before(segment: Segment, number: int, started: str) -> bool:
        if has_unique_numbers and segment.latest_number is not None:
            return segment.latest_number < number
        # If `started < previous_started`, the system clock was set back and timestamps are not
        # comparable, so `segment` is assumed to be earlier.
        return segment.time <= started or started < previous_started

    for key, number, started in sessions:
        while ready_queues := [
            queue for queue in queues if queue and is_before(queue[0], number, started)
        ]:
            yield _pop_earliest(ready_queues)
        queues = [*filter(None, queues), _split_session(store, key, started)]
        previous_started = started
    while ready_queues := list(filter(None, queues)):
        yield _pop_earliest(ready_queues)


def _split_session(store: Store, key: RecordKey, started: str) -> deque[Segment]:
    rows = store.fetch_rows(_SEGMENT_STARTS_QUERY, {"id": key.id})
    stops = [*(sequence for sequence, *_ in rows[1:]), inf]
    return deque(
        Segment(key, start, stop, time, started, latest_number)
        for (start, time, latest_number), stop in zip(rows, stops, strict=False)
    )


def _pop_earliest(queues: list[deque[Segment]]) -> Segment:
    """Remove and return the earliest `Segment` at the head of any of `queues`. `queues` has one
    queue per session, ordered by session start.
    """
    queue = min(queues, key=lambda queue: queue[0].time)
    earliest, latest = queue[0], queues[-1][0]
    # A segment with `latest_number` set was resumed after the session of `latest` began, so a
    # timestamp before `latest.session_started` indicates an incorrect system clock.
    is_misdated = earliest.latest_number is not None and earliest.time < latest.session_started
    return (queues[-1] if is_misdated and latest.start == 1 else queue).popleft()
