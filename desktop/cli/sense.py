"""The `keenly sense` command, which classifies attention in a video or a directory of images."""

import sys
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.terminal import print_summary, show_progress_bar, write_rows
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from perception.readings import Sample

HEADER = ["source", "time", "state", "engagement"]
PLOT_SIZE_INCHES = (10, 4.2)


def sense_attention(
    source: Annotated[
        Path, typer.Argument(metavar="VIDEO|FOLDER", help="A video, or a folder of stills.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    plot: Annotated[
        Path | None, typer.Option(help="Also draw a video's timeline, as PNG, SVG or PDF.")
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(envvar="KEENLY_ENGAGEMENT_MODEL", help="Your own ONNX engagement model."),
    ] = None,
) -> None:
    """Read visible attention from a video or a folder of stills."""
    from perception.files import list_media_files

    source.stat()  # Raises `FileNotFoundError` if `source` does not exist.
    paths = list_media_files(source) if source.is_dir() else [source]
    if not paths:
        raise UserError(f"{source} holds no pictures or videos.")
    _check_targets(source, [*paths, *filter(None, [model])], output, plot)
    rows = list(_classify_files(paths, source if source.is_dir() else source.parent, model))
    if not rows:
        raise UserError(f"Nothing in {source} could be read.")

    write_rows(output, [HEADER, *starmap(_format_row, rows)])
    samples = [sample for _, sample in rows]
    if plot:
        from keenly_common.outputs import write_output
        from perception.timeline import draw_timeline

        with write_output(plot) as temporary_path:
            # Matplotlib infers the image format from the file suffix, so `plot_path` has the suffix
            # of `plot`.
            draw_timeline(
                samples, source.name, plot_path := temporary_path.with_suffix(plot.suffix)
            )
            plot_path.replace(temporary_path)
    print_summary(f"Wrote {output}: {_summarize_statuses(samples)}.", output)


def _format_row(name: str, sample: Sample) -> tuple[str, ...]:
    engagement = "" if sample.engagement is None else f"{sample.engagement:.6g}"
    return name, f"{sample.time:.1f}", sample.state, engagement


def _check_targets(source: Path, inputs: list[Path], output: Path, plot: Path | None) -> None:
    """Validate `output` and `plot` before processing. Raises `UserError` or `OSError`."""
    from desktop.cli.output_recognizers import create_csv_recognizer, create_plot_recognizer
    from keenly_common.outputs import check_output
    from perception.files import STILL_SUFFIXES, VIDEO_SUFFIXES, is_still

    if plot and (source.is_dir() or is_still(source)):
        raise UserError("--plot draws the timeline of one video; stills have none.")
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UserError(f"{plot}: a plot's name must end in .png, .svg or .pdf.")
    if output.suffix.lower() in STILL_SUFFIXES | VIDEO_SUFFIXES:
        raise UserError(f"{output}: the output is a CSV file, not a picture or video.")
    if plot and plot.resolve() == output.resolve():
        raise UserError(f"{plot} is both --output and --plot. Choose another name for one.")
    recognize = create_csv_recognizer(HEADER.__eq__, r".*\t\d+\.\d\t[a-z_]+\t[-.e\d]*")
    check_output(output, recognize, inputs=inputs)
    if plot:
        check_output(plot, create_plot_recognizer(*PLOT_SIZE_INCHES), inputs=inputs)


def _classify_files(
    paths: list[Path], root: Path, model: Path | None
) -> Iterator[tuple[str, Sample]]:
    from perception.files import FileClassifier, UnreadableFileError

    with (
        FileClassifier(model) as classifier,
        show_progress_bar("Reading", is_persistent=True) as progress,
    ):
        for index, path in enumerate(paths):
            name = path.relative_to(root).as_posix()
            try:
                for sample in classifier.read_samples(path):
                    yield name, sample
                    if sample.time < classifier.duration_seconds:
                        progress((index + sample.time / classifier.duration_seconds) / len(paths))
            except UnreadableFileError as error:
                print(f"Could not read {path}: {error}.", file=sys.stderr)
            progress((index + 1) / len(paths))


def _summarize_statuses(samples: list[Sample]) -> str:
    """Return a summary of how many `samples` have an engagement value, and how many lack one for
    each cause, such as `Status.TOO_DARK`.
    """
    from collections import Counter

    from perception import Status

    causes = {
        Status.TOO_DARK: "too dark",
        Status.BACKLIT: "lit from behind",
        Status.FROZEN: "frozen",
        Status.NO_FACE: "with no face found",
        Status.UNAVAILABLE: "blank or garbled",
    }
    cause_counts = Counter(
        causes.get(sample.status, "unsure") for sample in samples if sample.engagement is None
    )
    summary = f"{len(samples) - cause_counts.total()} of {len(samples)} rows have a reading"
    return ", ".join(
        [summary, *(f"{count} {cause}" for cause, count in cause_counts.most_common())]
    )
