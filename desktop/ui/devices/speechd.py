"""Speech on Linux, through speech-dispatcher's C library.

Qt's plugin for it is not used. The plugin stops speech with `spd_cancel_all`, which silences every
client, a screen reader included. It also drops voices whose language QLocale does not know, such
as eSpeak's Mandarin, and fails to start if no voice matches the system locale.
"""

import ctypes
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_void_p
from itertools import count, takewhile
from typing import Any

_MODE_SINGLE = 0
# `_PRIORITY_MESSAGE` is speech-dispatcher's `SPD_MESSAGE` priority. Speech at this priority is
# queued while a screen reader speaks, whereas speech at a lower priority is discarded.
_PRIORITY_MESSAGE = 2


class _Voice(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("language", c_char_p), ("variant", c_char_p))


_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "spd_open": (c_void_p, c_char_p, c_char_p, c_char_p, c_int),
    "spd_close": (None, c_void_p),
    "spd_list_modules": (POINTER(c_char_p), c_void_p),
    "free_spd_modules": (None, POINTER(c_char_p)),
    "spd_list_synthesis_voices": (POINTER(POINTER(_Voice)), c_void_p),
    "free_spd_voices": (None, POINTER(POINTER(_Voice))),
    "spd_set_output_module": (c_int, c_void_p, c_char_p),
    "spd_set_language": (c_int, c_void_p, c_char_p),
    "spd_set_synthesis_voice": (c_int, c_void_p, c_char_p),
    "spd_say": (c_int, c_void_p, c_int, c_char_p),
    "spd_cancel": (c_int, c_void_p),
}


def _iterate_array(array: Any) -> Iterator[Any]:
    """Yield the items of a NULL-terminated C array, which may itself be NULL."""
    return takewhile(bool, (array[index] for index in count())) if array else iter(())


class SpeechdEngine:
    """A speech engine that calls libspeechd. Every method may block, and the constructor raises
    `OSError` if the library is not installed.
    """

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libspeechd.so.2")
        for name, (return_type, *argument_types) in _SIGNATURES.items():
            function = getattr(self._library, name)
            function.restype, function.argtypes = return_type, argument_types
        self._connection: int | None = None
        # The (output module, voice name) of the first voice listed for each language tag.
        self._voices: dict[str, tuple[bytes, bytes]] = {}

    def list_voice_tags(self) -> list[str]:
        if self._connect():
            modules = self._library.spd_list_modules(self._connection)
            for module in _iterate_array(modules):
                if module != b"dummy":
                    self._load_voices(module)
            if modules:
                self._library.free_spd_modules(modules)
        return list(self._voices)

    def speak_text(self, tag: str, text: str) -> bool:
        """Queue `text` in the voice for `tag`, and return whether the service accepted it."""
        if self._send_text(tag, text):
            return True
        # Reconnect and retry once, because speech-dispatcher may have restarted.
        self.close()
        return self._send_text(tag, text)

    def stop_speech(self) -> None:
        """Cancel this connection's speech, without affecting other speech-dispatcher clients."""
        if self._connection:
            self._library.spd_cancel(self._connection)

    def reset_output(self) -> None:
        """Do nothing, because the sound server moves speech-dispatcher's audio stream to the new
        default output automatically.
        """

    def close(self) -> None:
        if self._connection:
            self._library.spd_close(self._connection)
            self._connection = None

    def _connect(self) -> bool:
        if not self._connection:
            self._connection = self._library.spd_open(b"keenly", b"main", None, _MODE_SINGLE)
        return bool(self._connection)

    def _load_voices(self, module: bytes) -> None:
        if self._library.spd_set_output_module(self._connection, module) != 0:
            return
        array = self._library.spd_list_synthesis_voices(self._connection)
        voices = (pointer.contents for pointer in _iterate_array(array))
        # eSpeak lists each voice once per variant, such as a whisper. Sort the voices without a
        # variant first, so that `setdefault` keeps them.
        for voice in sorted(voices, key=lambda voice: voice.variant not in (None, b"none")):
            if voice.language and voice.name:
                tag = voice.language.decode(errors="replace")
                self._voices.setdefault(tag, (module, voice.name))
        if array:
            self._library.free_spd_voices(array)

    def _send_text(self, tag: str, text: str) -> bool:
        library, (module, name) = self._library, self._voices[tag]
        return bool(
            self._connect()
            and library.spd_set_output_module(self._connection, module) == 0
            and library.spd_set_language(self._connection, tag.encode()) == 0
            and library.spd_set_synthesis_voice(self._connection, name) == 0
            and library.spd_say(self._connection, _PRIORITY_MESSAGE, text.encode()) >= 0
        )
