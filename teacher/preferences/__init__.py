"""Infers a learner's preferences from their free-text utterances.

`teacher.preferences.learners` parses utterances. It loads word lists, so it is not imported here.
"""

from teacher.policy.preference_weights import PREFERENCE_FEATURES
from teacher.preferences.language import MAX_UTTERANCE_LENGTH
from teacher.preferences.preferences import Preferences
from teacher.preferences.steps import RecentSteps

__all__ = ["MAX_UTTERANCE_LENGTH", "PREFERENCE_FEATURES", "Preferences", "RecentSteps"]
