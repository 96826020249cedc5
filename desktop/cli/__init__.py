"""The `keenly` command."""

import io
import sys
from pathlib import Path

from keenly_common.errors import UserError


def main() -> None:
    """Run the command in `sys.argv`. On failure, exit with status 1 after printing a `UserError` or
    `OSError`, or after writing any other exception to the error log.
    """
    # Force UTF-8, because the default encoding of a Windows pipe cannot represent all Unicode text.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _dispatch_command()
    except (UserError, OSError) as error:
        print(f"keenly: {_describe_error(error)}", file=sys.stderr)
        sys.exit(1)
    except Exception as error:
        log_path = _log_unexpected_error(error)
        if log_path is None:
            raise
        print(
            f"keenly: something went wrong ({error!r}). The details are in {log_path}.",
            file=sys.stderr,
        )
        sys.exit(1)


def _dispatch_command() -> None:
    """Run the command in `sys.argv`. If the arguments only open the main window, Typer and the
    subcommands are not imported, which reduces start-up time.
    """
    arguments = sys.argv[1:]
    if not arguments:
        from desktop.cli.launch import launch_app

        sys.exit(launch_app())
    if arguments[0].startswith("--") and "--help" not in arguments:
        from desktop.cli.window_options import open_window, parse_options

        if options := parse_options(arguments):
            sys.exit(open_window(**options))
    from desktop.cli.commands import app

    app(prog_name="keenly")


def _log_unexpected_error(error: Exception) -> Path | None:
    from desktop.common.error_log import log_error
    from desktop.config.data_directory import get_data_directory

    try:
        (directory := get_data_directory()).mkdir(mode=0o700, parents=True, exist_ok=True)
    except UserError, OSError:
        return None
    return log_error(error, directory)


def _describe_error(error: Exception) -> str:
    from desktop.cli.launch import NoDisplayError

    if isinstance(error, NoDisplayError):
        from typer.main import get_group

        from desktop.cli.commands import app

        commands = ", ".join(sorted(get_group(app).commands.keys() - {"demo"}))
        return (
            f"{error}\nThese commands work without one: {commands}.\n"
            "To run the demo unseen: QT_QPA_PLATFORM=offscreen keenly demo --fast"
        )
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
