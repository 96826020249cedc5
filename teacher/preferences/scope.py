"""Detects phrases whose request cannot be expressed as a preference weight.

A weight applies to one of `PREFERENCE_FEATURES` across all words of a lesson. A phrase that
mentions a feature only incidentally, such as "stop asking this word" or "hints when I type", must
not change that feature's weight.
"""

import re
from itertools import pairwise

from teacher.preferences.language.phrases import Phrase
from teacher.preferences.language.vocabulary import load_vocabulary

_COPULAS = ("is", "are", "was", "were")
_LINKING_VERBS = (*_COPULAS, "make", "makes")
_DETERMINERS = ("a", "an", "the", "some", "my")
_PLURAL = re.compile(r"(?!thanks|helps|sucks|rocks|hurts)\w+[^su]s")
_MIN_VALENCE = 0.5


def is_out_of_scope(phrase: Phrase) -> bool:
    """Return whether `phrase` is about something other than the preference features."""
    if phrase.find_words("elsewhere") or _has_unknown_object(phrase) or _has_feeling_object(phrase):
        return True
    return any(pattern.search(phrase.text) for pattern in load_vocabulary().out_of_scope_patterns)


def _has_unknown_object(phrase: Phrase) -> bool:
    """Return whether `phrase` has an unknown word that may be its grammatical object.

    Unknown words are allowed after a topic and a linking verb ("the chimes are ...") if the phrase
    also contains a sentiment word.
    """
    previous_role = ""
    for word in phrase.words:
        if word.role == "foreign":
            return True
        if previous_role == "topic" and word.text in _LINKING_VERBS:
            return bool(phrase.find_words("foreign")) and not phrase.find_words("feeling")
        previous_role = word.role
    return False


def _has_feeling_object(phrase: Phrase) -> bool:
    """Return whether `phrase` requests a noun in the sentiment lexicon, such as "reward"."""
    is_request = phrase.find_words("want", "more", "less", "stop") or phrase.has_pattern(
        "^(show|teach)"
    )
    if not is_request or phrase.has_pattern("|".join(_COPULAS)):
        return False
    valences, last_word = load_vocabulary().vader.lexicon, phrase.words[-1]
    return any(
        abs(valences[word.text]) < _MIN_VALENCE
        or _PLURAL.fullmatch(word.text)
        or (word is last_word and previous_word.text in _DETERMINERS)
        for previous_word, word in pairwise(phrase.words)
        if word.role == "feeling"
    )
