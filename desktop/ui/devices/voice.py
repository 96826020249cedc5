"""System text-to-speech that does not block the UI thread.

Calls to speech-dispatcher on Linux block: listing eSpeak's voices takes seconds, and without an
output device the service may stop responding. That engine therefore runs on a worker thread. The
Windows and macOS engines depend on COM and the main run loop, so they stay on the UI thread.
"""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Queue, ShutDown
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from desktop.ui.devices.languages import get_language_code, select_voice_tag


class SpeechEngine(Protocol):
    def list_voice_tags(self) -> list[str]: ...

    def speak_text(self, tag: str, text: str) -> bool: ...

    def stop_speech(self) -> None: ...

    def reset_output(self) -> None: ...

    def close(self) -> None: ...


class Voice(QObject):
    """The system voice. It is silent until `start_loading` has completed and emitted `listed`."""

    # `ENGINE` is "speechd" for speech-dispatcher, the name of a Qt speech engine, or "" for Qt's
    # default engine.
    ENGINE = "speechd" if sys.platform == "linux" else ""

    listed = Signal()
    # `failed` is emitted if the engine rejects the text of the latest `speak_text` call.
    failed = Signal()
    _voices_loaded = Signal()
    _request_failed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.engine: SpeechEngine | None = None
        self.ready = threading.Event()
        self.loading_started_at: float | None = None
        self._tags: list[str] = []
        self._selected_tags: dict[str, str | None] = {}
        self._commands: Queue[Callable[[SpeechEngine], object]] = Queue()
        self._request_id = 0
        # Emit `listed` from the UI thread instead of the worker thread, so that a page that is
        # being constructed can connect to it before it is emitted.
        self._voices_loaded.connect(self.listed)
        self._request_failed.connect(self._report_failure)

    @property
    def is_threaded(self) -> bool:
        return self.ENGINE == "speechd"

    def start_loading(self) -> None:
        """Start listing the installed voices. Later calls do nothing."""
        if self.loading_started_at is not None:
            return
        self.loading_started_at = time.monotonic()
        if self.is_threaded:
            # Use a daemon thread, so that an unresponsive speech service cannot block process exit.
            threading.Thread(None, self._run_commands, "voice", daemon=True).start()
        else:
            self._load_voices()

    @property
    def languages(self) -> set[str]:
        return set(map(get_language_code, self._tags))

    def can_speak(self, language: str) -> bool:
        """Return whether a voice for `language` is installed, whether or not there is an output."""
        return self._select_tag(language) is not None

    def speak_text(self, language: str, text: str) -> None:
        """Speak `text` in `language`, if a voice for it is installed."""
        if (tag := self._select_tag(language)) is None:
            return
        self._request_id = request_id = self._request_id + 1
        # Some engines parse angle brackets as markup.
        text = text.replace("<", " ").replace(">", " ")

        def send_text(engine: SpeechEngine) -> None:
            # Skip superseded requests, which accumulate while the service is unresponsive.
            if request_id == self._request_id and not engine.speak_text(tag, text):
                self._request_failed.emit(request_id)

        self._submit_command(send_text)

    def stop(self) -> None:
        """Stop speaking, and cancel the queued requests."""
        self._request_id += 1
        self._submit_command(lambda engine: engine.stop_speech())

    def reset_output(self) -> None:
        """Make the engine use the current default output."""
        self._submit_command(lambda engine: engine.reset_output())

    def close(self) -> None:
        """Close the engine and end the worker thread."""
        self.stop()
        self._submit_command(lambda engine: engine.close())
        self._commands.shutdown()

    def _select_tag(self, language: str) -> str | None:
        if self.ready.is_set() and language not in self._selected_tags:
            self._selected_tags[language] = select_voice_tag(self._tags, language)
        return self._selected_tags.get(language)

    def _report_failure(self, request_id: int) -> None:
        if request_id == self._request_id:
            self.failed.emit()

    def _submit_command(self, command: Callable[[SpeechEngine], object]) -> None:
        if self.is_threaded:
            with suppress(ShutDown):
                self._commands.put(command)
        elif self.engine:
            command(self.engine)

    def _create_engine(self) -> SpeechEngine:
        if self.is_threaded:
            from desktop.ui.devices.speechd import SpeechdEngine

            return SpeechdEngine()
        from desktop.ui.devices.qt_speech import QtSpeechEngine

        return QtSpeechEngine(self, self.ENGINE)

    def _load_voices(self) -> None:
        with suppress(ImportError, OSError):
            self.engine = self._create_engine()
            self._tags = self.engine.list_voice_tags()
        self.ready.set()
        self._voices_loaded.emit()

    def _run_commands(self) -> None:
        # Emitting a signal raises `RuntimeError` after Qt has deleted this object during
        # application shutdown.
        with suppress(ShutDown, RuntimeError):
            self._load_voices()
            while True:
                command = self._commands.get()
                if self.engine:
                    command(self.engine)
