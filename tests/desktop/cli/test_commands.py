import os
import re
import subprocess
import sys

import pytest
import typer

from desktop.cli import main
from desktop.cli.commands import app
from desktop.cli.window_options import parse_options
from desktop.common.error_log import LOG_NAME
from tests.support.paths import CHECKOUT


@pytest.fixture
def invoke_keenly(monkeypatch, capsys):
    """Return a function that runs a command without a display, returning (exit code, output)."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["keenly", *map(str, arguments)])
        with pytest.raises(SystemExit) as raised:
            main()
        return raised.value.code, "".join(capsys.readouterr())

    return run_command


def test_every_command_is_documented_and_no_other():
    pages = [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    documented = set(re.findall(r"(?:`|^)keenly ([a-z]+)", manual, re.MULTILINE))
    assert documented == set(typer.main.get_command(app).commands)


def test_help_imports_no_large_dependency():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "desktop.cli", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numpy", "PySide6", "sqlite_utils", "fsrs"}


def test_window_options_do_not_load_typer():
    program = (
        "import sys, desktop.cli, desktop.cli.launch\n"
        "desktop.cli.launch.launch_app = lambda *args: print(*args[:2], 'typer' in sys.modules)\n"
        "desktop.cli.main()"
    )
    command = [sys.executable, "-c", program, "--course", "spanish", "--camera=1"]
    assert subprocess.check_output(command, text=True).split() == ["1", "spanish", "False"]


def test_both_parsers_have_the_same_window_options():
    names = {parameter.name for parameter in typer.main.get_command(app).params}
    assert set(parse_options([])) == names - {"help"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("arguments", [(), ("demo", "--fast")])
def test_missing_display_error_lists_headless_commands(invoke_keenly, data_directory, arguments):
    code, output = invoke_keenly(*arguments)
    assert code == 1 and "no display" in output and "export" in output
    assert not list(data_directory.iterdir())


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (("--camera", "missing.mp4"), "missing.mp4"),
        (("--pilot",), "--study"),
        (("--policy", CHECKOUT / "LICENSE"), "LICENSE"),
        (("--model", "missing.json"), "missing.json"),
        (("--model", CHECKOUT / "LICENSE"), "LICENSE"),
        (("demo", "--camera", "0"), "video file"),
        (("--camera", "off", "demo"), "before a command"),
        (("export", CHECKOUT / "LICENSE"), "is a file"),
        (("export", CHECKOUT / "LICENSE" / "out"), "LICENSE"),
        (("export", "out", "--since", "2027-99999999999999999999-1"), "as a date"),
        (("fit", "-o", CHECKOUT / "LICENSE" / "model.json"), "LICENSE: Not a directory"),
        (("export", "out", "--format", "pdf"), "trials"),
    ],
)
def test_invalid_input_exits_with_a_message(invoke_keenly, monkeypatch, arguments, expected_text):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    code, output = invoke_keenly(*arguments)
    assert code in (1, 2) and expected_text in output


def test_export_without_records_warns_and_creates_no_store(invoke_keenly, data_directory, tmp_path):
    code, output = invoke_keenly("export", tmp_path)
    assert code == 0 and "no records" in output and not list(data_directory.iterdir())


def test_corrupt_store_error_includes_the_path(invoke_keenly, data_directory, tmp_path):
    (data_directory / "keenly.db").write_bytes(b"?" * 5000)
    code, output = invoke_keenly("export", tmp_path)
    assert code == 1 and "keenly.db are damaged" in output and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("option", "value", "expected_text"),
    [("--course", "klingon", "ten-words"), ("--study", CHECKOUT / "LICENSE", "line 1")],
)
def test_invalid_course_or_study_is_rejected_before_the_window_opens(option, value, expected_text):
    run = subprocess.run(
        [sys.executable, "-m", "desktop.cli", option, value],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1 and expected_text in run.stderr and "Traceback" not in run.stderr


def test_qt_platform_failure_exits_with_a_message():
    run = subprocess.run(
        [sys.executable, "-m", "desktop.cli"],
        env=os.environ | {"QT_QPA_PLATFORM": "no-such-platform"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1 and "keenly doctor" in run.stderr


def test_unexpected_error_prints_the_log_path(invoke_keenly, monkeypatch, data_directory):
    monkeypatch.setattr("desktop.cli.launch.require_display", None)
    code, output = invoke_keenly()
    assert code == 1 and LOG_NAME in output
    assert "TypeError" in (data_directory / LOG_NAME).read_text(encoding="utf-8")


def test_a_plain_value_error_is_logged_as_a_defect(invoke_keenly, monkeypatch, tmp_path):
    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "new"))
    monkeypatch.setattr("desktop.cli.launch.require_display", lambda: int("x"))
    code, output = invoke_keenly()
    assert code == 1 and "something went wrong" in output
    assert "ValueError" in (tmp_path / "new" / LOG_NAME).read_text(encoding="utf-8")


def test_piped_output_is_utf8_for_any_locale(tmp_path):
    (path := tmp_path / "class.csv").write_text("Name\n李 Łucja\n", encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "desktop.cli", "lab", "class-list", path, "--dry-run"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert run.returncode == 0 and "李 Łucja" in run.stdout.decode()
