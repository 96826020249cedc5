"""The `keenly train` command, which trains a teaching policy on simulated learners."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from desktop.cli.teacher_options import ModelFileOption, SchedulerOption, SeedOption
from desktop.cli.terminal import track_progress, write_rows

CURVE_HEADER = ["round", "seconds_per_word"]


def train_policy(
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The policy file to write.")
    ] = Path("policy.json"),
    seed: SeedOption = 0,
    rounds: Annotated[int | None, typer.Option(min=1, help="Rounds of practice.")] = None,
    lessons: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Practice lessons in a round.")
    ] = None,
    model_file: ModelFileOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Train a policy on simulated students. The defaults give the shipped one."""
    from desktop.cli.output_recognizers import create_csv_recognizer, create_plot_recognizer
    from keenly_common.outputs import check_output, is_stream
    from teacher import StudentModel, training
    from teacher.core.files import recognize_file
    from teacher.core.parallel import use_cluster
    from teacher.simulation.plots import SIZE_INCHES, plot_learning_curve

    model = StudentModel.load(model_file) if model_file else StudentModel()
    defaults = training.TrainingConfig()
    config = training.TrainingConfig(
        seed, rounds or defaults.round_count, lessons or defaults.lessons_per_round
    )
    check_output(output, partial(recognize_file, "policy"), inputs=[model_file])
    csv_path, plot_path = (
        output.with_name(f"{output.stem}-curve.{suffix}") for suffix in ("csv", "png")
    )
    # Skip the learning curve files if `output` is a stream such as /dev/stdout, because they are
    # written to the same directory as `output`.
    writes_curve = not is_stream(output)
    if writes_curve:
        recognize = create_csv_recognizer(CURVE_HEADER.__eq__, r"\d+\t\d+\.\d{3}")
        check_output(csv_path, recognize, inputs=[model_file])
        check_output(plot_path, create_plot_recognizer(*SIZE_INCHES), inputs=[model_file])
    with use_cluster(scheduler):
        progress = track_progress(
            training.train_policy(config, model), config.round_count, "Training"
        )
        policies, curve = zip(*progress, strict=True)
    policies[-1].save(output)
    if not writes_curve:
        return
    rows = [(number, f"{seconds:.3f}") for number, seconds in enumerate(curve, 1)]
    write_rows(csv_path, [CURVE_HEADER, *rows])
    plot_learning_curve(curve, plot_path)
    typer.echo(f"Wrote {output}, and its learning curve as {plot_path.name} and {csv_path.name}.")
