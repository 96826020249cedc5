"""Error messages in the window's language."""

from PySide6.QtCore import QCoreApplication

from desktop.storage.errors import StoreError
from desktop.ui.widgets import isolate_bidi
from keenly_common.outputs import ProtectedStoreError
from resources.importers.errors import ImportFileError, InvalidMediaError


def translate_message(template: str, **values: object) -> str:
    """Translate `template` in the Qt translation context "Errors", and format it with `values`."""
    isolated_values = {name: isolate_bidi(str(value)) for name, value in values.items()}
    return QCoreApplication.translate("Errors", str(template)).format(**isolated_values)


def describe_error(error: Exception) -> str:
    """Return the message to show for `error`, translated if its type has a translation."""
    if isinstance(error, StoreError):
        return translate_message(error.code, path=error.path)
    if isinstance(error, ProtectedStoreError):
        return QCoreApplication.translate(
            "Errors", "{path} holds records, so it was not replaced. Choose another name."
        ).format(path=isolate_bidi(str(error.path)))
    if isinstance(error, ImportFileError):
        return translate_message(error.code, **error.details)
    if isinstance(error, InvalidMediaError):
        reason = translate_message(error.code)
        return f"{reason[0].upper()}{reason[1:]}."
    if isinstance(error, OSError) and error.strerror:
        prefix = f"{isolate_bidi(str(error.filename))}: " if error.filename else ""
        return f"{prefix}{error.strerror}."
    return str(error)
