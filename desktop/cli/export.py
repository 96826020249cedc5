"""The `keenly export` command, which writes the stored sessions in an export format."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from desktop.cli import store_options
from desktop.cli.terminal import show_progress_bar
from desktop.export import registry

if TYPE_CHECKING:
    FormatId = str
else:
    FormatId = Literal[*registry.EXPORTERS]


def export_records(
    directory: Annotated[
        Path, typer.Argument(metavar="folder", file_okay=False, help="Where to write the files.")
    ],
    format_id: Annotated[
        FormatId,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="csv: the Psych-DS layout. xlsx: a spreadsheet. trials: what `keenly fit` reads.",
        ),
    ] = registry.DEFAULT_FORMAT_ID,
    study: store_options.StudyOption = None,
    class_name: store_options.ClassOption = None,
    learners: store_options.LearnersOption = None,
    since: store_options.SinceOption = None,
    until: store_options.UntilOption = None,
    demos: store_options.DemosOption = False,
    names: store_options.NamesOption = False,
    text: Annotated[bool, typer.Option("--include-text", help="Add what was typed.")] = False,
) -> None:
    """Write the records as tidy CSV files with a codebook, or in another format."""
    from desktop.export.query import ExportFilter

    learner_names = tuple(learners or ())
    selection = ExportFilter(study, class_name, learner_names, since, until, demos, names, text)
    with (
        store_options.open_store() as store,
        store_options.explain_empty_output(store, selection),
    ):
        with show_progress_bar("Exporting") as progress:
            session_count = registry.export_records(
                store, directory, format_id, selection, progress
            )
        typer.echo(f"Sittings written to {directory}: {session_count:,}.")
        store_options.report_omitted_sessions(store, selection, session_count)
