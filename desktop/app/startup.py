"""Start-up steps: opening the store, and provisioning from the machine configuration."""

import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from desktop.app.main_window import MainWindow
from desktop.config import load_machine_config
from desktop.config.data_directory import get_data_directory
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.ui.widgets import isolate_bidi
from keenly_common.errors import UserError


def open_store(now: Callable[[], datetime]) -> ManagedStore | None:
    """Open the store with the clock `now`. Return None if that fails and recovery is cancelled."""

    def open_in_directory(directory: Path | None) -> ManagedStore:
        lab = load_machine_config()
        return ManagedStore(directory or get_data_directory(lab), lab, now)

    try:
        return open_in_directory(None)
    except (OSError, UserError) as error:
        from desktop.features.recovery.ui.recovery_window import run_recovery

        print(f"keenly: {error}", file=sys.stderr)
        return run_recovery(error, open_in_directory)


def provision_from_config(window: MainWindow) -> None:
    """Import the configured roster and course files. Unreadable ones are reported in `window`."""
    services = window.services
    if not (services.machine_config.class_list or services.machine_config.course_files):
        return
    from desktop.features.classroom.provisioning import provision_account

    if failed_paths := provision_account(
        services.store,
        services.machine_config,
        services.clock.now(),
        window.context.learner.language,
    ):
        text = QCoreApplication.translate("Lab", "Tell your instructor: {files} could not be read.")
        window.show_toast(
            text.format(files=", ".join(isolate_bidi(path.name) for path in failed_paths))
        )
