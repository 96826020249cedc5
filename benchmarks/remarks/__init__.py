"""Loads and scores the utterances that evaluate the preference parsers.

A language model wrote and labelled the utterances, and wrote blind.csv without access to the
parser's code. The out-of-scope data sets contain requests that no preference covers, so their
utterances must not change any preference weight.
"""

from pathlib import Path

import numpy as np

from teacher.preferences import Preferences, RecentSteps
from teacher.preferences.learners import PreferenceLearner
from teacher.preferences.training.dataset import (
    DEVELOPMENT_PATH,
    LabelledUtterance,
    read_utterances,
)


def is_parsed_correctly(example: LabelledUtterance, learner: PreferenceLearner) -> bool:
    """Return whether the sign of every preference weight that `learner` infers from `example.text`
    equals the sign that `example` expects.
    """
    recent = RecentSteps.from_steps(("teach", "recognise", "spell", "recognise", "cue"))
    posterior = learner(example.text, recent, Preferences()).preferences
    return np.array_equal(
        np.sign(list(posterior.get_weights().values())), example.get_expected_signs(recent)
    )


def load_utterances(name: str) -> list[LabelledUtterance]:
    """Return the utterances in the data set `name`."""
    path = Path(__file__).with_name(f"{name}.csv")
    return read_utterances(DEVELOPMENT_PATH if name == "development" else path)
