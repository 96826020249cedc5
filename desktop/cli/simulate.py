"""The `keenly simulate` command, which compares teaching algorithms on simulated learners."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.teacher_options import (
    ModelFileOption,
    SchedulerOption,
    SeedOption,
    read_trials,
    read_trials_table,
)
from desktop.cli.terminal import track_progress, write_rows
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from teacher.fitting.trials import IndexedTrial
    from teacher.simulation.comparison import EpisodeResult
    from teacher.simulation.summary import TeacherSummary


def compare_teachers(
    output: Annotated[
        Path, typer.Option("--output", "-o", file_okay=False, help="The folder to write to.")
    ] = Path("simulation"),
    students: Annotated[int, typer.Option(min=2, max=100_000, help="For each teacher.")] = 100,
    words: Annotated[int, typer.Option(min=2, max=200, help="In each lesson.")] = 10,
    teachers: Annotated[
        list[str] | None, typer.Option("--teacher", help="Only this one. May be repeated.")
    ] = None,
    seed: SeedOption = 0,
    model_file: ModelFileOption = None,
    policy_file: Annotated[
        Path | None, typer.Option("--policy", dir_okay=False, help="A policy from `keenly train`.")
    ] = None,
    clone: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Teach clones of the people in these trials or store."),
    ] = None,
    learner: Annotated[str | None, typer.Option(help="Clone only this person.")] = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Compare teachers on simulated students, in a table and plots."""
    from teacher import Policy, StudentModel
    from teacher.core.parallel import use_cluster
    from teacher.simulation.comparison import COMPARISON_TEACHERS, Comparison, run_comparison
    from teacher.simulation.plots import plot_comparison
    from teacher.simulation.summary import summarize_results

    if learner and not clone:
        raise UserError("--learner picks a person from the file given with --clone.")
    comparison = Comparison(
        tuple(dict.fromkeys(name.casefold() for name in teachers or COMPARISON_TEACHERS)),
        students,
        words,
        seed,
        StudentModel.load(model_file) if model_file else None,
        Policy.load(policy_file) if policy_file else None,
        _load_histories(clone, learner) if clone else (),
    )
    _check_outputs(output, [model_file, policy_file, clone])
    with use_cluster(scheduler):
        by_student = list(track_progress(run_comparison(comparison), students, "Teaching"))
    results = {
        name: [student_results[name] for student_results in by_student]
        for name in comparison.teachers
    }
    table = summarize_results(results)
    _write_tables(results, table, output)
    plot_comparison(results, table, output)
    _print_table(table)
    typer.echo(
        f"Simulated: {students:,} students, {words} words. Tables and plots are in {output}."
    )


def _check_outputs(directory: Path, inputs: list[Path | None]) -> None:
    from desktop.cli.output_recognizers import create_csv_recognizer, create_plot_recognizer
    from keenly_common.outputs import check_output
    from teacher.simulation.comparison import EPISODE_COLUMNS
    from teacher.simulation.plots import COMPARISON_PLOT_NAMES, SIZE_INCHES
    from teacher.simulation.summary import SUMMARY_COLUMNS

    row_pattern = r"[a-z-]+(\t([-+.e\d]+|nan|inf))+"
    recognizers = {
        "summary.csv": create_csv_recognizer(["teacher", *SUMMARY_COLUMNS].__eq__, row_pattern),
        "students.csv": create_csv_recognizer(
            ["teacher", "student", *EPISODE_COLUMNS].__eq__, row_pattern
        ),
        **dict.fromkeys(COMPARISON_PLOT_NAMES, create_plot_recognizer(*SIZE_INCHES)),
    }
    for name, recognize in recognizers.items():
        check_output(directory / name, recognize, inputs=inputs)


def _load_histories(path: Path, learner: str | None) -> list[list[IndexedTrial]]:
    from keenly_common.text import normalize_text
    from teacher.fitting.trials import build_histories

    trials = (trial for _, trial in read_trials(read_trials_table(path), path))
    histories = build_histories(
        trial for trial in trials if not learner or trial.learner == normalize_text(learner)
    )
    histories = [
        history
        for history in histories
        if any(indexed.trial.correct is not None for indexed in history)
    ]
    if not histories:
        raise UserError(f"{path} has no answers from {learner or 'anyone'}.")
    return histories


def _write_tables(
    results: dict[str, list[EpisodeResult]], table: dict[str, TeacherSummary], directory: Path
) -> None:
    from teacher.simulation.comparison import EPISODE_COLUMNS
    from teacher.simulation.summary import SUMMARY_COLUMNS

    summary, students = [["teacher", *SUMMARY_COLUMNS]], [["teacher", "student", *EPISODE_COLUMNS]]
    for name, row in table.items():
        summary.append([name, *(f"{value:.5g}" for value in row.to_dict().values())])
        for number, episode in enumerate(results[name], 1):
            values = episode.to_dict().values()
            students.append([name, str(number), *(f"{value:.5g}" for value in values)])
    write_rows(directory / "summary.csv", summary)
    write_rows(directory / "students.csv", students)


def _print_table(table: dict[str, TeacherSummary]) -> None:
    from rich.console import Console
    from rich.table import Table

    from teacher.simulation.summary import select_reference_teacher

    headings = ("seconds to pass", "speed-up", "pass", "know", "next day")
    caption = f"With 95% intervals. Speed-ups are over {select_reference_teacher(list(table))}."
    rich_table = Table("teacher", *headings, box=None, caption=caption, pad_edge=False)
    for name, row in table.items():
        rich_table.add_row(
            name,
            "{:.0f} ({:.0f}–{:.0f})".format(*row.seconds),
            "{:.2f} ({:.2f}–{:.2f})".format(*row.speed_up),
            *(
                f"{estimate.mean:.0%}"
                for estimate in (row.passed, row.knowledge, row.next_day_knowledge)
            ),
        )
    Console().print(rich_table)
