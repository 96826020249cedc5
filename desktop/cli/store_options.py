"""Filter options and helpers for the commands that read the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from desktop.export.query import ExportFilter
    from desktop.storage.store import Store


def _parse_date(text: str) -> date:
    try:
        year, month, day = text.strip().replace("/", "-").replace(".", "-").split("-")
        if len(year) == 4:
            return date(int(year), int(month), int(day))
    except ValueError, OverflowError:
        pass
    raise typer.BadParameter(f"Write {text!r} as a date with the year first, such as 2027-03-01.")


StudyOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this study.")]
ClassOption = Annotated[
    str | None, typer.Option("--class", metavar="NAME", help="Only this class.")
]
LearnersOption = Annotated[
    list[str] | None,
    typer.Option(
        "--learner", metavar="WHO", help="A pseudonym, name or participant number. Repeatable."
    ),
]
SinceOption = Annotated[
    date | None, typer.Option(parser=_parse_date, metavar="DATE", help="The first day.")
]
UntilOption = Annotated[
    date | None, typer.Option(parser=_parse_date, metavar="DATE", help="The last day.")
]
DemosOption = Annotated[bool, typer.Option("--include-demos", help="Add demo and pilot sittings.")]
NamesOption = Annotated[bool, typer.Option("--include-names", help="Add learners' names.")]


def open_store(*, create: bool = False) -> Store:
    """Open the data directory's store, creating it if `create`. Raises `StoreError`."""
    from desktop.config.data_directory import STORE_NAME, get_data_directory
    from desktop.storage.maintenance.managed_store import check_store_before_opening
    from desktop.storage.store import Store

    path = get_data_directory() / STORE_NAME
    check_store_before_opening(path)
    return Store(path, create=create)


@contextmanager
def explain_empty_output(store: Store, selection: ExportFilter) -> Iterator[None]:
    """On `EmptyOutputError`, print why `selection` matches no session, and re-raise."""
    from desktop.export.query import ExportQuery
    from keenly_common.outputs import EmptyOutputError

    try:
        yield
    except EmptyOutputError:
        report_omitted_sessions(store, selection, ExportQuery(store, selection).count_sessions())
        raise


def report_omitted_sessions(store: Store, selection: ExportFilter, session_count: int) -> None:
    """Print a notice to stderr if `store` has no sessions, if `selection` excludes demo or pilot
    sessions, or if `session_count` is 0.
    """
    from desktop.export.query import ExportQuery
    from desktop.storage.repositories.session_history import has_sessions

    if not has_sessions(store):
        typer.echo(f"There are no records in {store.path.parent} yet.", err=True)
    elif omitted_count := ExportQuery(store, selection).count_excluded_demos():
        message = f"Demo and pilot sittings left out: {omitted_count:,}. --include-demos adds them."
        typer.echo(message, err=True)
    elif not session_count:
        typer.echo("No sitting passes the filters.", err=True)
