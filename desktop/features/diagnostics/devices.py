"""Checks of the display, speech output and models."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from desktop.config import MachineConfig
from desktop.features.diagnostics.check_result import CheckResult
from keenly_common.errors import UserError
from keenly_common.temporary import temporary_directory
from resources import get_builtin_courses

MIN_SCREEN_PIXELS = (1024, 600)
_PROBE_TIMEOUT_SECONDS = 60
_REINSTALL = "Install Keenly again. Your records are kept."
_VOICE_HINT = {
    "win32": "Add the language's speech pack in Settings > Time & language > Speech.",
    "darwin": "Add a voice in System Settings > Accessibility > Spoken Content.",
}.get(sys.platform, "Install speech-dispatcher-espeak-ng, and see that `spd-say hello` speaks.")


def check_devices(config: MachineConfig) -> Iterator[CheckResult]:
    """Probe Qt in a subprocess, and yield the display and speech results."""
    probe_result, stderr = _run_probe({})
    yield _check_display(probe_result, stderr)
    if not probe_result:
        probe_result, _ = _run_probe({"QT_QPA_PLATFORM": "offscreen"})
    yield _check_speech(config, probe_result)


def _run_probe(environment: dict[str, str]) -> tuple[dict[str, Any], str]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "desktop.features.diagnostics.probe"],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as probe:
        try:
            output, stderr = probe.communicate(timeout=_PROBE_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            probe.kill()
            output, stderr = probe.communicate()
    lines = [json.loads(line) for line in output.splitlines() if line.startswith('{"')]
    return {key: value for line in lines for key, value in line.items()}, stderr


def _check_display(probe_result: dict[str, Any], stderr: str) -> CheckResult:
    if not probe_result:
        has_display_variable = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
        if sys.platform == "linux" and not has_display_variable and "ImportError" not in stderr:
            hint = "Run Keenly from a desktop. Commands such as export and report work without one."
            return CheckResult(
                "Display", "fault", "There is none, so the window cannot open.", hint
            )
        lines = stderr.strip().splitlines() or [""]
        cause = lines[-1] if "Traceback" in stderr else lines[0]
        hint = "Check that the desktop is running, and install the library named here, if any."
        return CheckResult("Display", "fault", f"The window cannot open. {cause}", hint)
    if probe_result["platform"] in ("offscreen", "minimal"):
        text = "Windows are drawn unseen."
        return CheckResult("Display", "note", text, "Unset QT_QPA_PLATFORM to see them.")
    text = f"{probe_result['width']} × {probe_result['height']} ({probe_result['platform']})."
    if (
        probe_result["width"] < MIN_SCREEN_PIXELS[0]
        or probe_result["height"] < MIN_SCREEN_PIXELS[1]
    ):
        hint = "Raise the resolution or lower the scaling: Keenly needs {} × {}."
        return CheckResult("Display", "note", text, hint.format(*MIN_SCREEN_PIXELS))
    return CheckResult("Display", "ok", text)


def _check_speech(config: MachineConfig, probe_result: dict[str, Any]) -> CheckResult:
    if not config.sound:
        return CheckResult("Speech", "ok", "Off in this lab. The setting `sound` allows it.")
    required_languages = {
        course.language for course in get_builtin_courses() if config.is_course_enabled(course.id)
    } - {""}
    texts, hints = [], []
    if not probe_result.get("loudspeaker"):
        texts.append("No sound output was found.")
        hints.append("Plug in loudspeakers or headphones, and check the system's sound settings.")
    if missing := sorted(required_languages.difference(probe_result.get("voices", []))):
        texts.append(f"There is no voice for {', '.join(missing)}, so those words are only shown.")
        hints.append(_VOICE_HINT)
    if texts:
        return CheckResult("Speech", "note", " ".join(texts), " ".join(hints))
    return CheckResult("Speech", "ok", "There is a voice for each built-in course's language.")


def check_models() -> Iterator[CheckResult]:
    """Load and run the teacher and the face models, and yield a result for each."""
    try:
        import numpy as np

        from teacher import Lesson, Teacher

        Teacher(Lesson(np.eye(4)), seed=0).choose()
    except (OSError, UserError, ImportError) as error:
        yield CheckResult("Models", "fault", f"The teacher does not load: {error}", _REINSTALL)
    else:
        yield CheckResult("Models", "ok", "The teacher and its policy work.")
    yield _check_face_models()


def _check_face_models() -> CheckResult:
    from perception.files import FileClassifier, UnreadableFileError, UnusableModelError

    with temporary_directory(Path(gettempdir())) as directory:
        still = directory / "ramp.pgm"
        still.write_bytes(b"P5 256 256 255\n" + bytes(range(256)) * 256)
        try:
            with FileClassifier() as classifier:
                list(classifier.read_samples(still))
        except (UnusableModelError, UnreadableFileError) as error:
            is_custom_model = "KEENLY_ENGAGEMENT_MODEL" in os.environ
            hint = "Correct or unset KEENLY_ENGAGEMENT_MODEL." if is_custom_model else _REINSTALL
            return CheckResult("Models", "fault", f"The camera's models do not load: {error}", hint)
    return CheckResult("Models", "ok", "The face and engagement models work.")
