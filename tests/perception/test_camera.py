"""The camera worker process, tested through the `Camera` client."""

import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from perception import Camera, State, Status
from perception import camera as camera_module
from perception.ipc import supervisor
from tests.support.paths import CHECKOUT
from tests.support.polling import is_alive, list_camera_processes, wait_until

APP = """
import sys
from perception import Camera
Camera(0).start()
sys.stdin.read()
"""


def get_latest_reading(camera):
    now = time.perf_counter()
    return camera.get_reading((now - 1, now))


def is_reading(camera):
    return get_latest_reading(camera).state is State.ON_SCREEN


def get_worker_process():
    return wait_until(lambda: list_camera_processes(psutil.Process()))[-1]


def test_slow_camera_blocks_neither_start_nor_stop(webcams, monkeypatch):
    webcams.connect_device(0)
    webcams.set_fault(0, "slow_open")
    with Camera(0) as camera:
        process = get_worker_process()
        camera.note_input()
        assert (camera.status, camera.get_preview()) == (Status.STARTING, None)
        assert get_latest_reading(camera).engagement is None
        monkeypatch.setattr(camera_module, "START_TIMEOUT_SECONDS", 0)
        assert camera.status is Status.UNAVAILABLE
    assert camera.status is Status.OFF
    wait_until(lambda: not is_alive(process))


@pytest.mark.parametrize(
    ("fault", "status"), [("frozen", Status.FROZEN), ("garbled", Status.UNAVAILABLE)]
)
def test_a_failing_camera_gives_no_reading_and_sensing_resumes(webcams, fault, status):
    webcams.connect_device(0)
    with Camera(0) as camera:
        wait_until(lambda: is_reading(camera))
        start_time, process = time.perf_counter(), get_worker_process()
        webcams.set_fault(0, fault)
        wait_until(
            lambda: camera.status is status and get_latest_reading(camera).engagement is None
        )
        webcams.clear_fault(0, fault)
        wait_until(lambda: camera.status is Status.FINE and is_reading(camera))
        assert is_alive(process)
        for start in range(round(10 * (time.perf_counter() - start_time))):
            engagement = camera.get_reading(
                (start_time + start / 10, start_time + start / 10 + 0.1)
            ).engagement
            assert engagement is None or engagement > 0.5


def test_a_busy_camera_is_unavailable_until_it_is_released(webcams):
    webcams.connect_device(0)
    webcams.set_fault(0, "busy")
    with Camera("") as camera:
        wait_until(lambda: camera.status is Status.UNAVAILABLE)
        webcams.clear_fault(0, "busy")
        wait_until(lambda: is_reading(camera))


def test_the_default_is_the_colour_camera_at_a_low_frame_rate(webcams):
    webcams.connect_device(0, pixel_format="GREY")
    webcams.connect_device(1, pixel_format="META")
    webcams.connect_device(2)
    with Camera("") as camera:
        wait_until(lambda: is_reading(camera))
    assert webcams.read_streams() == [(2, 15)]


def test_only_the_lit_frames_of_an_infrared_camera_are_read_and_previewed(webcams):
    webcams.connect_device(0, pixel_format="GREY")
    webcams.connect_device(2)
    with Camera(0) as camera:
        wait_until(lambda: is_reading(camera))
        for _ in range(20):
            assert camera.status is not Status.TOO_DARK
            assert max(wait_until(camera.get_preview).rgb) > 100
            time.sleep(0.05)
    assert webcams.read_streamed_indexes() == [0]


@pytest.mark.parametrize("source", ["", 0])
def test_a_reconnected_camera_is_found_at_its_new_index_and_no_other_opens(webcams, source):
    webcams.connect_device(0, bus="usb-1")
    webcams.connect_device(2, bus="usb-2")
    with Camera(source) as camera:
        wait_until(lambda: is_reading(camera))
        webcams.disconnect_device(0)
        wait_until(lambda: camera.status is Status.UNAVAILABLE)
        if source == 0:
            get_worker_process().kill()
        webcams.connect_device(0, name="Document camera", bus="usb-1")
        webcams.connect_device(4, bus="usb-3")
        wait_until(lambda: camera.status is Status.FINE and is_reading(camera))
    assert webcams.read_streamed_indexes() == [0, 4]


