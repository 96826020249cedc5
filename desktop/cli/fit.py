"""The `keenly fit` and `keenly predict` commands, which fit and apply a `StudentModel`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from desktop.cli.teacher_options import ModelFileOption, read_trials, read_trials_table
from desktop.cli.terminal import print_summary, track_progress, write_rows

OutputOption = Annotated[
    Path, typer.Option("--output", "-o", dir_okay=False, help="The file to write.")
]
PREDICTION_COLUMN = "p_correct"


def fit_model(
    output: OutputOption,
    trials: Annotated[
        Path | None,
        typer.Argument(dir_okay=False, help="Trials, or a store. By default, this machine's."),
    ] = None,
) -> None:
    """Fit the student model and the time costs to people's answers."""
    from desktop.config.data_directory import STORE_NAME, get_data_directory
    from keenly_common.outputs import check_output
    from teacher.core.files import recognize_file
    from teacher.fitting.estimate import ROUND_COUNT, fit_rounds
    from teacher.fitting.trials import build_histories

    path = trials or get_data_directory() / STORE_NAME
    check_output(output, partial(recognize_file, "student_model"), inputs=[path])
    learners = build_histories(trial for _, trial in read_trials(read_trials_table(path), path))
    *_, model = track_progress(fit_rounds(learners), ROUND_COUNT, "Fitting")
    model.save(output)
    print_summary(
        f"Wrote {output}. Learners: {len(learners):,}. Median seconds: study "
        f"{model.teach_seconds:.1f}, right answer {model.right_seconds:.1f}, "
        f"wrong answer {model.wrong_seconds:.1f}.",
        output,
    )


def predict_answers(
    trials: Annotated[Path, typer.Argument(dir_okay=False, help="Trials, or a store.")],
    output: OutputOption,
    model_file: ModelFileOption = None,
) -> None:
    """Add the chance of a right answer to each ask, from earlier rows alone."""
    from desktop.cli.output_recognizers import create_csv_recognizer
    from keenly_common.outputs import check_output
    from teacher import StudentModel
    from teacher.core.parallel import map_parallel
    from teacher.fitting import replay
    from teacher.fitting.scoring import compute_log_loss
    from teacher.fitting.trials import build_histories

    model = StudentModel.load(model_file) if model_file else StudentModel()
    recognize = create_csv_recognizer(
        lambda names: names[-1:] == [PREDICTION_COLUMN], r".*\t(\d\.\d{6})?"
    )
    check_output(output, recognize, inputs=[trials, model_file])
    table = read_trials_table(trials)
    parsed_trials = [trial for _, trial in read_trials(table, trials)]
    if not parsed_trials:
        check_output(output, recognize, is_empty=True)
    learners = build_histories(parsed_trials)
    probabilities: dict[int, float] = {}
    predictions = map_parallel(partial(replay.predict_answers, model=model), learners)
    for learner_probabilities in track_progress(predictions, len(learners), "Predicting"):
        probabilities |= learner_probabilities

    header, *rows = table.rows[-len(parsed_trials) - 1 :]
    column_indexes = [
        index for index, name in enumerate(header.cells) if name.casefold() != PREDICTION_COLUMN
    ]
    prediction_cells = [
        f"{probabilities[number]:.6f}" if number in probabilities else ""
        for number in range(len(rows))
    ]
    lines = zip([header, *rows], [PREDICTION_COLUMN, *prediction_cells], strict=True)
    write_rows(output, ([*map(row.get_cell, column_indexes), cell] for row, cell in lines))
    loss, answer_count = compute_log_loss(parsed_trials, probabilities)
    score = f" Log loss {loss:.4f} on {answer_count:,} answers." if answer_count else ""
    print_summary(f"Wrote {output}.{score}", output)
