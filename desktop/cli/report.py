"""The `keenly report` command, which writes an HTML analysis of the stored sessions."""

from pathlib import Path
from typing import Annotated

import typer

from desktop.cli import store_options
from desktop.cli.terminal import show_progress_bar
from keenly_common.errors import UserError


def create_report(
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The page to write.")
    ] = Path("keenly-report.html"),
    study: store_options.StudyOption = None,
    class_name: store_options.ClassOption = None,
    learners: store_options.LearnersOption = None,
    since: store_options.SinceOption = None,
    until: store_options.UntilOption = None,
    demos: store_options.DemosOption = False,
    names: store_options.NamesOption = False,
) -> None:
    """Analyse the records, and write one HTML page."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{output}: the report is a web page, so its name must end in .html.")
    from desktop.cli.output_recognizers import recognize_report
    from desktop.export.query import ExportFilter, ExportQuery
    from keenly_common.outputs import check_output

    selection = ExportFilter(study, class_name, tuple(learners or ()), since, until, demos, names)
    with (
        store_options.open_store() as store,
        store_options.explain_empty_output(store, selection),
    ):
        check_output(
            output, recognize_report, is_empty=not ExportQuery(store, selection).count_sessions()
        )
        with show_progress_bar("Analysing") as progress:
            from desktop.analysis.report.page import write_report

            report_data = write_report(store, output, selection, progress)
        typer.echo(f"Sittings reported on in {output}: {report_data.session_count:,}.")
        for section in report_data.sections:
            for warning in section.warnings:
                typer.echo(f"Warning ({section.study or section.course}): {warning}", err=True)
        store_options.report_omitted_sessions(store, selection, report_data.session_count)
