"""Tags each word of an utterance with its role. The word lists are in english.toml."""

import re
import tomllib
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spellchecker import SpellChecker
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


@dataclass(frozen=True)
class Token:
    """A tagged word. `role` is topic, quality, feeling, foreign, or a role in english.toml."""

    text: str
    role: str
    feature: str = ""
    sign: int = 1
    rank: int = 0


class Vocabulary:
    """The word lists of english.toml, English word frequencies, and the VADER analyser."""

    def __init__(self) -> None:
        config = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))
        self.frequencies: dict[str, int] = SpellChecker().word_frequency.dictionary
        self.spellings: dict[str, str] = config["spellings"]
        self.idioms = [
            (re.compile(pattern), replacement) for pattern, replacement in config["idioms"]
        ]
        self.out_of_scope_patterns = [re.compile(pattern) for pattern in config["out_of_scope"]]
        self.vader = SentimentIntensityAnalyzer()
        self.vader.lexicon.update(config["feelings"])
        groups = [{"role": role, "words": words} for role, words in config["roles"].items()]
        groups += [{"role": "topic", **group} for group in config["topics"]]
        groups += [{"role": "quality", **group} for group in config["qualities"]]
        self.words = {
            text: Token(
                text,
                group["role"],
                group.get("feature", ""),
                group.get("sign", 1),
                group.get("rank", 0),
            )
            for group in groups
            for text in _expand_inflections(group["words"], self.frequencies)
        }

    def tag_word(self, text: str) -> Token:
        """Return the token for `text`, with the role "foreign" if it is unknown."""
        is_adverb = text.endswith("ly") and len(text) > 6 and text in self.frequencies
        role = "feeling" if text in self.vader.lexicon else "plain" if is_adverb else "foreign"
        return self.words.get(text) or Token(text, role)


def _expand_inflections(entries: str, english: Container[str]) -> Iterator[str]:
    for entry in entries.split():
        yield (base := entry.rstrip("*"))
        if entry != base:
            stems = (base.removesuffix("e"), base + base[-1])
            endings = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
            yield from (
                inflection for inflection in (f"{base}s", *endings) if inflection in english
            )


@cache
def load_vocabulary() -> Vocabulary:
    """Return the shared `Vocabulary`, loading it on the first call."""
    return Vocabulary()
