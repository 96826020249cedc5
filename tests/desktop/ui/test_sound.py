"""Runs sound_scenarios.py in a subprocess, because Qt connects to a sound server only once per
process.
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.desktop.ui.audio_servers import (
    get_private_environment,
    requires_pulseaudio,
    requires_speech_dispatcher,
)


@requires_pulseaudio
@requires_speech_dispatcher
def test_sound_scenarios_pass_against_private_servers(tmp_path_factory):
    directory = tmp_path_factory.mktemp("audio")
    scenarios = Path(__file__).with_name("sound_scenarios.py")
    environment = {
        "XAUTHORITY": str(Path.home() / ".Xauthority"),
        **os.environ,
        **get_private_environment(directory),
        "KEENLY_TEST_AUDIO_DIRECTORY": str(directory),
    }
    command = [sys.executable, "-m", "pytest", "-q", "-x", scenarios]
    command += ["--basetemp", directory / "tmp"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
