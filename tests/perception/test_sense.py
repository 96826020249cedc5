"""Tests of the `keenly sense` command, which estimates engagement from videos and images."""

import csv
import struct
import sys

import cv2
import numpy as np
import psutil
import pytest

from desktop.cli import main
from perception import State
from perception.files import FileClassifier, UnreadableFileError
from tests.perception.custom_models import write_linear_model
from tests.support.polling import is_alive, list_camera_processes, wait_until
from tests.support.video_fixtures import generate_frames, render_learner, render_room, write_video


@pytest.fixture
def run_sense(tmp_path, monkeypatch, capsys):
    """Return a function that runs `keenly sense`, returning (exit code, output, CSV rows)."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["keenly", "sense", "-o", "out.csv", *map(str, arguments)])
        with pytest.raises(SystemExit) as raised:
            main()
        table = tmp_path / "out.csv"
        lines = table.read_text("utf-8").splitlines() if table.exists() else []
        return raised.value.code, "".join(capsys.readouterr()), list(csv.DictReader(lines))

    return run_command


def write_image(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, picture)[1])
    return path


def test_video_gives_ten_rows_per_second_a_progress_bar_and_a_plot(
    run_sense, leaving_video, tmp_path
):
    code, output, rows = run_sense(leaving_video, "--plot", "plots/timeline.svg")
    assert code == 0
    assert "100%" in output
    assert list(rows[0]) == ["source", "time", "state", "engagement"]
    assert [row["time"] for row in rows] == [f"{tenth / 10:.1f}" for tenth in range(40)]
    assert all(row["state"] == "on_screen" and float(row["engagement"]) > 0.5 for row in rows[:20])
    assert {(row["state"], row["engagement"]) for row in rows[25:]} == {("absent", "0")}
    assert "eyes closed" in (tmp_path / "plots" / "timeline.svg").read_text("utf-8")


def test_images_are_classified_independently_and_unreadable_files_are_reported(run_sense, tmp_path):
    directory = tmp_path / "stills"
    write_image(directory / "a.JPG", render_learner())
    write_image(directory / "b empty.png", render_room())
    write_image(directory / "c.png", render_learner() // 12)
    write_image(
        directory / "más" / "Zoë, 学.png", cv2.cvtColor(render_learner(), cv2.COLOR_BGR2GRAY)
    )
    write_image(directory / "thin.png", render_learner()[:2])
    unreadable = {"b.png": b"", "b[red].jpg": b"not a picture", "b.mp4": b"nor a video"}
    for name, content in {**unreadable, "._a.JPG": b"", "notes.txt": b""}.items():
        (directory / name).write_bytes(content)

    code, output, rows = run_sense(directory)
    assert code == 0
    assert [(row["source"], row["state"], bool(row["engagement"])) for row in rows] == [
        ("a.JPG", "on_screen", True),
        ("b empty.png", "unknown", False),
        ("c.png", "unknown", False),
        ("más/Zoë, 学.png", "on_screen", True),
    ]
    assert output.count("Could not read") == 4
    assert all(str(directory / name) in output for name in [*unreadable, "thin.png"])
    assert "2 of 4 rows have a reading, 1 with no face found, 1 too dark" in output


def test_truncated_video_is_reported_with_partial_rows(run_sense, leaving_video, tmp_path):
    content = leaving_video.read_bytes()
    (tmp_path / "cut.avi").write_bytes(content[: len(content) // 3])
    _, output, rows = run_sense("cut.avi")
    assert "cut.avi: it breaks off" in output
    assert rows[0]["state"] == "on_screen"


def test_video_rotation_metadata_is_applied(run_sense, tmp_path):
    upside_down = generate_frames(render_learner()[::-1, ::-1], 1)
    video = write_video(tmp_path / "phone.mp4", upside_down, "mp4v")
    content = bytearray(video.read_bytes())
    half_turn = -1 << 16, 0, 0, 0, -1 << 16, 0, 0, 0, 1 << 30
    struct.pack_into(">9i", content, content.rindex(b"tkhd") + 44, *half_turn)
    video.write_bytes(content)
    first = run_sense(video)[2][0]
    assert first["state"] == "on_screen"
    assert float(first["engagement"]) > 0.5


def test_custom_model_determines_engagement(run_sense, tmp_path):
    model_path = write_linear_model(tmp_path / "own.onnx", np.zeros((6, 1)), 0.625)
    rows = run_sense(write_image(tmp_path / "a.png", render_learner()), "--model", model_path)[2]
    assert [row["engagement"] for row in rows] == ["0.625"]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["missing.mp4"], "missing.mp4"),
        (["empty"], "holds no pictures or videos"),
        (["a.mp4"], "Nothing in a.mp4 could be read"),
        (["a.mp4", "--model", "missing.onnx"], "missing.onnx is not an ONNX model"),
        (["a.mp4", "--plot", "plot.doc"], "must end in .png, .svg or .pdf"),
        (["a.mp4", "-o", "a.mp4"], "the output is a CSV file"),
        ([".", "--plot", "plot.png"], "stills have none"),
    ],
)
def test_bad_input_gets_a_clear_error_and_nothing_is_written(
    run_sense, tmp_path, arguments, expected_message
):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.mp4").write_bytes(b"precious")
    code, output, _ = run_sense(*arguments)
    assert code == 1
    assert expected_message in output
    assert {path.name for path in tmp_path.iterdir()} == {"empty", "a.mp4"}
    assert (tmp_path / "a.mp4").read_bytes() == b"precious"


def test_worker_crash_affects_only_one_file(tmp_path):
    face, empty = (
        write_image(tmp_path / "face.png", render_learner()),
        write_image(tmp_path / "room.png", render_room()),
    )
    with FileClassifier() as classifier:
        list(classifier.read_samples(face))
        crashed = list_camera_processes(psutil.Process())[-1]
        crashed.kill()
        wait_until(lambda: not is_alive(crashed) and list_camera_processes(psutil.Process()))
        with pytest.raises(UnreadableFileError, match="stopped"):
            list(classifier.read_samples(face))
        assert [sample.state for sample in classifier.read_samples(empty)] == [State.UNKNOWN]
