"""The macOS and Windows code, against stubs of AVFoundation and Media Foundation's enumerator."""

import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import pytest

from perception import Camera, Status, list_cameras, select_camera
from perception import camera as camera_module
from perception.devices import macos
from perception.worker.sources import SourceError
from perception.worker.webcam import Webcam
from tests.support import video_fixtures

NOT_DETERMINED, DENIED, AUTHORIZED = 0, 2, 3
ENUMERATOR = """
from types import SimpleNamespace as Info
try:
    import cv2
except ModuleNotFoundError:
    pass
def enumerate_cameras(backend):
    assert backend == 1400
    return [Info(index=0, name="HP IR", path="USB#B"), Info(index=1, name="HP", path="USB#A")]
"""
LIST_ON_WINDOWS = """
import sys
from perception import list_cameras, select_camera
sys.platform = "win32"
devices = list_cameras()
print(devices[0].index, select_camera(devices, b"usb#B".hex()).index, "cv2" in sys.modules)
"""


def create_av_device(unique_id, name):
    return SimpleNamespace(uniqueID=lambda: unique_id, localizedName=lambda: name)


@pytest.fixture
def av_capture_device(monkeypatch):
    built_in, usb = create_av_device("FDF9", "FaceTime"), create_av_device("0x14", "USB")
    devices = {"video": [usb, built_in], "muxed": [create_av_device("A1", "Camcorder")]}
    stub = Mock(devicesWithMediaType_=devices.get, defaultDeviceWithMediaType_=lambda _: built_in)
    stub.authorizationStatusForMediaType_.return_value = AUTHORIZED
    framework = SimpleNamespace(
        AVCaptureDevice=stub,
        AVMediaTypeVideo="video",
        AVMediaTypeMuxed="muxed",
        AVAuthorizationStatusNotDetermined=NOT_DETERMINED,
        AVAuthorizationStatusAuthorized=AUTHORIZED,
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setitem(sys.modules, "Foundation", Mock())
    monkeypatch.setattr(macos, "PERMISSION_POLL_SECONDS", 0)
    for module in ("perception.devices", "perception.worker.webcam"):
        monkeypatch.setattr(f"{module}.sys", SimpleNamespace(platform="darwin"))
    return stub


@pytest.fixture
def video_capture(monkeypatch):
    stub = Mock()
    stub.return_value.retrieve.return_value = True, video_fixtures.render_learner()
    monkeypatch.setattr(cv2, "VideoCapture", stub)
    return stub


def test_windows_lists_colour_first_without_importing_opencv(tmp_path):
    (tmp_path / "cv2_enumerate_cameras.py").write_text(ENUMERATOR)
    output = subprocess.check_output([sys.executable, "-c", LIST_ON_WINDOWS], cwd=tmp_path)
    assert output.split() == [b"1", b"0", b"False"]


def test_macos_lists_the_default_first_with_opencvs_indexes(av_capture_device):
    devices = list_cameras()
    expected = [("FaceTime", 2), ("USB", 0), ("Camcorder", 1)]
    assert [(device.name, device.index) for device in devices] == expected
    assert select_camera(devices, b"0x14".hex()).name == "USB"


def test_macos_grabs_only_the_frames_that_are_used(av_capture_device, video_capture):
    source = Webcam(Mock(), "").open_source()
    video_capture.assert_called_once_with(2, cv2.CAP_AVFOUNDATION)
    times = source.iter_frame_times()
    for _ in range(3):
        next(times)
    source.read_frame()
    assert video_capture.return_value.grab.call_count == 1


@pytest.mark.parametrize("is_granted", [True, False])
def test_macos_opens_only_after_permission_is_granted(av_capture_device, video_capture, is_granted):
    av_capture_device.authorizationStatusForMediaType_.return_value = NOT_DETERMINED
    statuses = []

    def answer_on_third_report(sample):
        statuses.append(sample.status)
        video_capture.assert_not_called()
        if len(statuses) == 3:
            request = av_capture_device.requestAccessForMediaType_completionHandler_
            request.call_args.args[1](is_granted)

    webcam = Webcam(Mock(send_sample=answer_on_third_report), "")
    if is_granted:
        webcam.open_source()
    else:
        for status in (NOT_DETERMINED, DENIED):
            av_capture_device.authorizationStatusForMediaType_.return_value = status
            with pytest.raises(SourceError, match="denied"):
                webcam.open_source()
    assert statuses == [Status.AWAITING_PERMISSION] * 3
    assert video_capture.called == is_granted


def test_the_wait_for_permission_does_not_count_as_a_slow_start(monkeypatch):
    supervisor, clock = Mock(), Mock(monotonic=lambda: 0.0)
    monkeypatch.setattr(camera_module, "Supervisor", supervisor)
    monkeypatch.setattr(camera_module, "time", clock)
    with Camera("") as camera:
        deliver = supervisor.call_args.args[1]
        deliver({"kind": "sample", "fields": [0, "awaiting_permission", "unknown"]}, b"")
        clock.monotonic = lambda: 600.0
        assert camera.status is Status.AWAITING_PERMISSION
        deliver({"kind": "opening"}, b"")
        assert camera.status is Status.STARTING
