"""The `keenly doctor` command, which checks the configuration, store, devices and models."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from desktop.features.diagnostics.check_result import CheckResult
from keenly_common.errors import UserError

_SEVERITY_COLORS = {"ok": "green", "note": "yellow", "fault": "red"}


def run_diagnostics(
    open_camera: Annotated[
        bool, typer.Option("--open-camera", help="Turn the camera on for a moment, to try it.")
    ] = False,
) -> None:
    """Check the display, camera, speech, models and store, and say how to mend each."""
    fault_count = 0
    for result in _run_checks(open_camera):
        label = typer.style(f"{result.severity:5}", fg=_SEVERITY_COLORS[result.severity])
        typer.echo(f"{label}  {result.subject:8} {result.text}")
        if result.hint:
            typer.echo(f"{'':15} To mend: {result.hint}")
        fault_count += result.severity == "fault"
    typer.echo(
        f"\nFaults to mend: {fault_count}." if fault_count else "\nKeenly is ready for lessons."
    )
    raise typer.Exit(bool(fault_count))


def check_roster(path: Path) -> list[str]:
    """Return a message for each invalid row of the class list at `path`."""
    from desktop.features.classroom.roster import read_roster

    return list(map(str, read_roster(path).rejected_rows))


def _run_checks(open_camera: bool) -> Iterator[CheckResult]:
    from desktop.config import MachineConfig, load_machine_config
    from desktop.config.data_directory import get_data_directory
    from desktop.features.diagnostics.cameras import check_cameras
    from desktop.features.diagnostics.devices import check_devices, check_models
    from desktop.features.diagnostics.storage import check_data_directory, check_machine_config

    try:
        config = load_machine_config()
    except (OSError, UserError) as error:
        hint = "Correct it: Keenly does not open until then. The store was not checked."
        yield CheckResult("Lab", "fault", str(error), hint)
        config = MachineConfig(camera=False)
    else:
        yield from check_machine_config(config, check_roster)
        yield from check_data_directory(get_data_directory(config))
    yield from check_devices(config)
    yield from check_cameras(config, open_camera)
    yield from check_models()
