"""On-screen keys for accented letters that the learner's keyboard may lack."""

import unicodedata
from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from desktop.ui.exercise_view import disable_click_focus
from desktop.ui.widgets import Button, Grid
from resources import Entry

_MAX_KEYS = 10


def create_accent_keys(entries: Iterable[Entry], field: QLineEdit) -> Grid:
    """Return keys that insert the non-ASCII Latin letters of `entries` into `field`.

    Pass all of a lesson's entries, so that the keys do not reveal the spelling of one word.
    """
    characters = set(
        unicodedata.normalize("NFC", "".join(entry.label for entry in entries).lower())
    )
    letters = sorted(
        letter
        for letter in characters
        if not letter.isascii() and unicodedata.name(letter, "").startswith("LATIN")
    )
    # Show no keys if there are more than `_MAX_KEYS` (10) letters, as in Vietnamese, because an
    # incomplete set of keys would be misleading.
    key_letters = letters if len(letters) <= _MAX_KEYS else []
    keys = (
        disable_click_focus(Button(letter, partial(_insert_letter, field, letter)))
        for letter in key_letters
    )
    return Grid(keys, cell=52, centred=True, gap=0)


def _insert_letter(field: QLineEdit, letter: str) -> None:
    field.insert(letter)
    field.setFocus()
