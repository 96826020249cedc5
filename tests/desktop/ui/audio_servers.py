"""A private PulseAudio server and speech-dispatcher, each on a socket in a temporary directory."""

import os
import shutil
import signal
import subprocess
from array import array
from contextlib import contextmanager
from pathlib import Path

import pytest

requires_speech_dispatcher = pytest.mark.skipif(
    not (shutil.which("speech-dispatcher") and list(Path("/usr/lib").glob("speech*/sd_espeak-ng"))),
    reason="speech-dispatcher and its eSpeak NG module are not installed",
)
requires_pulseaudio = pytest.mark.skipif(
    not all(map(shutil.which, ("pulseaudio", "pactl", "parec"))),
    reason="pulseaudio and pulseaudio-utils are not installed",
)
SPEECHD_CONFIG = """
AudioOutputMethod "{method}"
AddModule "espeak-ng" "sd_espeak-ng" "/etc/speech-dispatcher/modules/espeak-ng.conf"
"""
MIN_AUDIBLE_AMPLITUDE = 500
# `SILENCE_BYTE_COUNT` (3200) is 0.2 seconds of 16-bit mono audio at 8 kHz.
SILENCE_BYTE_COUNT = 3200


def get_private_environment(directory):
    """Return the variables that point every audio client at the sockets in `directory`."""
    return {
        "HOME": str(directory),
        "XDG_RUNTIME_DIR": str(directory),
        "XDG_CONFIG_HOME": str(directory),
        "PIPEWIRE_RUNTIME_DIR": str(directory),
        "PULSE_SERVER": f"unix:{directory / 'pulse.socket'}",
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={directory / 'absent'}",
        "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={directory / 'absent'}",
    }


class Server:
    def __init__(self, command, directory):
        self.environment = {"PATH": os.environ["PATH"], **get_private_environment(directory)}
        self.process = subprocess.Popen(
            command, env=self.environment, stderr=subprocess.DEVNULL, start_new_session=True
        )

    def kill_process(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class SpeechServer(Server):
    """A private speech-dispatcher process. If `method` is "libao", it discards its audio; if
    "pulse", it plays to the PulseAudio server whose socket is in `directory`.
    """

    def __init__(self, directory, method="libao"):
        (directory / "speechd.conf").write_text(SPEECHD_CONFIG.format(method=method))
        (directory / ".libao").write_text("default_driver=null\n")
        self._method = method
        self.socket, self._log = directory / "socket", directory / "speech-dispatcher.log"
        for path in (self._log, directory / "pid"):
            path.unlink(missing_ok=True)
        options = ["-s", "-t", "0", "-l", "5", "-L", directory, "-C", directory]
        options += ["-P", directory / "pid", "-c", "unix_socket", "-S", self.socket]
        super().__init__(["speech-dispatcher", *options], directory)

    def restart_process(self):
        self.kill_process()
        self.__init__(self.socket.parent, self._method)

    def suspend_process(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume_process(self):
        self.process.send_signal(signal.SIGCONT)

    def read_log(self):
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def is_ready(self):
        return "waiting for clients" in self.read_log()

    def has_queued_word(self, word):
        return f"Queueing message |{word.entry.label}|" in self.read_log()


class PulseServer(Server):
    """A private PulseAudio server whose null sinks simulate output devices. When it has no sink, it
    lists a placeholder device named "Dummy Output".
    """

    def __init__(self, directory):
        self._directory = directory
        self.socket = directory / "pulse.socket"
        self._sink_modules = {}
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
        options += ["--high-priority=no", "-L", "module-always-sink"]
        options += ["-L", f"module-native-protocol-unix auth-anonymous=1 socket={self.socket}"]
        super().__init__(["pulseaudio", *options], directory)

    def run_pactl(self, *arguments):
        return subprocess.check_output(["pactl", *arguments], env=self.environment, text=True)

    def add_sink(self, sink):
        module = self.run_pactl(
            "load-module", "module-null-sink", f"sink_name={sink}", "norewinds=1"
        )
        self._sink_modules[sink] = module.strip()
        self.run_pactl("set-default-sink", sink)

    def remove_sink(self, sink):
        self.run_pactl("unload-module", self._sink_modules.pop(sink))

    def remove_all_sinks(self):
        for sink in list(self._sink_modules):
            self.remove_sink(sink)

    def is_silent(self, sink):
        with self._start_recorder(sink, subprocess.PIPE) as recorder:
            return not _is_audible(recorder.stdout.read(SILENCE_BYTE_COUNT))

    @contextmanager
    def record_sink(self, sink):
        """Yield a function that returns whether `sink` has played anything audible so far."""
        path = self._directory / f"{sink}.raw"
        with path.open("wb") as file, self._start_recorder(sink, file):
            # `is_silent` blocks for at least 0.2 seconds, which lets the recorder process connect.
            self.is_silent(sink)
            yield lambda: _is_audible(path.read_bytes())

    @contextmanager
    def _start_recorder(self, sink, output):
        command = ["parec", "-d", f"{sink}.monitor", "--format=s16ne", "--channels=1"]
        command += ["--rate=8000", "--latency-msec=20"]
        with subprocess.Popen(command, stdout=output, env=self.environment) as recorder:
            try:
                yield recorder
            finally:
                recorder.kill()


def _is_audible(data):
    return max(array("h", data[: len(data) // 2 * 2]), default=0) > MIN_AUDIBLE_AMPLITUDE
