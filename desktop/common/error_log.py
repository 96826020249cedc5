"""A local log of unexpected errors, without personal data.

An exception message can contain a name or an answer, and a path can contain the account name, so
only exception types, modules, line numbers and function names are written.
"""

import logging
import platform
import traceback
from collections.abc import Iterator
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path

LOG_NAME = "keenly.log"
_MAX_LOG_BYTES = 200_000


def log_error(error: BaseException, directory: Path) -> Path | None:
    """Append `error` to the log in `directory`. Return its path, or None if it is unwritable."""
    path = directory / LOG_NAME
    try:
        handler = RotatingFileHandler(path, "a", _MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d"))
    environment = (
        f"Keenly {version('keenly')}, Python {platform.python_version()}, {platform.system()}"
    )
    handler.handle(
        logging.makeLogRecord({"msg": "\n".join([environment, *_format_traceback(error), ""])})
    )
    handler.close()
    return path


def _format_traceback(error: BaseException) -> Iterator[str]:
    yield type(error).__qualname__
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
    if error.__cause__:
        yield "caused by"
        yield from _format_traceback(error.__cause__)
