"""Maps each phrase of a learner's utterance to the preference features that it refers to: those
that it names, those of the last lesson step, or the mean over the recent steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from teacher.core.arrays import FloatArray
from teacher.preferences.language.phrases import Phrase
from teacher.preferences.language.sentiment import (
    BOREDOM_PATTERN,
    WEAK_SENTIMENT,
    compute_sentiment,
    compute_valence,
)
from teacher.preferences.language.vocabulary import Token
from teacher.preferences.networks import PhraseType, classify_phrase
from teacher.preferences.preferences import build_feature_vector
from teacher.preferences.scope import is_out_of_scope
from teacher.preferences.steps import RecentSteps

IMPLICIT_REFERENCE_WEIGHT = 0.5
"""`IMPLICIT_REFERENCE_WEIGHT` scales the sentiment of a phrase that names no feature, such as "that
was fun", because such a phrase is weaker evidence."""
MAX_MENTION_WORDS = 4
_QUANTIFIER_ROLES = ("more", "less", "too", "enough", "stop")
_LIST_CONJUNCTIONS = ("and", "or", "nor", "plus", "|")


@dataclass(frozen=True, eq=False)
class Reference:
    """A `sentiment` about `features`. `is_explicit` is whether the phrase named the features."""

    kind: PhraseType
    features: FloatArray
    sentiment: float
    is_explicit: bool


def ground_phrases(phrases: Sequence[Phrase], recent: RecentSteps) -> tuple[list[Reference], bool]:
    """Return the references parsed from `phrases`, and whether any phrase was ignored because it is
    out of scope or could not be interpreted.
    """
    references, has_ignored_phrase = [], False
    for index, phrase in enumerate(phrases):
        if is_out_of_scope(phrase):
            has_ignored_phrase = True
        elif phrase.conjunction in ("before", "until"):
            continue
        elif reference := _ground_phrase(phrases, index, recent):
            references.append(reference)
        elif phrase.topic or phrase.quality or phrase.find_words(*_QUANTIFIER_ROLES):
            has_ignored_phrase = True
    return references, has_ignored_phrase


def _ground_phrase(phrases: Sequence[Phrase], index: int, recent: RecentSteps) -> Reference | None:
    phrase, previous = phrases[index], phrases[index - 1] if index else None
    # A pronoun after an out-of-scope phrase refers to that phrase, as in "I went to the beach and
    # it was great". The rule does not apply if `previous` has one word, which is probably a
    # greeting.
    follows_other_subject = previous and is_out_of_scope(previous) and len(previous.words) > 1
    if phrase.topic or phrase.quality:
        if follows_other_subject and not phrase.topic and phrase.has_pattern("^(it|they)"):
            return None
        return _ground_explicit_phrase(phrase, _resolve_sentiment(phrases, index))
    if (
        previous
        and previous.topic
        and phrase.find_words(*_QUANTIFIER_ROLES)
        and not is_out_of_scope(previous)
    ):
        # A phrase with a quantifier but no topic takes the topic of `previous`, as in "I like
        # quizzes, but there are too many."
        return _create_reference(previous.topic, compute_sentiment(phrase), phrase)
    if follows_other_subject or (
        previous and phrase.conjunction != "|" and is_out_of_scope(previous)
    ):
        return None
    return _ground_implicit_phrase(phrase, recent)


def _resolve_sentiment(phrases: Sequence[Phrase], index: int) -> float:
    """Return the sentiment of `phrases[index]`.

    A neutral phrase takes the sentiment of a related phrase, such as "chimes" in "no typing or
    chimes" and "quizzes" in "quizzes? Ugh".
    """
    phrase = phrases[index]
    if phrase.conjunction == "than":
        return -((index and _resolve_sentiment(phrases, index - 1)) or WEAK_SENTIMENT)
    if not phrase.is_neutral:
        return compute_sentiment(phrase)
    is_list_item = index and phrases[index - 1].topic and phrase.conjunction in _LIST_CONJUNCTIONS
    if is_list_item and (sentiment := _resolve_sentiment(phrases, index - 1)):
        return sentiment
    following = next(
        (candidate for candidate in phrases[index + 1 :] if not candidate.is_neutral), None
    )
    is_completion = following and (
        following.conjunction in _LIST_CONJUNCTIONS[:-1]
        or not (following.topic or following.quality)
    )
    return compute_sentiment(following) if following and is_completion else 0.0


def _ground_explicit_phrase(phrase: Phrase, sentiment: float) -> Reference | None:
    topic, quality = phrase.topic, phrase.quality
    if not sentiment and not _is_mention(phrase):
        return None
    if topic and (not quality or _is_topic_complaint(phrase, topic, quality, sentiment)):
        return _create_reference(topic, sentiment, phrase)
    assert quality
    if phrase.has_pattern(BOREDOM_PATTERN):
        # A word such as "boring" always gives `quality` a negative sentiment. A negated one, as in
        # "it is not boring", gives no reference.
        return (
            None
            if phrase.has_pattern("(is|was|am) not")
            else _create_reference(quality, -abs(sentiment), phrase)
        )
    return _create_reference(quality, sentiment, phrase)


def _is_mention(phrase: Phrase) -> bool:
    """Return whether `phrase` is a short neutral mention of a feature, such as "spelling next".

    A neutral phrase of more than `MAX_MENTION_WORDS` words is rejected as a probable parsing error.
    """
    is_short = len(phrase.words) <= MAX_MENTION_WORDS
    return phrase.is_neutral and is_short and classify_phrase(phrase) is not PhraseType.OTHER


def _is_topic_complaint(phrase: Phrase, topic: Token, quality: Token, sentiment: float) -> bool:
    """Return whether the sentiment applies to `topic` instead of `quality`.

    "Typing is too hard" requests less typing, whereas "quizzes are too hard" requests lower
    difficulty.
    """
    if quality.feature == topic.feature or topic.rank > 2:
        return False
    if quality.feature == "variety":
        return phrase.has_pattern(BOREDOM_PATTERN)
    is_complaint = sentiment < 0 and (quality.sign > 0 or phrase.has_pattern("slow"))
    return is_complaint and topic.feature != "questions"


def _create_reference(subject: Token, sentiment: float, phrase: Phrase) -> Reference:
    kind = classify_phrase(phrase, (PhraseType.IMPERATIVE, PhraseType.DESCRIPTIVE))
    return Reference(
        kind, build_feature_vector(**{subject.feature: subject.sign}), sentiment, is_explicit=True
    )


def _ground_implicit_phrase(phrase: Phrase, recent: RecentSteps) -> Reference | None:
    """Return the reference for a `phrase` that names no feature, or None if it expresses nothing.

    An evaluation ("that was fun") refers to `recent.mean_features`, and a command ("stop that")
    refers to `recent.last_features`.
    """
    if not (compute_valence(phrase) or phrase.find_words(*_QUANTIFIER_ROLES)) or not (
        sentiment := compute_sentiment(phrase)
    ):
        return None
    kind = classify_phrase(phrase, (PhraseType.EVALUATIVE, PhraseType.IMPERATIVE))
    features = recent.mean_features if kind is PhraseType.EVALUATIVE else recent.last_features
    return (
        Reference(kind, features, IMPLICIT_REFERENCE_WEIGHT * sentiment, is_explicit=False)
        if features.any()
        else None
    )
