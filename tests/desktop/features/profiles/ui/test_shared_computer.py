"""Window tests of a shared computer: provisioning, the PIN, passwords and USB sync."""

import shutil
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop.app.main import _show_window
from desktop.common.hashing import hash_secret
from desktop.features.profiles import login_service
from desktop.session import Settings, view_states
from desktop.storage import erasure
from desktop.sync import bundle
from desktop.sync.bundle import open_bundle
from tests.support.lab_files import ROSTER_CSV, write_machine_config
from tests.support.managed_store import find_files_containing
from tests.support.paths import CHECKOUT
from tests.support.window_driver import Key

PIN_CONFIG = f"instructor_pin = '{hash_secret('8642')}'\n"
COURSE_FILE = CHECKOUT / "tests" / "resources" / "library" / "version_1.keenly"
PIN_PAGE_TITLE = "This is for your instructor"


def enter_pin(driver, pin="8642"):
    assert PIN_PAGE_TITLE in driver.get_text()
    driver.type_text(pin)
    driver.press_keys(Key.Key_Return)


def set_password(driver):
    driver.click_button("Settings")
    driver.click_button("Set a picture password")
    driver.type_text("159159")
    assert "You have a picture password." in driver.get_text()
    driver.window.pop_to_root()


def test_machine_config_provisions_profiles_and_courses(launch_app, data_directory, tmp_path):
    shutil.copy(COURSE_FILE, data_directory / "unit.keenly")
    (data_directory / "class.csv").write_text(ROSTER_CSV, encoding="utf-8")
    courses = "courses = ['ten-words', 'unit.keenly', 'gone.keenly']"
    write_machine_config(f"{courses}\nclass_list = 'class.csv'\nsound = false")
    driver = launch_app(camera=tmp_path / "any.mp4")
    assert {"Ana López", "Bo Li", "Zoë O'Neil"} <= set(driver.get_button_names())
    assert "gone.keenly could not be read" in driver.get_text()
    driver.click_button("Bo Li")
    imported_course, built_in = driver.window.services.courses.list_courses()
    assert imported_course.get_title() in driver.get_button_names() and built_in.id == "ten-words"
    driver.start_lesson()
    assert driver.runner and not {"Use the camera…", "Turn sound off"} & set(
        driver.get_button_names()
    )

    modified_time = imported_course.path.stat().st_mtime_ns
    (data_directory / "class.csv").write_text(f"{ROSTER_CSV}Cy,5B,20600\n", encoding="utf-8")
    assert (
        "Cy" in launch_app().get_button_names()
        and imported_course.path.stat().st_mtime_ns == modified_time
    )


@pytest.mark.parametrize(
    "button_names",
    [
        ("Change learner", "For instructors"),
        ("Add your own words",),
        ("Settings", "Delete my profile"),
    ],
)
def test_pin_is_required_on_every_access(launch_app, button_names):
    write_machine_config(PIN_CONFIG)
    driver = launch_app()
    driver.sign_up()
    for name in button_names:
        driver.click_button(name)
    enter_pin(driver, "8643")
    assert "That is not the PIN." in driver.get_text()
    enter_pin(driver)
    assert PIN_PAGE_TITLE not in driver.get_text()
    driver.press_keys(Key.Key_Escape)
    driver.click_button(button_names[-1])
    assert PIN_PAGE_TITLE in driver.get_text()


def test_pin_lockout_persists_after_leaving_the_page(launch_app, monkeypatch):
    write_machine_config(PIN_CONFIG)
    driver = launch_app()
    monkeypatch.setattr(login_service, "LOCKOUT_SECONDS", 3600)
    driver.click_button("For instructors")
    for guess in range(login_service.MAX_FAILED_ATTEMPTS):
        enter_pin(driver, str(guess))
    driver.press_keys(Key.Key_Escape)
    driver.click_button("For instructors")
    enter_pin(driver)
    assert "Too many tries" in driver.get_text()


def test_picture_password_is_enforced_and_the_pin_resets_it(launch_app):
    write_machine_config(PIN_CONFIG)
    driver = launch_app()
    driver.sign_up()
    set_password(driver)
    driver.click_button("Ana")
    for picture in ("Apple", "Umbrella", "Tree"):
        driver.click_button(picture)
    assert "Not those" in driver.get_text() and "Settings" not in driver.get_button_names()
    for picture in ("Apple", "Tree", "Umbrella"):
        driver.click_button(picture)
    driver.click_button("Change learner")
    driver.click_button("Ana")
    driver.click_button("I forgot")
    enter_pin(driver)
    assert (
        "Settings" in driver.get_button_names() and not driver.window.context.learner.profile.locked
    )


