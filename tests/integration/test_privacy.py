"""Checks Keenly's network and file access by tracing its system calls with strace, because mocks
cannot intercept calls from native code.

Each traced program runs in its own network namespace, so even a failing test cannot reach the
network.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest

from model_builder.task import build_task
from tests.support.paths import CHECKOUT

ISOLATED = "unshare", "--map-root-user", "--net"
# `TRACED` omits strace's --seccomp-bpf option, which would hide the system calls that the camera
# process's own seccomp filter denies.
TRACED = "strace", "-f", "-qq", "-y", "-e", "trace=%network,%file,seccomp"
# `CAMERA_SECONDS` (90) exceeds the delay before telemetry would start: 9 seconds for onnxruntime
# and 61 seconds for mediapipe.
CAMERA_SECONDS = 90
NETWORK = re.compile(r"\bsocket\((?!AF_UNIX|AF_NETLINK)")
# `NAME_LOOKUP` matches the paths that a host name lookup accesses: the resolver's configuration
# files, or the Unix socket of a local resolver service.
NAME_LOOKUP = re.compile(r"/etc/(hosts|host\.conf|resolv\.conf|gai\.conf)|systemd/resolve|avahi")
WRITING = re.compile(r'open\w*\((?:\w+<(.*?)>, )?"(.*?)", .*O_(?:WRONLY|RDWR)|creat\("(.*?)"')
HARMLESS = re.compile(r"/dev/(null|tty)|.*/fontconfig/.*")
# `RECORDS` matches the paths that Keenly may write in its data directory: the store, its lock,
# backups, temporary files, and "." for the unnamed file that tests write access.
RECORDS = re.compile(
    r"(\.|keenly\.db|keenly\.lock|backups/\.\w+\.partial"
    r"|(backups/)?\.keenly-[0-9a-f-]+\.tmp(/lock|/files(/partial)?)?)(-journal)?"
)


@pytest.fixture(scope="module")
def trace_python(tmp_path_factory):
    """Return a function that runs Python under strace in a new home directory. The function returns
    that directory and the lines of the system call trace.
    """
    if not (shutil.which("unshare") and shutil.which("strace")):
        pytest.skip("tracing needs Linux's unshare and strace")
    probe = subprocess.run([*ISOLATED, *TRACED, "true"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"this system allows no network namespace, or no tracing: {probe.stderr}")

    def run_traced(*arguments, **variables):
        home, log = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("trace") / "calls"
        environment = {
            **dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR", "KEENLY_DATA"], str(home)),
            **{
                name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ
            },
            "LANG": "C.UTF-8",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": str(CHECKOUT),
            "QT_QPA_PLATFORM": "offscreen",
            **variables,
        }
        command = [*ISOLATED, *TRACED, "-o", log, sys.executable, *arguments]
        subprocess.run(command, check=True, cwd=home, env=environment)
        return home, log.read_text().splitlines()

    return run_traced


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("camera") / "student.avi"
    command = [sys.executable, "-m", "tests.support.video_fixtures", path]
    subprocess.run(command, check=True, cwd=CHECKOUT)
    return path


@pytest.fixture(scope="module")
def lesson(trace_python, video):
    return trace_python(
        "-m", "tests.integration.whole_lesson", str(CAMERA_SECONDS), "--camera", video
    )


def filter_calls(pattern, calls):
    return [call for call in calls if pattern.search(call)]


def find_written_paths(calls):
    matches = filter(None, map(WRITING.search, calls))
    return {Path(*filter(None, match.groups())) for match in matches}


def test_trace_captures_subprocess_socket_name_lookup_and_deleted_file(trace_python):
    leak = (
        "import os, socket; socket.socket(); socket.gethostbyname('localhost');"
        "open('frame.png', 'w'); os.remove('frame.png')"
    )
    _, calls = trace_python(
        "-c", f"import subprocess as s, sys; s.run([sys.executable, '-c', {leak!r}])"
    )
    assert filter_calls(NETWORK, calls)
    assert filter_calls(NAME_LOOKUP, calls)
    assert [path.name for path in find_written_paths(calls)] == ["frame.png"]


def test_a_whole_lesson_with_the_camera_makes_no_network_call_or_look_up(lesson):
    home, calls = lesson
    assert filter_calls(re.compile("engagement.onnx"), calls), "the camera process was not traced"
    with closing(sqlite3.connect(home / "keenly.db")) as store:
        assert store.execute("SELECT outcome FROM sittings").fetchall() == [("passed",)]
        assert store.execute("SELECT count(engagement) FROM readings").fetchone()[0]
    assert filter_calls(NETWORK, calls) == []
    assert filter_calls(NAME_LOOKUP, calls) == []


def test_camera_process_is_sandboxed_before_it_loads_a_model(lesson):
    _, calls = lesson
    (load_call,) = filter_calls(re.compile(r"open.*/mesh\.onnx"), calls)
    process_id = load_call.split()[0]
    confinement = re.compile(rf"^{process_id} .*seccomp(\(.*TSYNC| resumed>).* = 0$")
    assert filter_calls(confinement, calls[: calls.index(load_call)])


def test_a_whole_lesson_with_the_camera_writes_no_image(lesson):
    home, calls = lesson
    written = {
        os.path.relpath(path, home)
        for path in find_written_paths(calls)
        if not HARMLESS.fullmatch(str(path))
    }
    assert "keenly.db" in written
    assert [name for name in written if not RECORDS.fullmatch(name)] == []
    assert len(filter_calls(re.compile("O_TMPFILE"), calls)) <= 1
    with closing(sqlite3.connect(home / "keenly.db")) as store:
        dump = "\n".join(store.iterdump())
    # Assert that the SQL dump has no BLOB literal and no run of 200 base64 characters, either of
    # which could be an encoded image.
    assert not re.search(r"[(,]X'|[\w+/]{200}", dump)


@pytest.mark.skipif(not find_spec("mediapipe"), reason="needs the mediapipe extra")
def test_the_mediapipe_engine_gets_no_socket_and_writes_no_device_id(trace_python, video, tmp_path):
    task_path = str(build_task(tmp_path / "face_landmarker.task"))
    arguments = "-m", "desktop.cli", "sense", video, "-o", "out.csv"
    home, calls = trace_python(*arguments, KEENLY_FACE_LANDMARKER=task_path)
    assert "on_screen" in (home / "out.csv").read_text()
    assert filter_calls(re.compile("libmediapipe"), calls)
    assert filter_calls(re.compile(r"socket.*= \d+<socket:"), calls) == []
    # Ignore matplotlib's font cache, which is written because mediapipe imports matplotlib.
    files = [path for path in home.rglob("*") if path.is_file() and "matplotlib" not in path.parts]
    assert files == [home / "out.csv"]


def test_sense_uses_no_network_and_writes_only_its_table(trace_python, video):
    home, calls = trace_python("-m", "desktop.cli", "sense", video, "-o", "out.csv")
    assert "on_screen" in (home / "out.csv").read_text()
    assert filter_calls(NETWORK, calls) + filter_calls(NAME_LOOKUP, calls) == []
    (table,) = {path.name for path in find_written_paths(calls)} - {"null", "lock"}
    assert filter_calls(re.compile(rf'rename.*{table}".*out\.csv'), calls)
