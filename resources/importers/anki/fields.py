"""Parsing the HTML of a note field into plain text and media file names."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from resources.importers.wordlist import sanitize_text

_SOUND = re.compile(r"\[sound:([^\]]{1,300})\]")
_DIRECTIVE = re.compile(r"\[/?anki:[^\]]{0,200}\]")
_FURIGANA = re.compile(r" ?([^ \[\]]{1,20})\[([\u3040-\u30ff]+)\]")
_LINE_BREAK_TAGS = frozenset(
    ("br", "div", "p", "li", "tr", "td", "hr", "h1", "h2", "h3", "h4", "dd", "dt")
)
_HIDDEN_TAGS = frozenset(("script", "style", "rp", "title"))
# A field is truncated to `_MAX_LENGTH` (50,000) characters, which bounds the parsing time.
_MAX_LENGTH = 50_000


@dataclass(slots=True)
class NoteField:
    """The text lines and media file names of one field."""

    lines: list[str]
    pictures: list[str] = field(default_factory=list)
    sounds: list[str] = field(default_factory=list)


def read_field(content: str, is_html: bool) -> NoteField:
    """Parse the field `content`, interpreting tags and entities if `is_html`."""
    content = content[:_MAX_LENGTH]
    result = NoteField([])
    if is_html and ("<" in content or "&" in content):
        parser = _FieldParser(result)
        parser.feed(content.replace("\n", " "))
        parser.close()
        content = "".join(parser.fragments)
    if "[" in content:
        result.sounds += _SOUND.findall(content)
        content = _DIRECTIVE.sub("", _SOUND.sub(" ", content))
    result.lines = [line.strip() for line in content.split("\n") if sanitize_text(line)]
    return result


def split_furigana(text: str) -> tuple[str, str]:
    """Split `text` ("食[た]べる") into its spelling and its reading, which may be empty."""
    if "[" not in text or not _FURIGANA.search(text):
        return text, ""
    return _FURIGANA.sub(r"\1", text), _FURIGANA.sub(r"\2", text)


class _FieldParser(HTMLParser):
    def __init__(self, result: NoteField) -> None:
        super().__init__()
        self.fragments: list[str] = []
        self._result = result
        self._open_hidden_tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        source = dict(attrs).get("src")
        if source and tag == "img":
            self._result.pictures.append(source)
        elif source and tag in ("audio", "source"):
            self._result.sounds.append(source)
        elif tag in _HIDDEN_TAGS:
            self._open_hidden_tag = tag
        elif tag == "rt":
            self.fragments.append("[")
        elif tag == "ruby" or tag in _LINE_BREAK_TAGS:
            self.fragments.append(" " if tag == "ruby" else "\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open_hidden_tag:
            self._open_hidden_tag = ""
        elif tag == "rt" or tag in _LINE_BREAK_TAGS:
            self.fragments.append("]" if tag == "rt" else "\n")

    def handle_data(self, data: str) -> None:
        if not self._open_hidden_tag:
            self.fragments.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Parse a marked section such as Microsoft Word's "<![if …]>" as a comment, because
        # `HTMLParser` raises `AssertionError` for it in some Python versions.
        return self.parse_bogus_comment(i)
