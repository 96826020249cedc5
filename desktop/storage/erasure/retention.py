"""The `keep_readings_days` retention rule, shared by expiry, exports and bundles."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from desktop.common.clock_skew import MIN_PLAUSIBLE_TIME, get_max_plausible_time
from desktop.config import load_machine_config
from desktop.storage.store import format_timestamp

# Retention periods are capped at `_MAX_DAYS`, so that `datetime` arithmetic cannot overflow.
_MAX_DAYS = 36_500


@dataclass(frozen=True)
class Retention:
    """A retention period of `days` (None for unlimited) for camera readings, evaluated at `now`.

    Readings are retained only if their session started within `days` before or after `now`, so a
    future timestamp cannot extend retention. If `now` is before `MIN_PLAUSIBLE_TIME`, the system
    clock is wrong, and plausibly dated readings do not expire.
    """

    days: int | None
    now: datetime

    def build_expired_condition(self) -> str:
        """Return an SQL condition that is true for a row of `sittings` whose readings have expired.

        The session's beliefs and estimates expire with its readings. The condition is false for a
        session that has no readings.
        """
        if self.days is None:
            return "0"
        has_readings = "EXISTS (SELECT 1 FROM readings AS r WHERE r.sitting = sittings.id)"
        if not self.days:
            return has_readings
        span = timedelta(min(self.days, _MAX_DAYS))
        earliest_start = format_timestamp(max(self.now - span, MIN_PLAUSIBLE_TIME))
        latest_start = format_timestamp(max(self.now + span, get_max_plausible_time(self.now)))
        is_retained = (
            f"sittings.started > '{earliest_start}' AND sittings.started <= '{latest_start}'"
        )
        return f"(NOT ({is_retained}) AND {has_readings})"


def load_retention() -> Retention:
    """Return the retention period from this machine's lab.toml, evaluated at the current time."""
    return Retention(load_machine_config().keep_readings_days, datetime.now().astimezone())
