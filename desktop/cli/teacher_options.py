"""Options and trial loading for the simulate, train, fit and predict commands."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keenly_common.errors import UserError

if TYPE_CHECKING:
    from resources.importers.tables import ParsedTable
    from teacher.fitting.trials import Trial

ModelFileOption = Annotated[
    Path | None, typer.Option("--model", dir_okay=False, help="A model from `keenly fit`.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster's machines.")
]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
_TIME_COLUMNS = ("time", "seconds")
_DECIMAL_COMMA = re.compile(r"^(\d*),(\d+(?:[eE][+-]?\d+)?)$")


def read_trials_table(path: Path) -> ParsedTable:
    """Read `path`, which is a file in the trials format or a store."""
    from io import StringIO

    from desktop.export.formats.trials import write_trials
    from keenly_common.outputs import SQLITE_SIGNATURE, read_prefix
    from resources.importers.tables import parse_text_table, read_table

    if read_prefix(path, len(SQLITE_SIGNATURE)) != SQLITE_SIGNATURE:
        return read_table(path)
    text = StringIO()
    write_trials(path, text)
    return parse_text_table(text.getvalue().split("\n"), ",")


def read_trials(table: ParsedTable, path: Path) -> Iterator[tuple[int, Trial]]:
    """Yield (line number, `Trial`) for each row of `table`. An invalid row raises a `UserError`
    whose message includes `path` and the line number.
    """
    from teacher.fitting.trials import OPTIONAL_COLUMNS, REQUIRED_COLUMNS, Trial

    for line, row in table.read_records(REQUIRED_COLUMNS, OPTIONAL_COLUMNS):
        if table.separator != ",":
            # A separator other than the comma implies a locale that may use decimal commas.
            row |= {name: _DECIMAL_COMMA.sub(r"\1.\2", row[name]) for name in _TIME_COLUMNS}
        try:
            yield line, Trial.from_row(row)
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
