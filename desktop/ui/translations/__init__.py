"""Interface translations. `python -m desktop.ui.translations` updates the catalogues."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

TRANSLATIONS_DIRECTORY = Path(__file__).parent
# `LANGUAGE_NAMES` maps each profile language code to its native name. Courses are translated into
# all of these languages. The interface falls back to English for a language that has no catalogue
# in `TRANSLATIONS_DIRECTORY`.
LANGUAGE_NAMES = {
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "de": "Deutsch",
    "it": "Italiano",
    "pt": "Português",
    "nl": "Nederlands",
    "ja": "日本語",
    "zh": "中文",
    "ar": "العربية",
}


def get_system_language() -> str:
    """Return the system's language code if it is supported, otherwise "en"."""
    language = QLocale.system().name().partition("_")[0]
    return language if language in LANGUAGE_NAMES else "en"


class Translator(QObject):
    """Installs Keenly's and Qt's translations. They are removed when this object is deleted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._installed: list[QTranslator] = []
        self._language = ""

    def install_language(self, requested_language: str) -> None:
        """Install the catalogues and locale for `requested_language`, or for English if it has
        none.
        """
        language = (
            requested_language
            if (TRANSLATIONS_DIRECTORY / f"keenly_{requested_language}.qm").exists()
            else "en"
        )
        if language == self._language:
            return
        self._language = language
        QLocale.setDefault(QLocale(language))
        for translator in self._installed:
            QCoreApplication.removeTranslator(translator)
            translator.deleteLater()
        qt_directory = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        files = [
            qt_directory / f"qtbase_{language}.qm",
            TRANSLATIONS_DIRECTORY / f"keenly_{language}.qm",
        ]
        self._installed = [QTranslator(self) for _ in files]
        for translator, file in zip(self._installed, files, strict=True):
            translator.load(str(file))
            QCoreApplication.installTranslator(translator)
