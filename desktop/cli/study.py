"""The `keenly study` command, which validates a study file and estimates its sample size."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desktop.cli.terminal import track_progress
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.features.study.design import Study
    from desktop.features.study.power import PassTimes
    from resources import Course
    from teacher import Policy, StudentModel

# `_MODE_OPTIONS` maps `--example`, `--arms` and `--simulate` to the options that each can be
# combined with. Any other combination raises `UserError`.
_MODE_OPTIONS = {"example": (), "arms": (), "simulate": ("model", "policy")}


def check_study(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(exists=True, dir_okay=False, help="The study's TOML file.")
    ] = None,
    example: Annotated[
        Path | None,
        typer.Option(metavar="NEW_FILE", help="Write the original experiment to start from."),
    ] = None,
    students: Annotated[
        int, typer.Option(min=0, max=10_000, help="Simulated students an arm; 0 only checks.")
    ] = 100,
    power: Annotated[
        float, typer.Option(min=0.5, max=0.99, help="The chance wanted of finding a difference.")
    ] = 0.8,
    model: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Simulate with a model from `keenly fit`."),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Teach by a policy from `keenly train`."),
    ] = None,
    arms: Annotated[
        str | None, typer.Option(metavar="1-30", help="List these participants' arms, as CSV.")
    ] = None,
    simulate: Annotated[
        str | None,
        typer.Option(metavar="1-30", help="Log these participants, simulated and marked as demos."),
    ] = None,
) -> None:
    """Check a study's file, and estimate how many participants it needs."""
    from desktop.config.data_directory import get_data_directory
    from desktop.features.study import design
    from resources.library import Library
    from teacher import Policy, StudentModel

    _reject_unused_options(context)
    if example and not file:
        design.write_example(example)
        typer.echo(f"Written to {example}. Edit it, then check it: keenly study {example}")
        return
    if example or not file:
        raise UserError("Give a study's file, or make one: keenly study --example study.toml")
    if 0 < students < 20:
        raise UserError("--students must be 20 or more for an estimate, or 0 for none.")
    library = Library(get_data_directory())
    plan = design.read_study(file, library)
    student_model = StudentModel.load(model) if model else None
    trained_policy = Policy.load(policy) if policy else None
    if arms is not None:
        _print_arms(plan, _parse_number_range(arms))
    elif simulate is not None:
        _simulate_participants(plan, _parse_number_range(simulate), student_model, trained_policy)
    else:
        course = library.get_course(plan.lesson_selection.course)
        _print_design(plan, course)
        if students:
            _print_sample_sizes(
                _simulate_pass_times(plan, course, students, student_model, trained_policy), power
            )


def _reject_unused_options(context: typer.Context) -> None:
    options = [
        name
        for name in context.params
        if name != "file"
        and (source := context.get_parameter_source(name))
        and source.name == "COMMANDLINE"
    ]
    for mode, accepted in _MODE_OPTIONS.items():
        unused = [f"--{name}" for name in options if name not in (mode, *accepted)]
        if mode in options and unused:
            raise UserError(f"--{mode} cannot be combined with {' or '.join(unused)}.")