def test_password_is_not_set_if_the_confirmation_differs(window_driver):
    window_driver.click_button("Settings")
    window_driver.click_button("Set a picture password")
    window_driver.type_text("123124")
    assert (
        "not the same" in window_driver.get_text()
        and not window_driver.window.context.learner.profile.locked
    )


def test_instructor_previews_and_imports_a_roster_and_removes_a_learner(
    window_driver, set_dialog_path, tmp_path, data_directory
):
    (tmp_path / "5B.csv").write_text(f"{ROSTER_CSV},5B,20999\n", encoding="utf-8")
    set_dialog_path(tmp_path / "5B.csv")
    for name in ("Change learner", "For instructors", "Class list", "Add from a spreadsheet"):
        window_driver.click_button(name)
    window_driver.wait_until(lambda: "Line 5: it has no name." in window_driver.get_text())
    assert len(window_driver.window.services.profiles.list_profiles()) == 1
    window_driver.click_button("Use this list")
    assert "4 students" in window_driver.get_text()
    window_driver.click_button("Delete Bo Li")
    window_driver.click_button("Remove from this computer")
    assert (
        "3 students" in window_driver.get_text()
        and find_files_containing(data_directory, b"Bo Li") == []
    )
    set_dialog_path(tmp_path / "saved.csv")
    window_driver.click_button("Save the list")
    assert "Zoë O'Neil" in (tmp_path / "saved.csv").read_text(encoding="utf-8")


def test_usb_sync_transfers_an_unfinished_session_to_another_computer(
    window_driver, launch_app, set_dialog_path, tmp_path, monkeypatch
):
    usb = tmp_path / "usb"
    usb.mkdir()
    set_password(window_driver)
    window_driver.click_button("Ana")
    window_driver.type_text("159")
    set_dialog_path(usb)
    window_driver.click_button("Settings")
    window_driver.click_button("Put my work on a USB stick")
    window_driver.wait_until(lambda: "kept up to date" in window_driver.get_text())
    window_driver.press_keys(Key.Key_Escape)
    window_driver.start_lesson()
    window_driver.advance_until(view_states.FeedbackState)
    answers = window_driver.window.services.store.fetch_rows(
        "SELECT sitting, sequence, answer FROM events"
    )

    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "other computer"))
    window_driver = launch_app()
    [file] = usb.iterdir()
    set_dialog_path(file)
    window_driver.click_button("I have a USB stick")
    window_driver.wait_until(lambda: "Pick your three pictures" in window_driver.get_text())
    window_driver.type_text("159")
    assert "Carry on where you stopped" in window_driver.get_text()
    assert (
        window_driver.window.services.store.fetch_rows(
            "SELECT sitting, sequence, answer FROM events"
        )
        == answers
    )
    window_driver.window.context.learner.change_settings(minutes=5)
    window_driver.click_button("Change learner")
    with open_bundle(file) as bundle_store:
        assert '"minutes": 5' in bundle_store.fetch_value("SELECT settings FROM learners")


def test_file_dialogs_start_on_the_usb_drive(window_driver, tmp_path, monkeypatch):
    opened_at = []

    def cancel_dialog(parent, title, start, *kinds):
        opened_at.append(start)
        return ("", "") if kinds else ""

    monkeypatch.setattr("desktop.features.transfer.ui.usb_sync.find_usb_drive", lambda: tmp_path)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", cancel_dialog)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", cancel_dialog)
    for name in ("Settings", "Put my work on a USB stick", "Back", "Change learner"):
        window_driver.click_button(name)
    window_driver.click_button("I have a USB stick")
    assert opened_at == [str(tmp_path)] * 2


def test_removed_usb_drive_is_reported(window_driver, set_dialog_path, tmp_path):
    (tmp_path / "usb").mkdir()
    set_dialog_path(tmp_path / "usb")
    window_driver.click_button("Settings")
    window_driver.click_button("Put my work on a USB stick")
    window_driver.wait_until(lambda: "kept up to date" in window_driver.get_text())
    window_driver.window.pop_to_root()
    [file] = (tmp_path / "usb").iterdir()
    set_dialog_path(file)
    window_driver.click_button("I have a USB stick")
    window_driver.wait_until(lambda: "Settings" in window_driver.get_button_names())
    (tmp_path / "usb").rename(tmp_path / "pocket")
    window_driver.click_button("Change learner")
    assert (
        "Your stick can't be reached" in window_driver.get_text()
        and not (tmp_path / "usb").exists()
    )


