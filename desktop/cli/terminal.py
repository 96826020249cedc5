"""Output helpers for commands: progress bars and CSV files."""

import csv
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop.common.progress import Progress


@contextmanager
def show_progress_bar(title: str, *, is_persistent: bool = False) -> Iterator[Progress]:
    """Yield a callback that draws a bar labelled `title` on stderr.

    If `is_persistent`, the bar remains after completion, and is also written to a non-terminal.
    """
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bars

    console = Console(stderr=True, soft_wrap=True)
    with Bars(
        console=console,
        transient=not is_persistent,
        disable=not (is_persistent or console.is_terminal),
    ) as bars:
        bar = bars.add_task(escape(title), total=1)
        yield lambda fraction: bars.update(bar, completed=fraction)


def track_progress[Item](items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    """Yield each of `items` while updating a progress bar labelled `title`. `total` is the number
    of items.
    """
    with show_progress_bar(title, is_persistent=True) as progress:
        for count, item in enumerate(items, 1):
            progress(count / total)
            yield item


def print_summary(message: str, output: Path) -> None:
    """Print `message` to stdout, or to stderr if `output` is a stream such as /dev/stdout, so that
    the message is not mixed with the output data.
    """
    from keenly_common.outputs import is_stream

    print(message, file=sys.stderr if is_stream(output) else sys.stdout)


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Atomically write `rows` to `path` as UTF-8 CSV with LF line endings."""
    from keenly_common.outputs import write_output

    # Use "backslashreplace", because a cell may contain a file name with surrogate escapes, which
    # UTF-8 cannot encode.
    with (
        write_output(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file, lineterminator="\n").writerows(rows)
