"""The marker for translatable text in modules that must not import Qt."""


def QT_TRANSLATE_NOOP(context: str, text: str) -> str:  # noqa: N802
    """Return `text` unchanged. lupdate extracts it under `context`; both must be literals."""
    return text