def stall_usb_writes(monkeypatch):
    """Make bundle writes report progress without advancing, until they are cancelled."""

    def copy_without_progress(source, write, size, progress):
        for _ in range(6000):
            progress(0.5)
            threading.Event().wait(0.01)
        raise AssertionError("it was never cancelled")

    monkeypatch.setattr(bundle, "_copy_stream", copy_without_progress)


def test_slow_usb_save_can_be_cancelled(window_driver, set_dialog_path, tmp_path, monkeypatch):
    (usb := tmp_path / "usb").mkdir()
    set_dialog_path(usb)
    stall_usb_writes(monkeypatch)
    for name in ("Settings", "Put my work on a USB stick", "Cancel"):
        window_driver.click_button(name)
    window_driver.wait_until(lambda: "Carry on at another computer." in window_driver.get_text())
    assert list(usb.iterdir()) == []


@pytest.mark.parametrize("closing", [False, True])
def test_usb_save_on_sign_out_can_be_cancelled(
    window_driver, set_dialog_path, tmp_path, monkeypatch, closing
):
    (usb := tmp_path / "usb").mkdir()
    set_dialog_path(usb)
    window_driver.click_button("Settings")
    window_driver.click_button("Put my work on a USB stick")
    window_driver.wait_until(lambda: "kept up to date" in window_driver.get_text())
    window_driver.press_keys(Key.Key_Escape)
    stall_usb_writes(monkeypatch)

    def cancel_dialog():
        if dialog := QApplication.activeModalWidget():
            QTest.keyClick(dialog, Key.Key_Escape)

    timer = QTimer(interval=20, timeout=cancel_dialog)
    timer.start()
    window_driver.window.close() if closing else window_driver.click_button("Change learner")
    timer.stop()
    assert "not up to date" in window_driver.window.toast_label.text()
    assert window_driver.window.isVisible() != closing
    monkeypatch.setattr(bundle, "_copy_stream", lambda source, write, *_: write(source.read()))
    [file] = usb.iterdir()
    with open_bundle(file) as bundle_store:
        assert bundle_store.fetch_value("SELECT name FROM learners") == "Ana"


def test_next_learner_inherits_no_setting_consent_session_or_usb_drive(
    window_driver, set_dialog_path, tmp_path
):
    window = window_driver.window
    set_dialog_path(tmp_path)
    window_driver.click_button("Settings")
    window_driver.click_button("Put my work on a USB stick")
    window_driver.wait_until(lambda: "kept up to date" in window_driver.get_text())
    window.context.learner.change_settings(theme="dark", goal="spell")
    window.context.learner.set_consent(True)
    window_driver.press_keys(Key.Key_Escape)
    window_driver.start_lesson()
    window_driver.advance_step()
    window.pop_to_root()
    ana = window.services.profiles.list_profiles()[0]
    window_driver.click_button("New learner")
    window_driver.sign_up("Bo")
    bo = window.context.learner.profile
    assert bo.picture != ana.picture and bo.consent is None and bo.settings == Settings()
    assert "Continue" not in window_driver.get_button_names()
    window_driver.click_button("Settings")
    assert "kept up to date" not in window_driver.get_text()


def test_full_screen_window_has_a_close_button(launch_app):
    write_machine_config("full_screen = true")
    driver = launch_app()
    _show_window(driver.window)
    assert driver.window.isFullScreen()
    driver.click_button("Close Keenly")
    assert not driver.window.isVisible()


def test_cancelled_purge_is_deferred_until_the_app_closes(
    window_driver, launch_app, data_directory, monkeypatch
):
    window_driver = launch_app()
    assert len(find_files_containing(data_directory, b"Ana")) == 2
    monkeypatch.setattr("desktop.ui.erasure_task.MAX_SMALL_STORE_BYTES", 0)
    cancelled = threading.Event()
    monkeypatch.setattr(erasure.copies, "delete_partial_backups", lambda _: cancelled.wait(60))
    for name in ("Ana", "Settings", "Delete my profile", "Erase everywhere", "Cancel"):
        window_driver.click_button(name)
    cancelled.set()
    window_driver.wait_until(lambda: "cleared when Keenly closes" in window_driver.get_text())
    assert (
        window_driver.window.services.profiles.list_profiles() == []
        and (data_directory / "keenly.scrub").exists()
    )
    launch_app()
    assert find_files_containing(data_directory, b"Ana") == []
