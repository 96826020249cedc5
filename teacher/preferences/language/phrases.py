"""Splits an utterance into phrases, each with at most one request or opinion."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from keenly_common.errors import UserError
from keenly_common.text import normalize_text
from teacher.preferences.language import MAX_UTTERANCE_LENGTH
from teacher.preferences.language.spelling import correct_spelling, is_word
from teacher.preferences.language.vocabulary import Token, load_vocabulary

_EMOTICON_PATTERNS = {
    "good": r"[:;=]-?[)d](?!\w)|<3|[👍😀😃😄😁😊🙂😍🥰❤🎉👏]",
    "bad": r"[:=]'?-?\(|[👎🙁☹😞😠😡😢😭😩😫🤮]",
}
_TOKEN_PATTERN = re.compile(r"\w+(?:'\w+)?|[,.;:!?&\n—]| - ")
_CONJUNCTION_PATTERN = re.compile(
    r"\b(and|or|nor|plus|than|but|because|although|though|however|except|before|until"
    r"|so(?= (?:i|please|can|could|make|give|stop|let|no|do|skip|more|less|fewer)\b))\b|(\|)"
)
_CLAUSE_OPENERS = {
    "more",
    "less",
    "fewer",
    "too",
    "stop",
    "no",
    "not",
    "i",
    "it",
    "make",
    "give",
    "can",
}
_CONTINUATION_WORDS = {
    "is",
    "are",
    "was",
    "were",
    "that",
    "when",
    "while",
    "if",
    "get",
    "be",
    "with",
    "make",
}
_POLAR_ROLES = ("more", "less", "too", "enough", "stop", "not", "feeling")
_NEUTRAL_ROLES = {"topic", "plain", "foreign", "elsewhere"}


@dataclass(frozen=True)
class Phrase:
    """A sequence of tagged `words`. `conjunction` is the word that links the phrase to the previous
    one, or "|" if only punctuation separates them.
    """

    words: tuple[Token, ...]
    conjunction: str = ""

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def find_words(self, *roles: str) -> list[Token]:
        """Return the words whose role is in `roles`."""
        return [word for word in self.words if word.role in roles]

    def has_pattern(self, pattern: str) -> bool:
        """Return whether the regular expression `pattern` matches whole words of the text."""
        return re.search(rf"\b({pattern})\b", self.text) is not None

    @property
    def topic(self) -> Token | None:
        """The topic word with the lowest rank, if any."""
        return min(self.find_words("topic"), key=lambda word: word.rank, default=None)

    @property
    def quality(self) -> Token | None:
        """The first quality word, if any."""
        return next(iter(self.find_words("quality")), None)

    @property
    def is_neutral(self) -> bool:
        """Whether no word carries sentiment, as in "the quizzes"."""
        return all(word.role in _NEUTRAL_ROLES for word in self.words)


def split_phrases(utterance: str) -> list[Phrase]:
    """Return the phrases of `utterance`. Raise UserError if it exceeds MAX_UTTERANCE_LENGTH."""
    if len(utterance) > MAX_UTTERANCE_LENGTH:
        raise UserError(f"A remark can have at most {MAX_UTTERANCE_LENGTH} characters.")
    phrases: list[Phrase] = []
    conjunction, start = "", 0
    text = _normalize_utterance(utterance) + "|"
    for match in _CONJUNCTION_PATTERN.finditer(text):
        if words := tuple(map(load_vocabulary().tag_word, text[start : match.start()].split())):
            phrases += _split_run_on(words, conjunction)
            conjunction = ""
        conjunction, start = match[1] or conjunction or "|", match.end()
    return phrases


def _normalize_utterance(utterance: str) -> str:
    text = normalize_text(re.sub("[’‘`´]", "'", utterance))
    for valence_word, pattern in _EMOTICON_PATTERNS.items():
        text = re.sub(pattern, f", {valence_word}, ", text)
    tokens = [
        token if token[0].isalnum() or token == "&" else "|"
        for token in _TOKEN_PATTERN.findall(text)
    ]
    normalized = " | ".join(
        map(_replace_idioms, " ".join(map(correct_spelling, tokens)).split("|"))
    )
    return "" if _is_another_language(tokens, normalized.split()) else normalized


def _is_another_language(tokens: list[str], normalized: list[str]) -> bool:
    """Return whether the utterance is probably not English: at least half of its alphabetic
    `tokens` are not English words, and the spelling-corrected `normalized` still has an unknown
    word.
    """
    english = [is_word(token) for token in tokens if token.isalpha()]
    has_unknown_word = any(
        token.isalpha() and load_vocabulary().tag_word(token).role == "foreign"
        for token in normalized
    )
    return has_unknown_word and 2 * sum(english) <= len(english)


def _replace_idioms(clause: str) -> str:
    for pattern, replacement in load_vocabulary().idioms:
        clause = pattern.sub(replacement, " ".join(clause.split()))
    return clause


def _split_run_on(words: tuple[Token, ...], conjunction: str) -> Iterator[Phrase]:
    """Split `words` into requests that lack a conjunction, as in "less typing more listening"."""
    for index in range(1, len(words)):
        if words[index].text not in _CLAUSE_OPENERS or words[index - 1].text in _CONTINUATION_WORDS:
            continue
        head, rest = Phrase(words[:index], conjunction), Phrase(words[index:])
        first, second = _find_subjects(head), _find_subjects(rest)
        is_contrast = words[index].text == "not" and rest.words[1:2] == tuple(second[:1])
        changes_subject = first and second and first[-1].feature != second[0].feature
        # Do not split if `rest` only describes the topic of `head`, as in "make the questions more
        # hard", which is a single request.
        is_modifier = rest.quality and not rest.topic and not head.find_words(*_POLAR_ROLES)
        if changes_subject and not is_modifier and (is_contrast or not head.is_neutral):
            yield head
            yield from _split_run_on(rest.words, "|")
            return
    yield Phrase(words, conjunction)


def _find_subjects(phrase: Phrase) -> list[Token]:
    # Words with a `rank` of 2 or more are generic verbs such as "ask". They are excluded because
    # they introduce the subject of the phrase without naming it.
    return [word for word in phrase.find_words("topic", "quality") if word.rank < 2]
