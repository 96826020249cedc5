"""Clocks, and the stopwatch that times each screen, excluding pauses and system sleep."""

import math
import sys
import time
from datetime import UTC, datetime, timedelta
from typing import Protocol

Span = tuple[float, float]


class Clock(Protocol):
    """A source of monotonic and wall-clock time."""

    # An interval longer than `max_tick_seconds` between calls to `Stopwatch.record_tick` is counted
    # as system sleep.
    max_tick_seconds: float

    def get_monotonic_time(self) -> float:
        """Return monotonic seconds, which may exclude system sleep."""
        ...

    def get_boot_time(self) -> float:
        """Return monotonic seconds, including system sleep."""

    def now(self) -> datetime:
        """Return the local wall-clock time, with its UTC offset."""

    def get_time_zone(self) -> str:
        """Return the name of the local time zone."""
        ...


class SystemClock:
    """The operating system's implementation of `Clock`."""

    max_tick_seconds = 5.0

    def get_monotonic_time(self) -> float:
        # Use `time.perf_counter`, which has the highest available resolution, to measure response
        # times.
        return time.perf_counter()

    def get_boot_time(self) -> float:
        if sys.platform == "linux":
            return time.clock_gettime(time.CLOCK_BOOTTIME)
        elif sys.platform == "darwin":  # noqa: RET505 - mypy follows the platform through else
            return time.clock_gettime(time.CLOCK_MONOTONIC)
        else:
            return self.get_monotonic_time()

    def now(self) -> datetime:
        return datetime.now(UTC).astimezone()

    def get_time_zone(self) -> str:
        from zoneinfo import ZoneInfoNotFoundError

        from tzlocal import get_localzone_name

        try:
            return get_localzone_name() or str(self.now().tzname())
        except ZoneInfoNotFoundError:
            return str(self.now().tzname())


class SimulatedClock:
    """A manually advanced `Clock`. Assigning `start` changes only the wall-clock time."""

    max_tick_seconds = math.inf

    def __init__(self, start: datetime | None = None) -> None:
        self.start = start or datetime.now(UTC)
        self._elapsed = self._slept = 0.0

    def advance(self, seconds: float) -> None:
        """Advance the monotonic, boot and wall-clock times by `seconds`."""
        self._elapsed += seconds

    def simulate_sleep(self, seconds: float) -> None:
        """Simulate system sleep: advance the boot and wall-clock times by `seconds`, and leave the
        monotonic time unchanged.
        """
        self._slept += seconds

    def get_monotonic_time(self) -> float:
        return self._elapsed

    def get_boot_time(self) -> float:
        return self._elapsed + self._slept

    def now(self) -> datetime:
        return self.start + timedelta(seconds=self.get_boot_time())

    def get_time_zone(self) -> str:
        return str(self.start.tzinfo)


class Stopwatch:
    """Measures the active time of the current step, and accumulates pauses and system sleep in
    `gap_seconds`.

    On Linux and macOS, sleep is detected when `Clock.get_boot_time` advances more than
    `Clock.get_monotonic_time`. On Windows, it is detected when `record_tick` is not called for more
    than `Clock.max_tick_seconds`. The wall clock is not used.
    """

    # Boot time and monotonic time are read sequentially, so a difference between their increments
    # counts as system sleep only if it exceeds `_MIN_SLEEP_SECONDS` (2 seconds).
    _MIN_SLEEP_SECONDS = 2.0

    def __init__(self, clock: Clock, onset: float = 0.0, gap: float = 0.0) -> None:
        self._clock = clock
        self._spans: list[Span] = []
        self._is_running = self._is_paused = self._is_ticking = False
        self._last_monotonic, self._last_boot_time = (
            clock.get_monotonic_time(),
            clock.get_boot_time(),
        )
        self._origin = self._last_monotonic - onset
        self.gap_seconds = gap

    def get_onset(self) -> float:
        """Return the seconds since the session began, including pauses and system sleep."""
        self._update_spans()
        return self._last_monotonic - self._origin

    def get_spans(self) -> list[Span]:
        """Return the current step's active (start, end) spans, in monotonic seconds."""
        self._update_spans()
        return list(self._spans)

    def get_elapsed_seconds(self) -> float:
        """Return the total duration of the current step's active spans."""
        return sum(end - start for start, end in self.get_spans())

    def start(self) -> None:
        """Start timing the current step."""
        self._update_spans()
        self._is_running = True

    def reset(self) -> None:
        """Stop timing, clear the recorded spans, and set `gap_seconds` to 0."""
        self._update_spans()
        self._spans, self._is_running, self.gap_seconds = [], False, 0.0

    def set_paused(self, is_paused: bool) -> None:
        """Pause or resume timing. While `is_paused` is true, elapsed time is added to
        `gap_seconds`.
        """
        self._update_spans()
        self._is_paused = is_paused

    def record_tick(self) -> None:
        """Record a heartbeat. An interval above `max_tick_seconds` counts as sleep."""
        self._update_spans()
        self._is_ticking = True

    def _update_spans(self) -> None:
        now, boot_time = self._clock.get_monotonic_time(), self._clock.get_boot_time()
        elapsed = now - self._last_monotonic
        sleep_seconds = boot_time - self._last_boot_time - elapsed
        if sleep_seconds > self._MIN_SLEEP_SECONDS:
            self.gap_seconds += sleep_seconds
            self._origin -= sleep_seconds
        if self._is_paused or (self._is_ticking and elapsed > self._clock.max_tick_seconds):
            self.gap_seconds += elapsed
        elif self._is_running:
            is_contiguous = self._spans and self._spans[-1][1] == self._last_monotonic
            self._spans.append(
                (self._spans.pop()[0] if is_contiguous else self._last_monotonic, now)
            )
        self._last_monotonic, self._last_boot_time = now, boot_time
