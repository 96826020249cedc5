"""Phonetic spelling correction, because children often spell words as they sound."""

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache

from teacher.preferences.language.vocabulary import load_vocabulary

MIN_WORD_FREQUENCY = 1_000
"""A word whose count in the English frequency list is below `MIN_WORD_FREQUENCY` is treated as a
possible misspelling."""
COMMON_WORD_FREQUENCY = 4_000
MIN_SIMILARITY = 0.8
PHONETIC_MATCH_BONUS = 0.32
_PHONETIC_RULES = (
    (r"(?<=...)in$", "ing"),
    (r"s?(tio|sio|t?[sc]h[aeiou])n", "Sn"),
    (r"ough$|ph", "f"),
    (r"gh|(?<=w)h|^w(?=r)|^k(?=n)|(?<=s)t(?=en)|t(?=ch)", ""),
    (r"c(?=[eiy])|z", "s"),
    (r"qu?|kw", "kw"),
    (r"c(?!h)", "k"),
    (r"dg", "j"),
    (r"(.)\1+", r"\1"),
    (r"(?<=.)e$", ""),
    (r"^[aeiou]+", "A"),
    (r"(?<=.)[aeiouy]+(?=.)", ""),
    (r"[aeiouy]$", "A"),
)
_CONTRACTIONS = (
    (r"^(do|does|did|is|are|was|were|would|could|should|have|has)n'?t$", r"\1 not"),
    (r"'m$", " am"),
    (r"'re$", " are"),
    (r"'d$", " would"),
    (r"'ve$", " have"),
    (r"'ll$", " will"),
    (r"^(it|that|there|what|this|\w+ing)'s$", r"\1 is"),
    (r"'s$", "s"),
)


@lru_cache(maxsize=4096)
def correct_spelling(text: str) -> str:
    """Return the corrected or expanded form of `text`, or `text` itself if there is none."""
    vocabulary = load_vocabulary()
    if text in vocabulary.spellings:
        return vocabulary.spellings[text]
    for pattern, expansion in _CONTRACTIONS:
        if re.search(pattern, text):
            return " ".join(map(correct_spelling, re.sub(pattern, expansion, text).split()))
    if not (text.isascii() and text.isalpha()) or len(text) < 3 or is_word(text):
        return text
    for collapsed in (re.sub(r"(.)\1{2,}", replacement, text) for replacement in (r"\1\1", r"\1")):
        if collapsed in _build_phonetic_index():
            return collapsed
    return _find_nearest_word(re.sub(r"(.)\1{2,}", r"\1", text)) or text


def is_word(text: str) -> bool:
    """Return whether `text` is in the vocabulary or is a sufficiently frequent English word."""
    vocabulary = load_vocabulary()
    return (
        vocabulary.tag_word(text).role != "foreign"
        or vocabulary.frequencies.get(text, 0) >= MIN_WORD_FREQUENCY
    )


def _find_nearest_word(text: str) -> str | None:
    phonetic_key = _compute_phonetic_key(text)
    letters = sorted(text)
    matcher = SequenceMatcher(b=text)
    # If `text` is a rare but valid English word, only a word with the same phonetic key or the same
    # letters may replace it.
    is_english = text in load_vocabulary().frequencies
    # Double the bonus for a phonetic key of more than 4 characters, which rarely matches an
    # unrelated word.
    bonus = PHONETIC_MATCH_BONUS * (2 if len(phonetic_key) > 4 else 1)
    scores = {}
    for word, candidate_key in _build_phonetic_index().items():
        is_similar = candidate_key == phonetic_key or (
            word[0] == text[0] and sorted(word) == letters
        )
        if is_english and load_vocabulary().tag_word(word).role == "feeling":
            continue
        if is_similar or (not is_english and word[0] == text[0] and abs(len(word) - len(text)) < 3):
            matcher.set_seq1(word)
            if (score := matcher.ratio() + bonus * is_similar) >= MIN_SIMILARITY:
                scores[word] = score + 0.01 * len(str(load_vocabulary().frequencies.get(word, 0)))
    return max(scores, key=scores.__getitem__, default=None)


def _compute_phonetic_key(text: str) -> str:
    for pattern, replacement in _PHONETIC_RULES:
        text = re.sub(pattern, replacement, text)
    return text


@cache
def _build_phonetic_index() -> dict[str, str]:
    vocabulary = load_vocabulary()
    sentiment_words = [
        word
        for word in vocabulary.vader.lexicon
        if vocabulary.frequencies.get(word, 0) >= COMMON_WORD_FREQUENCY
    ]
    patterns = " ".join(pattern.pattern for pattern, _ in vocabulary.idioms).replace(r"\b", " ")
    in_idioms = re.findall(r"[a-z]{4,}", patterns)
    in_idioms = [word for word in in_idioms if word in vocabulary.frequencies]
    return {
        word: _compute_phonetic_key(word)
        for word in (*vocabulary.words, *sentiment_words, *in_idioms)
    }
