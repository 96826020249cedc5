"""Labelled utterances, all written and labelled by a language model."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

from teacher.core.arrays import FloatArray
from teacher.preferences.preferences import build_feature_vector
from teacher.preferences.steps import RecentSteps

DEVELOPMENT_PATH = Path(__file__).with_name("development.csv")


class LabelledUtterance(NamedTuple):
    """An utterance `text` and its expected effect. `label` is a list of feature names with signs
    ("typing- cues+"), "praise", "blame", or empty if no weight should change.
    """

    group: str
    label: str
    text: str

    def get_expected_signs(self, recent: RecentSteps) -> FloatArray:
        """Return the expected sign of each weight's change after the `recent` steps."""
        if self.label in ("praise", "blame"):
            return np.array(
                np.sign(recent.mean_features if self.label == "praise" else -recent.mean_features)
            )
        return build_feature_vector(
            **{item[:-1]: int(f"{item[-1]}1") for item in self.label.split()}
        )


def read_utterances(path: Path) -> list[LabelledUtterance]:
    """Return the utterances in the CSV file at `path`."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            LabelledUtterance(row["group"], row["wish"], row["remark"])
            for row in csv.DictReader(file)
        ]
