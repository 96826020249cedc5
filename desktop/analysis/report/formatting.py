"""Number formatting for the report."""

from desktop.analysis.intervals import ALPHA

_DURATION_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))


def format_clock(seconds: float, plus: str = "") -> str:
    """Format `seconds` as m:ss. `plus` is the prefix of a non-negative value."""
    minutes, remainder = divmod(abs(rounded := round(seconds)), 60)
    return f"{'−' if rounded < 0 else plus}{minutes}:{remainder:02}"


def format_duration(days: float) -> str:
    """Format `days` in the largest unit in which the value is at least 1."""
    seconds = days * 86_400
    for unit, unit_seconds in _DURATION_UNITS:
        if seconds >= unit_seconds:
            return f"{seconds / unit_seconds:.1f} {unit}"
    return f"{seconds:.0f} seconds"


def format_points(proportion: float) -> str:
    """Format `proportion` as signed percentage points."""
    return f"{proportion * 100:+z.1f}".replace("-", "−")


def format_p_value(p_value: float) -> str:
    """Format `p_value` with three decimals, or as an upper bound if it is below 0.001 or would be
    rounded up to the significance level `ALPHA`.
    """
    if p_value < 0.001:
        return "p < 0.001"
    return f"p < {ALPHA}" if p_value < ALPHA <= round(p_value, 3) else f"p = {p_value:.3f}"


def format_range(first: float, last: float) -> str:
    """Format the range from `first` to `last`, or a single number if they are equal."""
    return f"{first:g}" if first == last else f"{first:g}–{last:g}"
