"""Audio playback: recordings, system speech and the chime.

Qt Multimedia loads slowly and needs optional system libraries. It is imported on first use, and
playback is disabled if the import fails.
"""

import io
import math
import os
import re
import wave
from array import array
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QByteArray, QObject, QUrl, Signal

from desktop.ui.devices.voice import Voice

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioDevice, QMediaDevices, QMediaPlayer

    from resources import Entry

_SAMPLE_RATE_HZ = 22_050
_KANA_PATTERN = re.compile(r"[ぁ-ヿ\s]+")
# PulseAudio and PipeWire list a "Dummy Output" with the id `auto_null` when there is no audio
# device.
_PLACEHOLDER_OUTPUT_ID = b"auto_null"
_ALSA_DIRECTORY = Path("/dev/snd")


@cache
def synthesize_chime() -> bytes:
    """Return WAV data with two decaying tones, at 660 Hz and 990 Hz."""

    def compute_tone_sample(seconds: float, hertz: int) -> float:
        if seconds < 0:
            return 0.0
        envelope = min(1.0, seconds * 100) * math.exp(-8 * seconds)
        return envelope * math.sin(math.tau * hertz * seconds)

    times = (index / _SAMPLE_RATE_HZ for index in range(_SAMPLE_RATE_HZ * 3 // 4))
    samples = array(
        "h",
        (
            round(7000 * (compute_tone_sample(t, 660) + compute_tone_sample(t - 0.14, 990)))
            for t in times
        ),
    )
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, _SAMPLE_RATE_HZ, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def _get_default_output(devices: QMediaDevices) -> QAudioDevice | None:
    output = devices.defaultAudioOutput()
    return None if output.isNull() or output.id().data() == _PLACEHOLDER_OUTPUT_ID else output


def _has_alsa_output() -> bool:
    return any(os.access(device, os.W_OK) for device in _ALSA_DIRECTORY.glob("pcmC*D*p"))


class Sound(QObject):
    """Plays recordings and speech on the system's current default audio output."""

    output_changed = Signal()
    # `failed` is emitted when the latest recording or spoken word could not be played.
    failed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.voice = Voice()
        self.voice.failed.connect(self.failed)
        self._playing: QMediaPlayer | Voice | None = None
        self._clip = QBuffer(self)
        self._output: QAudioDevice | None = None

    @property
    def has_output(self) -> bool:
        """Whether an audio output device exists. Qt's Windows speech engine cannot be used to
        detect this, because it reports that it is ready even without a device.
        """
        if self.can_play_clips:
            return True
        # Qt needs a sound server on Linux, but speech-dispatcher can also play through ALSA.
        return not (self._devices and self._devices.audioOutputs()) and _has_alsa_output()

    @property
    def can_play_clips(self) -> bool:
        return self._devices is not None and self._output is not None

    @cached_property
    def _devices(self) -> QMediaDevices | None:
        try:
            from PySide6.QtMultimedia import QMediaDevices
        except ImportError:
            return None
        devices = QMediaDevices(self)
        devices.audioOutputsChanged.connect(self._follow_default_output)
        self._output = _get_default_output(devices)
        return devices

    @cached_property
    def _player(self) -> QMediaPlayer:
        from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer

        player = QMediaPlayer(self)
        player.setAudioOutput(QAudioOutput(player))
        player.errorOccurred.connect(self._report_player_error)
        return player

    def _report_player_error(self) -> None:
        if self._playing is self._player:
            self.failed.emit()

    def _follow_default_output(self) -> None:
        assert self._devices
        if (output := _get_default_output(self._devices)) != self._output:
            self._output = output
            self.stop_playback()
            self.voice.reset_output()
            self.output_changed.emit()

    def speak_entry(self, entry: Entry, language: str) -> None:
        """Speak `entry` with the system voice for `language`."""
        self.stop_playback()
        # Prefer the kana reading: kanji are ambiguous, and eSpeak reads each as "Chinese letter".
        self.voice.speak_text(
            language, entry.reading if _KANA_PATTERN.fullmatch(entry.reading) else entry.label
        )
        self._playing = self.voice

    def play_clip(self, clip: bytes) -> None:
        """Play the audio file data `clip`, if there is an output."""
        self.stop_playback()
        if self.can_play_clips and self._output:
            player = self._player
            player.setSource(QUrl())
            player.audioOutput().setDevice(self._output)
            self._clip.close()
            self._clip.setData(QByteArray(clip))
            self._clip.open(QBuffer.OpenModeFlag.ReadOnly)
            self._playing = player
            player.setSourceDevice(self._clip)
            player.play()

    def stop_playback(self) -> None:
        """Stop the current recording or speech."""
        if self._playing:
            self._playing.stop()
            self._playing = None
