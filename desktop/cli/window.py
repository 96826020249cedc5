"""The commands that open the window."""

from pathlib import Path
from typing import Annotated

import typer

from desktop.cli.launch import require_display
from desktop.cli.window_options import find_conflict, open_window, parse_camera_source
from keenly_common.errors import UserError


def open_app(
    context: typer.Context,
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="INDEX|FILE|off",
            help="The camera to offer. A video file stands in for one, looped in real time.",
        ),
    ] = None,
    course: Annotated[str | None, typer.Option(metavar="ID", help="Open this course.")] = None,
    model: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Teach with a model from `keenly fit`."),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Teach by a policy from `keenly train`."),
    ] = None,
    study: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Take this study's participants alone."),
    ] = None,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Mark the study's runs as pilots.")
    ] = False,
) -> None:
    """Keenly teaches words from pictures. With no command, it opens the app."""
    if context.invoked_subcommand:
        if any(context.params.values()):
            context.fail("Options before a command are for the app. Put a command's own after it.")
        return
    if conflict := find_conflict(course, study, pilot):
        context.fail(conflict)
    raise typer.Exit(open_window(camera, course, model, policy, study, pilot))


def show_demo(
    camera: Annotated[
        str | None, typer.Option(metavar="FILE", help="A video to stand in for the camera.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Skip the waits; exit on passing.")] = False,
) -> None:
    """Watch a simulated student take the ten-word lesson."""
    source = parse_camera_source(camera)
    if isinstance(source, int):
        raise UserError("The demo takes a video file, since nobody has agreed to a live camera.")
    require_display()

    from desktop.app.bootstrap import create_services
    from desktop.app.main import run_demo
    from desktop.common.clock import SimulatedClock, SystemClock
    from desktop.config import load_machine_config
    from desktop.config.data_directory import get_data_directory
    from desktop.session.simulated_player import Demo
    from desktop.storage.maintenance.managed_store import ManagedStore

    video = source if isinstance(source, Path) else None
    store = ManagedStore(get_data_directory(), load_machine_config(), SystemClock().now)
    with (
        create_services(store, SimulatedClock() if fast else None) as services,
        Demo(services, video) as demo_session,
    ):
        exit_code = run_demo(demo_session)
        typer.echo(demo_session.format_report())
    raise typer.Exit(exit_code)
