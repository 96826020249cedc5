"""Parses the window's options without Typer, whose value conversion imports Pydantic."""

from argparse import ArgumentError, ArgumentParser
from pathlib import Path
from typing import Any, Literal

from desktop.cli import launch
from keenly_common.errors import UserError

_FILE_OPTIONS = ("model", "policy", "study")


def parse_options(arguments: list[str]) -> dict[str, Any] | None:
    """Parse the command-line `arguments` into keyword arguments for `open_window`. Return None if
    they are invalid or unrecognized, so that Typer can report the usage error.
    """
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--camera")
    parser.add_argument("--course")
    parser.add_argument("--pilot", action="store_true")
    for name in _FILE_OPTIONS:
        parser.add_argument(f"--{name}", type=Path)
    try:
        options = vars(parser.parse_args(arguments))
    except ArgumentError:
        return None
    files_exist = all(options[name].is_file() for name in _FILE_OPTIONS if options[name])
    has_conflict = find_conflict(options["course"], options["study"], options["pilot"])
    return options if files_exist and not has_conflict else None


def find_conflict(course: str | None, study: Path | None, pilot: bool) -> str | None:
    """Return an error message if `course`, `study` and `pilot` are incompatible."""
    if pilot and not study:
        return "--pilot needs --study."
    if study and course:
        return "A study names its own course, so leave out --course."
    return None


def open_window(
    camera: str | None,
    course: str | None,
    model: Path | None,
    policy: Path | None,
    study: Path | None,
    pilot: bool,
) -> int:
    """Load the `model` and `policy` files, launch the app, and return its exit code."""
    source = parse_camera_source(camera)
    student_model = trained_policy = None
    if model or policy:
        from teacher import Policy, StudentModel

        student_model = StudentModel.load(model) if model else None
        trained_policy = Policy.load(policy) if policy else None
    return launch.launch_app(source, course, student_model, trained_policy, study, pilot)


def parse_camera_source(camera: str | None) -> int | Path | Literal["off"] | None:
    """Parse `camera` as an index, a video path or "off". Raises `UserError` otherwise."""
    if camera is None:
        return None
    if camera.lower() == "off":
        return "off"
    if camera.isdecimal():
        return int(camera)
    if not Path(camera).is_file():
        raise UserError(f"--camera takes a camera's number, a video or 'off': no file {camera}.")
    return Path(camera).resolve()
