"""Creates and commits a session's events, with their timing and attention readings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any, Protocol

from desktop.common.clock import Clock, Span, Stopwatch
from desktop.session.state import SessionState
from desktop.storage.repositories.events import AttentionReading, BeliefSnapshot, Event, save_event
from desktop.storage.store import Store, format_timestamp
from perception import Reading


class ReadingSource(Protocol):
    """The subset of `perception.Camera` that a session uses."""

    def get_reading(self, *spans: Span) -> Reading: ...

    def note_input(self, typing: bool = False) -> None: ...


class Recorder:
    """Assigns sequence numbers and times to events, and writes them to the store."""

    def __init__(self, store: Store, clock: Clock, state: SessionState) -> None:
        self._store, self._clock, self._session = store, clock, state.session
        self._zone = clock.get_time_zone()
        self.camera: ReadingSource | None = None
        # `last_reading` is the attention reading stored by the latest `commit_event` call.
        self.last_reading: AttentionReading | None = None
        self._last_reading_sequence = 0
        last_event, last_action = state.last_event, state.last_action
        self._sequence = last_event.sequence if last_event else 0
        # The monotonic clock resets on restart, so a resumed session's `onset` is computed from the
        # wall clock. It is never earlier than the end of `last_event`.
        if last_event:
            elapsed_seconds = self._get_seconds_since(last_event.time)
            onset = last_event.onset + max(elapsed_seconds, last_event.seconds)
        else:
            onset = max(self._get_seconds_since(state.session.started), 0.0)
        gap_seconds = 0.0
        if last_action:
            gap_seconds = max(self._get_seconds_since(last_action.time) - last_action.seconds, 0.0)
        self.stopwatch = Stopwatch(clock, onset, gap_seconds)
        self._step_start = self._get_time_and_onset()

    def start_step(self) -> None:
        """Start timing a step. Call this when its first screen is painted."""
        self._step_start = self._get_time_and_onset()
        self.stopwatch.start()

    def create_event(self, kind: str, **fields: Any) -> Event:
        """Return an uncommitted event of `kind` with `fields`, for the current step."""
        time, onset = self._step_start
        return self.update_timing(
            Event(self._sequence + 1, kind, time, self._zone, onset, **fields)
        )

    def update_timing(self, event: Event) -> Event:
        """Return a copy of `event` with `seconds` and `gap_seconds` read from the stopwatch."""
        seconds = round(self.stopwatch.get_elapsed_seconds(), 3)
        return replace(event, seconds=seconds, gap_seconds=round(self.stopwatch.gap_seconds, 3))

    def commit_event(self, event: Event, belief: BeliefSnapshot | None = None) -> None:
        """Store `event` with `belief` and the camera reading for the step."""
        attention_reading = (
            self.last_reading if event.sequence == self._last_reading_sequence else None
        )
        if self.camera:
            reading = self.camera.get_reading(*self.stopwatch.get_spans())
            engagement = None if reading.engagement is None else round(reading.engagement, 4)
            coverage = round(reading.coverage, 3)
            attention_reading = AttentionReading(
                engagement, coverage, reading.state.value, reading.ending.value
            )
        self._save_event(event, attention_reading, belief)
        self.last_reading, self._last_reading_sequence = attention_reading, event.sequence

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        """Commit the enclosed writes atomically. On an error, restore the sequence number."""
        sequence = self._sequence
        try:
            with self._store.open_transaction():
                yield
        except BaseException:
            self._sequence = sequence
            raise

    def commit_annotation(self, kind: str, **fields: Any) -> Event:
        """Commit and return an event of `kind` with `fields` that occurred between steps."""
        time, onset = self._get_time_and_onset()
        event = Event(self._sequence + 1, kind, time, self._zone, onset, **fields)
        self._save_event(event, None, None)
        return event

    def record_input(self, typing: bool = False) -> None:
        """Report user input to the camera, if any. `typing` is true for text entry."""
        if self.camera:
            self.camera.note_input(typing)

    def _save_event(
        self, event: Event, reading: AttentionReading | None, belief: BeliefSnapshot | None
    ) -> None:
        save_event(self._store, self._session, self._clock.now().date(), event, reading, belief)
        self._sequence = max(self._sequence, event.sequence)

    def _get_time_and_onset(self) -> tuple[str, float]:
        return format_timestamp(self._clock.now()), round(self.stopwatch.get_onset(), 3)

    def _get_seconds_since(self, time: str) -> float:
        return (self._clock.now() - datetime.fromisoformat(time)).total_seconds()
