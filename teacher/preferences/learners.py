"""Three algorithms that update preferences from an utterance (literal, pragmatic and neural
network), following Sumers et al. (2021). Each implements `PreferenceLearner`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Protocol

import numpy as np

from teacher.policy.preference_weights import PREFERENCE_FEATURES
from teacher.preferences.grounding import Reference, ground_phrases
from teacher.preferences.language.phrases import split_phrases
from teacher.preferences.networks import PhraseType, classify_phrase, encode_phrases, load_network
from teacher.preferences.preferences import Preferences, build_feature_vector
from teacher.preferences.scope import is_out_of_scope
from teacher.preferences.steps import RecentSteps


@dataclass(frozen=True)
class ParseResult:
    """The result of parsing one utterance: the updated `preferences`, and the `references` to
    features that it contained, which are empty if no phrase could be parsed.

    `has_ignored_phrase` is whether part of the utterance was not parsed, and so had no effect.
    """

    preferences: Preferences
    references: tuple[Reference, ...] = ()
    has_ignored_phrase: bool = False

    @property
    def is_explicit(self) -> bool:
        """Whether the utterance named a feature directly in any of its `references`."""
        return any(reference.is_explicit for reference in self.references)

    def get_directions(self) -> dict[str, int]:
        """Map each feature name to the sign (1 or -1) of its total sentiment in `references`.
        Features with a total of zero are omitted.
        """
        totals = sum(
            (reference.features * reference.sentiment for reference in self.references),
            build_feature_vector(),
        )
        return {
            name: int(np.sign(total))
            for name, total in zip(PREFERENCE_FEATURES, totals, strict=True)
            if total
        }


class PreferenceLearner(Protocol):
    """Updates the `prior` preferences with `utterance`, spoken after the `recent` steps."""

    def __call__(self, utterance: str, recent: RecentSteps, prior: Preferences) -> ParseResult: ...


MENTION_SENTIMENT = 0.35
UNMENTIONED_RETENTION = 0.95
MIN_NETWORK_OUTPUT = 0.2


def learn_literally(utterance: str, recent: RecentSteps, prior: Preferences) -> ParseResult:
    """Update `prior` with each phrase of `utterance` that has a sentiment; ignore neutral ones."""
    references, has_ignored_phrase = ground_phrases(split_phrases(utterance), recent)
    return _apply_references(
        (reference for reference in references if reference.sentiment), prior, has_ignored_phrase
    )


def learn_pragmatically(utterance: str, recent: RecentSteps, prior: Preferences) -> ParseResult:
    """Update `prior` with `utterance`, treating a neutral mention of a feature as positive and
    decaying the weights of unmentioned features.

    If any phrase names a feature, the phrases that only refer to the `recent` steps are discarded.
    """
    references, has_ignored_phrase = ground_phrases(split_phrases(utterance), recent)
    if not references:
        return ParseResult(prior, (), has_ignored_phrase)
    references = [
        replace(reference, sentiment=reference.sentiment or MENTION_SENTIMENT)
        for reference in references
    ]
    by_strength = sorted(references, key=lambda reference: abs(reference.sentiment))
    explicit = {
        abs(reference.features).argmax(): reference
        for reference in by_strength
        if reference.is_explicit
    }
    references = [
        reference for reference in references if reference in explicit.values()
    ] or references
    mentioned = np.any([reference.features for reference in references], axis=0)
    return _apply_references(
        references, prior.decay_weights(~mentioned, UNMENTIONED_RETENTION), has_ignored_phrase
    )


def learn_with_network(utterance: str, recent: RecentSteps, prior: Preferences) -> ParseResult:
    """Update `prior` with the weights that a network predicts from each phrase and `recent`."""
    references, phrases = [], split_phrases(utterance)
    for phrase in filterfalse(is_out_of_scope, phrases):
        weights = load_network("weights")(
            np.concatenate([encode_phrases([phrase]), recent.mean_features])
        )
        kind = classify_phrase(
            phrase, (PhraseType.EVALUATIVE, PhraseType.IMPERATIVE, PhraseType.DESCRIPTIVE)
        )
        references += [
            Reference(
                kind, features, float(np.clip(weight, -1, 1)), kind is not PhraseType.EVALUATIVE
            )
            for features, weight in zip(np.eye(len(PREFERENCE_FEATURES)), weights, strict=True)
            if abs(weight) >= MIN_NETWORK_OUTPUT
        ]
    return _apply_references(references, prior, any(map(is_out_of_scope, phrases)))


def _apply_references(
    references: Iterable[Reference], preferences: Preferences, has_ignored_phrase: bool
) -> ParseResult:
    references = tuple(references)
    for reference in references:
        if reference.is_explicit:
            preferences = preferences.reset_variance(reference.features != 0)
        preferences = preferences.update_posterior(reference.features, reference.sentiment)
    return ParseResult(preferences, references, has_ignored_phrase)


PREFERENCE_LEARNERS: dict[str, PreferenceLearner] = {
    "literal": learn_literally,
    "pragmatic": learn_pragmatically,
    "network": learn_with_network,
}
DEFAULT_PREFERENCE_LEARNER = "pragmatic"
"""`DEFAULT_PREFERENCE_LEARNER` is the key in `PREFERENCE_LEARNERS` with the highest accuracy on
held-out utterances, as measured by `python -m benchmarks.feedback`."""
