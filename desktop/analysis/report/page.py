"""Renders the report as one self-contained HTML file without scripts."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from desktop.analysis.intervals import MIN_GROUP_SIZE
from desktop.analysis.report import charts, timelines
from desktop.analysis.report.aggregation import (
    GAP_BIN_DAYS,
    MAX_TIMELINES,
    READING_BIN_COUNT,
    TEACHING_BIN_MINUTES,
    aggregate_sessions,
)
from desktop.analysis.report.formatting import (
    format_clock,
    format_duration,
    format_p_value,
    format_points,
    format_range,
)
from desktop.analysis.report.report_data import ReportData, analyse_cohort
from desktop.common.progress import Progress, ignore_progress, scale_progress, split_progress
from desktop.export.query import ExportFilter, ExportQuery
from desktop.export.text_files import create_text_file
from desktop.storage.store import Store
from keenly_common.outputs import write_output


def write_report(
    store: Store, path: Path, export_filter: ExportFilter, progress: Progress = ignore_progress
) -> ReportData:
    """Write the report on the sessions that match `export_filter` to `path`, and return its data.

    Raises `UserError` if `export_filter` is invalid for `store`.
    """
    query = ExportQuery(store, export_filter)
    cohorts = aggregate_sessions(query, scale_progress(progress, 0, 0.5))
    report = ReportData(list(map(analyse_cohort, cohorts)))

    def get_timelines(index: int) -> Iterator[timelines.Timeline]:
        cohort_progress = split_progress(scale_progress(progress, 0.5, 1), index, len(cohorts))
        return timelines.build_timelines(query, cohorts[index], cohort_progress)

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clock=format_clock,
        signed_clock=partial(format_clock, plus="+"),
        percent="{:.0%}".format,
        points=format_points,
        count="{:,}".format,
        p_value=format_p_value,
        duration=format_duration,
    )
    environment.globals.update(
        charts=charts,
        min_group_size=MIN_GROUP_SIZE,
        max_timelines=MAX_TIMELINES,
        get_timelines=get_timelines,
        gap_labels=[
            *(format_range(first, next_edge - 1) for first, next_edge in pairwise(GAP_BIN_DAYS)),
            f"{GAP_BIN_DAYS[-1]}+",
        ],
        minute_labels=[
            *(format_range(*edges) for edges in pairwise(TEACHING_BIN_MINUTES)),
            f"{TEACHING_BIN_MINUTES[-1]}+",
        ],
        reading_labels=[
            format_range(index / READING_BIN_COUNT, (index + 1) / READING_BIN_COUNT)
            for index in range(READING_BIN_COUNT)
        ],
    )
    page = environment.get_template("page.html")
    with write_output(path) as partial_path, create_text_file(partial_path) as file:
        file.writelines(
            page.generate(report=report, export_filter=export_filter, version=version("keenly"))
        )
    return report