def _parse_number_range(text: str) -> range:
    from desktop.features.study.participant import MAX_PARTICIPANT_NUMBER

    match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", text)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]) <= MAX_PARTICIPANT_NUMBER:
        raise UserError(f"Give participants' numbers as 7 or 1-30, up to {MAX_PARTICIPANT_NUMBER}.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _print_arms(plan: Study, numbers: range) -> None:
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(("participant", "arm"))
    writer.writerows((number, plan.get_arm(number).arm) for number in numbers)


def _simulate_participants(
    plan: Study, numbers: range, model: StudentModel | None, policy: Policy | None
) -> None:
    from desktop.app.bootstrap import open_services
    from desktop.common.clock import SimulatedClock
    from desktop.features.study.simulation import simulate_participant

    with open_services(model=model, policy=policy, clock=SimulatedClock()) as services:
        for number in numbers:
            # One transaction per participant, because simulated answers need no individual commit.
            with services.store.open_transaction():
                results = simulate_participant(services, plan, number, model)
            lessons = [
                f"{'passed in' if result.outcome == 'passed' else 'stopped after'} "
                f"{result.seconds / 60:.1f} min"
                for step, result in results
                if step.phase == "lesson"
            ]
            summary = ", ".join(lessons) or "had finished already"
            typer.echo(f"Simulated participant {number} ({plan.get_arm(number).arm}): {summary}.")


def _print_design(plan: Study, course: Course) -> None:
    from desktop.features.study.design import SWITCHES, build_arm_lesson
    from resources import Snapshot

    typer.echo(f"{plan.name}: the file is in order (fingerprint {plan.fingerprint}).\n")
    for lesson_id in plan.lesson_selection.lessons:
        snapshot = Snapshot.from_lesson(course, lesson_id)
        lesson = build_arm_lesson(snapshot, plan.arms[0])
        typer.echo(
            f"Lesson   {course.id}/{lesson_id}: {lesson.goal} {lesson.needed} of "
            f"{len(lesson.words)} words within {plan.arms[0].minutes:g} minutes"
        )
    if plan.has_pretest:
        typer.echo("Before   a pre-test")
    if plan.delay is not None:
        delay_text = str(plan.delay).removesuffix(", 0:00:00")
        counted = " by the calendar" if plan.is_calendar_delay else ""
        typer.echo(f"After    a delayed test, {delay_text} later{counted}")
    if plan.has_markers:
        recipient = "this machine" if plan.marker_scope == "machine" else "the local network"
        typer.echo(f"Markers  sent to {recipient} by Lab Streaming Layer")
    for arm in plan.arms:
        lesson = build_arm_lesson(snapshot, arm)
        switches = [key for key, (field, _) in SWITCHES.items() if arm.to_dict()[field]]
        typer.echo(
            f"Arm      {arm.arm}: teacher {arm.teacher}; camera {arm.camera}; "
            f"cues {', '.join(lesson.cues) or 'none'}; forms {', '.join(lesson.forms) or 'none'}\n"
            f"         on: {', '.join(switches) or 'nothing else'}"
        )
    camera_arms = [str(arm.arm) for arm in plan.arms if arm.camera != "off"]
    if camera_arms and "camera is not used" in plan.consent:
        typer.echo(
            'Warning  the consent says "the camera is not used", but these arms use it: '
            + ", ".join(camera_arms)
        )


def _simulate_pass_times(
    plan: Study, course: Course, students: int, model: StudentModel | None, policy: Policy | None
) -> dict[str, PassTimes]:
    import numpy as np

    from desktop.features.study.power import PassTimes, simulate_arm
    from resources import Snapshot

    snapshot = Snapshot.from_lesson(course, plan.lesson_selection.lessons[0])
    typer.echo(f"\nTime to pass the first lesson, for {students} simulated students in each arm")
    times_by_arm = {}
    for arm in plan.arms:
        results = simulate_arm(snapshot, arm, plan.seed, students, model, policy)
        seconds = np.fromiter(track_progress(results, students, f"  {arm.arm}"), float)
        times = times_by_arm[str(arm.arm)] = PassTimes(seconds, 60 * (arm.minutes or 0))
        typer.echo(
            f"  {arm.arm}: mean {times.restricted_mean / 60:.1f} min up to the limit, "
            f"{times.passed.mean():.0%} passed"
        )
    return times_by_arm


def _print_sample_sizes(times: dict[str, PassTimes], power: float) -> None:
    from desktop.features.study.power import MAX_ARM_SIZE
    from desktop.features.study.power_report import compare_arms, compute_alpha

    alpha = compute_alpha(len(times))
    typer.echo(f"\nParticipants needed for {power:.0%} power (log-rank test at {alpha:.3g})")
    for faster, slower, saving, size in compare_arms(times, power):
        size_text = f"more than {MAX_ARM_SIZE:,} an arm"
        if size:
            high = f"{size.high:,}" if size.high else f"over {MAX_ARM_SIZE:,}"
            total = size.per_arm * max(2, len(times))
            size_text = f"{size.per_arm:,} an arm ({size.low:,} to {high}), {total:,} in all"
        if faster:
            typer.echo(f"  {faster} against {slower}, {saving:.0%} less time: {size_text}")
        else:
            typer.echo(f"  any arm that takes {saving:.0%} less time than {slower}: {size_text}")
    typer.echo(
        "\nThese students are simulated, and people may differ less between arms. Plan for the\n"
        "smallest saving that you would not want to miss, and add for those who drop out."
    )
