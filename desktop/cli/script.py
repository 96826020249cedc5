"""The `keenly script` command, which runs one session over JSON lines on stdin and stdout."""

import sys
from datetime import datetime
from functools import partial
from typing import Annotated

import typer

# `MAX_SEED` is 2**63 - 1, because SQLite stores the seed as a signed 64-bit integer.
MAX_SEED = 2**63 - 1
# `SUPPORTED_YEARS` is 1971 to 2999, the range that every platform can convert to local time.
SUPPORTED_YEARS = range(1971, 3000)


def run_script_command(
    context: typer.Context,
    course: Annotated[str, typer.Option(metavar="ID", help="An id from `keenly courses`.")],
    lesson: Annotated[
        int | None, typer.Option(metavar="N", help="The lesson, counting from 1. Default: 1.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option(metavar="G", help="recognise (the default), hear or spell.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=MAX_SEED, help="Default: a random one.")
    ] = None,
    learner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A demo learner to create or return to. Default: new."),
    ] = None,
    date: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Default: today."),
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Take the learner's next round of daily review.")
    ] = False,
) -> None:
    """Let a program take one session as a demo learner, in JSON lines."""
    if review and (learner is None or lesson is not None):
        context.fail("--review needs --learner, and takes no --lesson.")
    if date and date.year not in SUPPORTED_YEARS:
        context.fail(f"--date needs a year from {SUPPORTED_YEARS[0]} to {SUPPORTED_YEARS[-1]}.")

    from desktop.app.bootstrap import open_services
    from desktop.features.lesson.script import create_script_clock, run_script, start_script_session

    clock = create_script_clock(date)
    lesson_number = None if review else 1 if lesson is None else lesson
    with open_services(clock=clock) as services:
        runner = start_script_session(
            services, course, lesson_number, goal=goal, seed=seed, learner_name=learner
        )
        run_script(runner, clock, sys.stdin.buffer.readline, partial(print, flush=True))
