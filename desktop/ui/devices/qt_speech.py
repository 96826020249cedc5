"""Speech on Windows and macOS, through Qt's engines."""

from PySide6.QtCore import QObject
from PySide6.QtTextToSpeech import QTextToSpeech


class QtSpeechEngine(QObject):
    """A speech engine that wraps `QTextToSpeech`. `name` is the Qt engine name, or "" for the
    platform's default engine.
    """

    def __init__(self, parent: QObject, name: str) -> None:
        super().__init__(parent)
        self._name = name
        self.speech = QTextToSpeech(name, self)

    def list_voice_tags(self) -> list[str]:
        """Return the language tags of the installed voices."""
        # Do not check `QTextToSpeech.state()`: it is `Error` whenever no voice matches the system
        # locale, even if other voices are installed.
        return [locale.name() for locale in self.speech.availableLocales()]

    def speak_text(self, tag: str, text: str) -> bool:
        """Speak `text` in the voice for `tag`, and return whether that voice exists."""
        locale = next(
            (candidate for candidate in self.speech.availableLocales() if candidate.name() == tag),
            None,
        )
        if locale is None:
            return False
        if self.speech.locale() != locale:
            self.speech.setLocale(locale)
        self.speech.say(text)
        return True

    def stop_speech(self) -> None:
        self.speech.stop()

    def reset_output(self) -> None:
        """Recreate the `QTextToSpeech` object, so that it uses the current default audio output.

        The Windows engine keeps using the output that was the default when it was created.
        """
        self.speech.stop()
        self.speech.deleteLater()
        self.speech = QTextToSpeech(self._name, self)

    def close(self) -> None:
        self.speech.stop()
