"""The normalisation of text that is compared, searched or used as a key."""

import unicodedata


def normalize_text(
    text: str, *, separator: str | None = None, strip_diacritics: bool = False
) -> str:
    """Return `text` case-folded and in Unicode compatibility form.

    If `separator` is given, it replaces each run of whitespace, and both ends are trimmed.
    `strip_diacritics` removes combining marks. Stored ids are hashed from the result, so the
    result for a given input must never change.
    """
    text = unicodedata.normalize("NFKD" if strip_diacritics else "NFKC", text).casefold()
    if strip_diacritics:
        text = "".join(character for character in text if not unicodedata.combining(character))
    return text if separator is None else separator.join(text.split())
