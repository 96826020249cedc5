"""The recovery window that is shown when the store cannot be opened."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop.app.startup import open_store
from desktop.features.recovery.ui.recovery_window import RecoveryWindow
from desktop.storage.errors import StoreError, StoreErrorCode
from desktop.storage.maintenance.lock import AppLock
from desktop.storage.repositories.profiles import create_profile, list_profiles
from desktop.ui.error_messages import describe_error
from tests.support.lab_files import write_machine_config
from tests.support.managed_store import open_managed_store
from tests.support.session_driver import START_TIME
from tests.support.window_driver import WindowDriver, strip_bidi_isolates


@pytest.fixture
def start_app(qtbot):
    """Return a function that calls `open_store` and performs `steps` (button labels or callables)
    in the recovery window. It returns the window's initial text and the store.
    """

    def run_steps(*steps):
        texts = []

        def drive_window():
            windows = QApplication.topLevelWidgets()
            [window] = [widget for widget in windows if isinstance(widget, RecoveryWindow)]
            driver = WindowDriver(qtbot, window)
            try:
                texts.append(driver.get_text())
                for step in steps:
                    step() if callable(step) else driver.click_button(step)
            finally:
                window.close()

        QTimer.singleShot(0, drive_window)
        store = open_store(lambda: START_TIME)
        return texts[0], store

    return run_steps


@pytest.fixture
def damaged_store_path(data_directory):
    with open_managed_store(data_directory) as store:
        create_profile(store, "Ana", "🦊", "en", START_TIME)
    store.path.write_bytes(b"garbled" * 999)
    return store.path


def test_damaged_store_is_reported_and_preserved_and_the_backup_is_offered(
    start_app, damaged_store_path
):
    text, store = start_app("Close")
    assert str(damaged_store_path) in text and "March 1, 2027" in text.replace(
        "1 March", "March 1,"
    )
    assert store is None and damaged_store_path.read_bytes() == b"garbled" * 999
    with start_app("Use the backup")[1] as store:
        assert [profile.name for profile in list_profiles(store)] == ["Ana"]
    assert damaged_store_path.with_name("keenly-set-aside-1.db").read_bytes() == b"garbled" * 999


def test_reset_requires_confirmation(start_app, damaged_store_path):
    assert start_app("Start with no records", "Cancel")[1] is None
    with start_app("Start with no records", "Start with no records")[1] as store:
        assert list_profiles(store) == []


def test_second_instance_opens_after_the_lock_is_released(start_app, data_directory):
    first_lock = AppLock(data_directory)
    text, store = start_app("Try again", first_lock.release_lock, "Try again")
    assert "Keenly is already open" in text
    store.close()


def test_unwritable_data_directory_offers_a_directory_dialog(start_app, tmp_path, monkeypatch):
    (tmp_path / "home").touch()
    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "home" / "Keenly"))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    text, store = start_app("Choose another folder")
    with store:
        assert "Keenly cannot save here" in text
        assert store.path == tmp_path / "Keenly" / "keenly.db"


def test_invalid_machine_config_blocks_startup_and_reports_the_line(start_app):
    write_machine_config("\ncamera = off")
    text, store = start_app("Try again")
    assert "line 2" in text and store is None


@pytest.mark.parametrize("error_code", StoreErrorCode)
def test_store_error_text_is_identical_in_window_and_cli(qapp, error_code, tmp_path):
    error = StoreError(error_code, tmp_path)
    assert strip_bidi_isolates(describe_error(error)) == str(error)