def test_worker_restarts_after_a_crash_or_a_hang(webcams):
    webcams.connect_device(0)
    with Camera(0) as camera:
        wait_until(lambda: is_reading(camera))
        crashed = get_worker_process()
        crashed.kill()
        wait_until(lambda: not is_alive(crashed) and camera.status is Status.UNAVAILABLE)
        wait_until(lambda: camera.status is Status.FINE and is_reading(camera))

        hung = get_worker_process()
        webcams.set_fault(0, "stalled")
        wait_until(lambda: camera.status is Status.FROZEN)
        assert camera.state is State.UNKNOWN and is_alive(hung)
        assert get_latest_reading(camera).engagement is None
        for _ in range(5000):  # 5000 messages exceed the buffer of the pipe to the worker.
            camera.note_input()
        wait_until(lambda: not is_alive(hung))
        webcams.clear_fault(0, "stalled")
        wait_until(lambda: is_reading(camera))


def test_preview_is_sent_only_on_request(webcams):
    webcams.connect_device(0)
    with Camera(0) as camera:
        wait_until(lambda: is_reading(camera))
        assert camera.get_preview() is None
        width, height, rgb = wait_until(camera.get_preview)
        assert (width, height, len(rgb)) == (480, 360, 480 * 360 * 3)
    assert camera.get_preview() is None


def test_blocked_worker_exits_when_the_app_is_killed(webcams):
    webcams.connect_device(0)
    webcams.set_fault(0, "stalled")
    command = [sys.executable, "-c", APP]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as app:
        wait_until(webcams.read_streams)
        [process] = list_camera_processes(psutil.Process(app.pid))
        app.kill()
    wait_until(lambda: not is_alive(process))


def test_worker_exits_when_stdin_closes(webcams):
    webcams.connect_device(0)
    webcams.set_fault(0, "slow_open")
    command, pipe = [*supervisor.COMMAND, "camera", "0"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as process:
        assert b"opening" in process.stdout.readline()
        process.stdin.close()
        assert process.wait(120) == 0


def test_a_stepped_video_loops_and_a_restart_keeps_the_clock(leaving_video):
    now = 100.0
    with Camera(leaving_video, clock=lambda: now, stepped=True) as camera:
        now = 108.0
        camera.wait_for_clock()
        states = [camera.get_reading((start, start + 2)).state for start in range(100, 108, 2)]
        assert states == [State.ON_SCREEN, State.ABSENT] * 2
        assert camera.get_reading((100, 103.5))[2:] == (State.ON_SCREEN, State.ABSENT)
        get_worker_process().kill()
        wait_until(lambda: camera.status is Status.UNAVAILABLE)
        now = 110.0
        wait_until(
            lambda: (
                camera.wait_for_clock() or camera.get_reading((108, 110)).state is State.ON_SCREEN
            )
        )


def test_looking_away_is_not_scored_before_calibration(faces):
    now = 0.0
    video = faces / "videos" / "WolfgangLanger_Pexels.mp4"
    with Camera(video, clock=lambda: now, stepped=True) as camera:
        now = 10.0
        camera.wait_for_clock()
        assert camera.get_reading((2, 5)).state is State.EYES_CLOSED
        assert camera.get_reading((7, 10)).engagement is None
        camera.note_input()
        now = 13.0
        camera.wait_for_clock()
        assert camera.get_reading((10, 13)).engagement is not None


def test_worker_runs_from_a_non_ascii_path(leaving_video, tmp_path):
    home = tmp_path / "École de Zoë 学校"
    shutil.copytree(CHECKOUT / "perception", home / "perception")
    shutil.copy(leaving_video, home / "élève.avi")
    program = (
        "import pathlib, perception.files as files\n"
        "assert 'Zo' in files.__file__\n"
        "with files.FileClassifier() as classifier:\n"
        "    print(next(classifier.read_samples(*pathlib.Path().glob('*.avi'))).state)"
    )
    environment = {**os.environ, "PYTHONPATH": str(home)}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=home, env=environment)
    assert output.split() == [b"on_screen"]


def test_client_imports_no_native_library():
    program = "import sys, perception.files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"cv2", "mediapipe", "onnxruntime", "numpy"} & set(loaded)
