"""The result type of the `keenly doctor` checks, which are all read-only."""

from typing import Literal, NamedTuple


class CheckResult(NamedTuple):
    """The result of one `keenly doctor` check. `severity` is "ok", "note" for a non-blocking
    warning, or "fault" for a blocking error. `hint` suggests a fix.
    """

    subject: str
    severity: Literal["ok", "note", "fault"]
    text: str
    hint: str = ""
