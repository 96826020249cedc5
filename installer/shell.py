"""Subprocess and error helpers for the set-up and build commands."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


class SetupError(Exception):
    """A failure whose message tells the user what to do."""


def print_status(message: str) -> None:
    """Print `message` to standard error, so that a command's own output can be piped."""
    print(message, file=sys.stderr, flush=True)


def run_command(*command: str | Path, error_message: str = "", **options: Any) -> None:
    """Run `command` in the checkout. Raise `SetupError` with `error_message` if it fails."""
    arguments = [str(argument) for argument in command]
    options.setdefault("cwd", ROOT)
    options.setdefault("stdout", sys.stderr)
    if return_code := subprocess.call(arguments, **options):
        raise SetupError(
            error_message or f"This failed with code {return_code}: {' '.join(arguments)}"
        )


def get_exit_status(main: Callable[[], int]) -> int:
    """Return `main`'s exit status, printing a `SetupError` or `OSError` as one message."""
    try:
        return main()
    except (SetupError, OSError) as error:
        print_status(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
