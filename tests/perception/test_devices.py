"""Listing and selecting cameras. On Linux the real backends run against mock webcams."""

import json
import random
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

from desktop.config.data_directory import STORE_NAME
from desktop.storage.repositories.profiles import create_profile, record_consent, save_profile
from desktop.storage.store import Store
from perception import CameraDevice, select_camera
from perception.devices.selection import pin_camera

LIST_CAMERAS = """
import dataclasses, json, sys
from perception import has_camera, list_cameras
print(json.dumps([has_camera(), [dataclasses.asdict(device) for device in list_cameras()]]))
assert "cv2" not in sys.modules
"""
LIST_QT_IDS = """
import json
from PySide6.QtGui import QGuiApplication
from PySide6.QtMultimedia import QMediaDevices
application = QGuiApplication(["test", "-platform", "offscreen"])
cameras = QMediaDevices.videoInputs()
print(json.dumps({camera.description(): bytes(camera.id().data()).hex() for camera in cameras}))
"""
CHECK_CAMERAS = """
import json
from desktop.features.diagnostics.cameras import check_cameras
from desktop.config import MachineConfig
print(json.dumps([result.text for result in check_cameras(MachineConfig(), open_camera=True)]))
"""


def run_program(program):
    return json.loads(subprocess.check_output([sys.executable, "-c", program]))


def list_mock_cameras():
    is_connected, devices = run_program(LIST_CAMERAS)
    assert is_connected == bool(devices)
    return [CameraDevice(**fields) for fields in devices]


def test_colour_cameras_come_first_and_listing_starts_no_stream(webcams):
    assert list_mock_cameras() == []
    webcams.connect_device(0, "Integrated Camera", "GREY")
    webcams.connect_device(1, "Integrated Camera", "META")
    webcams.connect_device(2, "Chicony IR Camera", bus="usb-2")
    webcams.connect_device(4, "Integrated Camera")
    webcams.connect_device(10, "Cámara", bus="usb-3")
    devices = list_mock_cameras()
    assert [device.index for device in devices] == [4, 10, 0, 2]
    assert devices[1].name == "Cámara"
    assert [select_camera(devices, device.id) for device in devices] == devices
    assert webcams.read_streams() == []


def test_the_qt_ids_that_version_0_1_stored_select_the_same_cameras(webcams):
    webcams.connect_device(0, "Built in")
    webcams.connect_device(12, "USB", bus="usb-2")
    devices, stored_ids = list_mock_cameras(), run_program(LIST_QT_IDS)
    for name in ("Built in", "USB"):
        assert select_camera(devices, stored_ids[name]).name == name


def test_doctor_opens_the_default_camera_or_those_that_learners_chose(webcams, data_directory):
    webcams.connect_device(0, "Infrared", "GREY")
    webcams.connect_device(2, "Built in")
    webcams.connect_device(4, "USB", bus="usb-2")
    assert run_program(CHECK_CAMERAS) == ["Built in (--camera 2) gives a picture."]
    with Store(data_directory / STORE_NAME) as store:
        now = datetime.now(UTC)
        profile = create_profile(store, "Ana", "", "en", now)
        settings = replace(profile.settings, camera=list_mock_cameras()[1].id)
        save_profile(store, replace(profile, settings=settings), now)
        record_consent(store, profile.id, True, now)
    assert run_program(CHECK_CAMERAS) == ["USB (--camera 4) gives a picture."]
    assert webcams.read_streamed_indexes() == [2, 4]


def test_selection_survives_any_renumbering_and_a_pinned_camera_has_no_fallback():
    generator = random.Random(0)
    for _ in range(200):
        devices = [
            CameraDevice(index, generator.choice("AB"), f"usb-{index}", f"/dev/video{index}")
            for index in range(generator.randint(2, 5))
        ]
        selected = generator.choice(devices)
        pinned = pin_camera(devices, selected)
        generator.shuffle(devices)
        devices = [replace(device, index=index) for index, device in enumerate(devices)]
        assert select_camera(devices, selected.id).address == selected.address
        assert select_camera(devices, pinned).address == selected.address
        others = [device for device in devices if device.id != selected.id]
        assert select_camera(others, pinned) is None
        assert select_camera(others, selected.id) in others
        moved = replace(selected, index=9, address="usb-9")
        assert select_camera([*others, moved], pinned) == moved
