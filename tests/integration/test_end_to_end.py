import csv
import subprocess
import sys
import time

from desktop.features.profiles.ui.camera_page import CameraPreview
from desktop.session.view_states import QuestionState, ResultState, TeachState, TestStartState
from desktop.storage.store import Store
from perception import State, Status
from tests.support.window_driver import Key


def run_keenly_process(*arguments, python=()):
    command = [sys.executable, *python, "-m", "desktop.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8")


def export_events(directory, *options):
    run_keenly_process("export", directory, *options)
    [table] = directory.rglob("*events*.csv")
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_from_first_launch_to_a_passed_test_with_a_video_as_the_camera(
    launch_app, face_video, tmp_path
):
    student = launch_app(camera=face_video)
    camera = student.window.context.devices.camera
    student.click_button("Panda")
    student.click_button("Let's go")
    assert "Type your name first." in student.get_text()
    student.sign_up("Ana")
    student.open_course("ten-words")
    student.click_button("Start")

    assert "ask an adult" in student.get_text()
    assert camera.active_camera is None
    student.click_button("Yes, use the camera")
    [preview] = student.find_visible(CameraPreview)
    student.wait_until(lambda: not preview.image.isNull() and camera.status == Status.FINE)
    student.wait_until(lambda: camera.active_camera.state == State.ON_SCREEN)
    student.click_button("Continue")

    def wait_for_coverage():
        """Wait until camera samples cover most of the time spent on the current screen."""
        start = time.perf_counter()
        student.qtbot.wait(600)
        student.wait_until(
            lambda: camera.active_camera.get_reading((start, time.perf_counter())).coverage > 0.8
        )

    assert "Camera on · Turn off" in student.get_button_names()
    assert isinstance(student.screen, TeachState)
    wait_for_coverage()
    student.advance_until(QuestionState, lambda question: not question.question_count, mouse=True)
    wait_for_coverage()
    student.advance_step(correct=False, mouse=True)
    assert "Not quite." in student.get_text()
    student.advance_until(TestStartState)
    student.advance_step(mouse=True)
    wait_for_coverage()
    result = student.advance_until(ResultState)

    assert (result.outcome, result.score.correct_count) == ("passed", 10)
    assert "You passed!" in student.get_text()
    assert camera.active_camera is None
    student.press_keys(Key.Key_Return)
    assert "You know 10 of 10 words" in student.get_text()
    student.window.close()

    events = export_events(tmp_path / "out")
    assert sum(event["action"] == "test" for event in events) >= 10
    for action in ("teach", "ask", "test"):
        readings = [
            float(e["engagement"]) for e in events if e["action"] == action and e["engagement"]
        ]
        assert readings, action
        assert all(0.5 < reading <= 1 for reading in readings)


def test_the_demo_passes_in_the_real_window_whose_process_never_imports_opencv(
    face_video, tmp_path
):
    demo = run_keenly_process("demo", "--fast", "--camera", face_video, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in demo.stderr.splitlines()}
    assert "PySide6.QtWidgets" in imported
    assert not imported & {"cv2", "mediapipe", "onnxruntime"}
    events = export_events(tmp_path / "out", "--include-demos")
    assert {event["action"] for event in events if event["engagement"]} >= {"teach", "ask", "test"}


FIRST_SCREEN = """
import sys
from PySide6.QtWidgets import QApplication
from desktop.cli import main
QApplication.exec = lambda _: print(*sys.modules) or 0
main()
"""


def test_the_first_screen_imports_no_slow_module_once_the_store_exists(data_directory):
    # Creating the store imports sqlite-utils, which imports numpy.
    Store(data_directory / "keenly.db").close()
    run = subprocess.run(
        [sys.executable, "-c", FIRST_SCREEN], check=True, capture_output=True, text=True
    )
    loaded = set(run.stdout.split())
    slow = {"numpy", "sqlite_utils", "typer", "hashlib", "tomllib", "html", "resources.library"}
    assert "desktop.app.main_window" in loaded and not loaded & slow
