"""Starts the app with parsed options."""

import gc
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop.ui.devices.camera import CameraSource
    from teacher import Policy, StudentModel


class NoDisplayError(OSError):
    """There is no display server to open the window on."""


def launch_app(
    camera: CameraSource = None,
    course: str | None = None,
    model: StudentModel | None = None,
    policy: Policy | None = None,
    study: Path | None = None,
    pilot: bool = False,
) -> int:
    """Run the app and return its exit code. If `study` is given, only that study's participants can
    sign in.

    `model` and `policy` override the default student model and teaching policy. Raises
    `NoDisplayError` if there is no display.
    """
    require_display()
    # Disable garbage collection during start-up, which allocates many long-lived objects.
    # `run_application` enables it again after showing the window.
    gc.disable()
    from desktop.app.bootstrap import register_callbacks
    from desktop.app.main import create_main_window, create_study_window, run_application
    from desktop.session import Services

    make_window = (
        partial(create_study_window, camera=camera, study=study, pilot=pilot)
        if study
        else partial(create_main_window, camera=camera, course=course)
    )
    return run_application(
        lambda store: register_callbacks(Services.from_store(store, None, model, policy)),
        make_window,
    )


def require_display() -> None:
    """Raise `NoDisplayError` if there is no display, because Qt would abort the process."""
    if sys.platform not in ("win32", "darwin") and not any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    ):
        raise NoDisplayError("There is no display, so the window cannot open.")
