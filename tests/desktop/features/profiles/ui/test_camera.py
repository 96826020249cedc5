from pathlib import Path
from threading import Event

import pytest

from desktop.features.profiles.ui import camera_page as camera_page
from desktop.session.view_states import ResultState, TeachState
from desktop.storage.repositories.events import count_readings
from desktop.ui.devices import camera as devices
from desktop.ui.widgets import Dropdown
from perception import Camera, CameraDevice, State, Status
from tests.support.window_driver import Key

INDICATOR = "Camera on · Turn off"


def open_consent_page(launch, camera):
    driver = launch(camera)
    driver.sign_up()
    driver.start_lesson()
    return driver


def test_consent_defaults_to_denied_and_is_stored(launch_app, face_video):
    driver = open_consent_page(launch_app, face_video)
    driver.press_keys(Key.Key_Return)
    assert isinstance(driver.screen, TeachState)
    assert driver.window.context.devices.camera.active_camera is None
    assert INDICATOR not in driver.get_button_names()
    driver = launch_app(face_video)
    driver.click_button("Ana")
    driver.click_button("Continue")
    assert driver.window.context.learner.profile.consent is False
    assert driver.window.context.devices.camera.active_camera is None
    assert isinstance(driver.screen, TeachState)


def test_indicator_click_withdraws_consent_and_offers_erasure(launch_app, face_video):
    driver = open_consent_page(launch_app, face_video)
    window = driver.window
    driver.click_button("Yes, use the camera")
    camera = window.context.devices.camera.active_camera
    driver.wait_until(lambda: camera.state == State.ON_SCREEN)
    driver.click_button("Continue")
    while not window.services.profiles.has_readings(window.context.learner.profile):
        driver.qtbot.wait(600)
        driver.advance_step()
    driver.click_button(INDICATOR)
    assert not camera.is_running
    assert window.services.profiles.list_profiles()[0].consent is False
    driver.click_button("Erase them")
    assert not window.services.profiles.has_readings(window.context.learner.profile)
    assert INDICATOR not in driver.get_button_names()
    driver.advance_step()


def test_unavailable_camera_shows_a_hint_and_the_lesson_completes(launch_app, tmp_path):
    broken = tmp_path / "broken.mp4"
    broken.write_bytes(b"not a video")
    driver = open_consent_page(launch_app, broken)
    driver.click_button("Yes, use the camera")
    driver.click_button("Continue")
    driver.wait_until(lambda: "Camera unavailable" in driver.get_text())
    assert driver.advance_until(ResultState).outcome == "passed"
    assert (
        count_readings(driver.window.services.store, driver.window.context.learner.profile.id) == 0
    )


BUILT_IN = CameraDevice(0, "Built in", "usb-1#0", "/dev/video0")
USB = CameraDevice(2, "USB", "usb-2#0", "/dev/video2")


@pytest.fixture
def opened_selectors(monkeypatch):
    """Return a list that records the selector of each camera that the application opens. Opening is
    stubbed so that no test uses the machine's real camera.
    """
    selectors = []

    def create_camera(selector):
        selectors.append(selector)
        return Camera(Path("no such video"))

    monkeypatch.setattr(camera_page, "list_cameras", lambda: [BUILT_IN, USB])
    monkeypatch.setattr(devices, "has_camera", lambda: True)
    monkeypatch.setattr(devices, "Camera", create_camera)
    return selectors


def test_dropdown_selects_the_camera_id_stored_by_version_0_1(launch_app, opened_selectors):
    driver = open_consent_page(launch_app, None)
    driver.window.context.learner.change_settings(camera=b"/dev/video2".hex())
    driver.click_button("Yes, use the camera")
    driver.wait_until(lambda: driver.find_visible(Dropdown))
    assert driver.find_visible(Dropdown)[0].currentText() == "USB"


def test_a_driver_that_blocks_the_list_does_not_delay_the_lesson(
    launch_app, opened_selectors, monkeypatch
):
    released = Event()
    monkeypatch.setattr(camera_page, "list_cameras", lambda: released.wait() and [USB])
    driver = open_consent_page(launch_app, None)
    driver.click_button("Yes, use the camera")
    driver.click_button("Continue")
    released.set()
    assert isinstance(driver.screen, TeachState)


def test_consent_is_requested_only_when_a_camera_exists(launch_app, opened_selectors, monkeypatch):
    monkeypatch.setattr(devices, "has_camera", lambda: False)
    driver = open_consent_page(launch_app, None)
    assert (
        isinstance(driver.screen, TeachState)
        and driver.window.context.learner.profile.consent is None
    )
    monkeypatch.setattr(devices, "has_camera", lambda: True)
    for name in ("Pause", "Finish for now", "Continue"):
        driver.click_button(name)
    assert "No, thanks" in driver.get_button_names() and opened_selectors == []


def test_selected_camera_runs_only_in_lessons_of_consenting_learners(launch_app, opened_selectors):
    driver = open_consent_page(launch_app, None)
    driver.click_button("Yes, use the camera")
    driver.wait_until(lambda: driver.find_visible(Dropdown))
    [names] = driver.find_visible(Dropdown)
    driver.tab_to("Camera")
    driver.press_keys(Key.Key_Down)
    assert names.currentText() == "USB"
    driver.click_button("Continue")
    driver.click_button("Pause")
    assert INDICATOR in driver.get_button_names()
    driver.click_button("Finish for now")
    assert driver.window.context.devices.camera.active_camera is None
    driver.click_button("Continue")
    assert opened_selectors == ["", USB.id, USB.id]

    driver.window.pop_to_root()
    driver.click_button("New learner")
    driver.sign_up("Ben")
    driver.start_lesson()
    assert "No, thanks" in driver.get_button_names()
    assert driver.window.context.devices.camera.active_camera is None


def test_withdrawal_in_the_preview_starts_the_lesson_without_the_camera(
    launch_app, opened_selectors
):
    driver = open_consent_page(launch_app, None)
    driver.click_button("Yes, use the camera")
    driver.click_button(INDICATOR)
    assert isinstance(driver.screen, TeachState)
    assert driver.window.context.devices.camera.active_camera is None


def test_consent_can_be_given_and_withdrawn_in_settings(launch_app, opened_selectors):
    driver = launch_app(None)
    driver.sign_up()
    for name in ("Settings", "Use the camera…", "Yes, use the camera", "Continue"):
        driver.click_button(name)
    assert driver.window.context.learner.profile.consent
    assert driver.window.context.devices.camera.active_camera is None
    driver.click_button("Stop using it")
    assert driver.window.services.profiles.list_profiles()[0].consent is False
    assert "Use the camera…" in driver.get_button_names()


def test_every_error_status_has_a_hint(window):
    for status in set(Status) - {Status.OFF, Status.STARTING, Status.FINE}:
        window.context.devices.camera.status = status
        assert window.context.devices.camera.get_hint(), status
