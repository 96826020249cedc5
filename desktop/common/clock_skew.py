"""Bounds on plausible timestamps. A time outside them was written by an incorrect clock."""

from datetime import UTC, datetime, timedelta

# `MAX_CLOCK_SKEW` is one day, because an incorrect time zone setting can offset another machine's
# clock by about 24 hours.
MAX_CLOCK_SKEW = timedelta(days=1)
# A system time before `MIN_PLAUSIBLE_TIME` (2026-01-01) indicates that the system clock was reset,
# so it is not used to reject stored timestamps.
MIN_PLAUSIBLE_TIME = datetime(2026, 1, 1, tzinfo=UTC)
_MAX_TIME = datetime(9999, 1, 1, tzinfo=UTC)


def get_max_plausible_time(now: datetime) -> datetime:
    """Return `now + MAX_CLOCK_SKEW`, or a date in the year 9999 if `now` is before
    `MIN_PLAUSIBLE_TIME`.
    """
    return now + MAX_CLOCK_SKEW if now >= MIN_PLAUSIBLE_TIME else _MAX_TIME
