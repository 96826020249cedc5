"""Scores whether a phrase requests more or less of its subject, from -1 to 1.

The VADER sentiment analyser scores how positive the words are. It scores "too many quizzes" and
"fewer quizzes" as neutral, and detects negation only within three words, so this module handles
quantifiers and negation itself.
"""

from teacher.preferences.language.phrases import Phrase
from teacher.preferences.language.vocabulary import load_vocabulary

STRONG_SENTIMENT = 0.7
WEAK_SENTIMENT = 0.5
MIN_VALENCE = 0.3
BOREDOM_PATTERN = "boring|bored|dull|tedious"
_COPULA = "is|are|was|were"


def compute_sentiment(phrase: Phrase) -> float:
    """Return the sentiment of `phrase`, from -1 to 1; 0 if it is neutral."""
    negation = -1 if phrase.find_words("not") else 1
    valence = compute_valence(phrase)
    if (amount := _score_quantifier(phrase, negation, valence)) is not None:
        return amount * _get_intensity(phrase)
    if valence:
        return negation * valence
    is_request = bool(phrase.find_words("want")) or phrase.has_pattern("^(do not|never)")
    if phrase.find_words("hardly"):
        return WEAK_SENTIMENT
    if phrase.find_words("always") and (
        negation < 0 or not is_request or phrase.has_pattern("why")
    ):
        return -WEAK_SENTIMENT
    if phrase.quality and not is_request:
        return -negation * WEAK_SENTIMENT
    return negation * WEAK_SENTIMENT if is_request or negation < 0 else 0.0


def compute_valence(phrase: Phrase) -> float:
    """Return the VADER score of `phrase` before negation, ignoring topic words such as "breaks"."""
    is_boredom = phrase.topic and phrase.has_pattern(BOREDOM_PATTERN)
    text = " ".join(
        word.text if word.role == "feeling" or word.text in ("very", "really", "so") else "it"
        for word in phrase.words
    )
    score: float = load_vocabulary().vader.polarity_scores(text + " boring" * bool(is_boredom))[
        "compound"
    ]
    return score and max(abs(score), MIN_VALENCE) * (1 if score > 0 else -1)


def _score_quantifier(phrase: Phrase, negation: int, valence: float) -> float | None:
    """Return the score of "too", "enough", "stop", "more" or "less" in `phrase`, or None."""
    following = [*phrase.words[1:], None]
    # Ignore a quantifier that modifies only a sentiment word, as in "it is more fun". Keep it if a
    # noun follows, as in "more fun quizzes".
    roles = {
        word.role
        for word, next_word in zip(phrase.words, following, strict=True)
        if not (next_word and next_word.role == "feeling" and _is_predicate(phrase, word.text))
    }
    if "too" in roles:
        return 0.0 if phrase.has_pattern(f"({_COPULA}) not") else -STRONG_SENTIMENT
    if "enough" in roles and not (valence and phrase.has_pattern(r"(good|fun|nice|well) enough")):
        if negation < 0 or "hardly" in roles:
            return STRONG_SENTIMENT
        return 0.0 if phrase.quality else -STRONG_SENTIMENT
    if "stop" in roles:
        return -negation * STRONG_SENTIMENT
    if amounts := [word.role for word in phrase.find_words("more", "less") if word.role in roles]:
        direction = -1 if "less" in amounts else 1
        is_inverted = valence < 0 and phrase.has_pattern("hate|dislike|would be|is|are")
        if is_inverted and phrase.has_pattern("hate .* (more|less)$"):
            return -STRONG_SENTIMENT
        return direction * negation * (-STRONG_SENTIMENT if is_inverted else STRONG_SENTIMENT)
    return -valence if valence and phrase.find_words("less") else None


def _is_predicate(phrase: Phrase, amount: str) -> bool:
    return amount in ("more", "less", "too") and not phrase.has_pattern(
        f"{amount} \\w+ (?!(to|for|than|now|please|when|with)\\b)\\w+|{amount} (like|helps?)"
    )


def _get_intensity(phrase: Phrase) -> float:
    if phrase.has_pattern(
        "way|far|much (too|more|less)|lots? (more|less|fewer)|never|no|stop|really"
    ):
        return 1.3
    return 0.6 if phrase.has_pattern("bit|little|slightly|few more") else 1.0
