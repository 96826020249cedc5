"""The response model: probability matching, with slips.

Offered pictures y, the learner selects each in proportion to Σ_c P(c | y) m(c). An answer is
therefore encoded as two vectors over the categories, the `selected` picture and the sum of all
those `offered`, and its probability is the ratio of their dot products with m. Naming a concept or
typing a word is the case in which every meaning is offered.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from teacher.belief.attention import INATTENTIVE_SLIP
from teacher.core.arrays import FloatArray
from teacher.core.guessing import TYPED_GUESS_PROBABILITY
from teacher.core.student_model import StudentModel


@dataclass(frozen=True)
class EncodedAnswer:
    """An answer encoded for `compute_likelihood`.

    `selected` is P(concept | picture) for the chosen picture, and `offered` is its sum over all
    choices; both have shape (word, category). `guess_probability` is, for each word, the
    probability that a random response gives this answer.
    """

    selected: FloatArray
    offered: FloatArray
    guess_probability: FloatArray

    @classmethod
    def from_choice(cls, options: FloatArray, selected_index: int) -> Self:
        """Encode the choice of row `selected_index` of `options`, each row P(concept | picture)."""
        guess_probability = np.full(1, 1 / len(options), dtype=np.float32)
        return cls(
            options[None, selected_index], options.sum(axis=0, keepdims=True), guess_probability
        )

    @classmethod
    def from_free_recall(cls, is_correct: bool, category_count: int) -> Self:
        """Encode a typed answer over `category_count` categories: category 0 if `is_correct`, and
        all the other categories otherwise.
        """
        selected = ((np.arange(category_count) == 0) == is_correct).astype(np.float32)[None]
        guess_probability = np.full(
            1,
            TYPED_GUESS_PROBABILITY if is_correct else 1 - TYPED_GUESS_PROBABILITY,
            dtype=np.float32,
        )
        return cls(selected, np.ones_like(selected), guess_probability)

    def compute_likelihood(self, competitor_odds: FloatArray, model: StudentModel) -> FloatArray:
        """Return P(answer) by (word, attention level, particle), given `competitor_odds`."""
        selected = self.selected[:, :1, None] + self.selected[:, None, 1:] @ competitor_odds
        offered = self.offered[:, :1, None] + self.offered[:, None, 1:] @ competitor_odds
        slips = get_slip_probabilities(model)[:, None]
        probability: FloatArray = (1 - slips) * (
            selected / offered
        ) + slips * self.guess_probability[:, None, None]
        return probability


def get_slip_probabilities(model: StudentModel) -> FloatArray:
    """Return the probability of a random answer under `model`, by attention level."""
    return model.slip + INATTENTIVE_SLIP


def compute_error_probability(error_odds: FloatArray, model: StudentModel) -> FloatArray:
    """Convert `error_odds` to a probability after raising them to the power
    `model.doubt_sharpness`, so that the result still differs between well-known words.
    """
    tempered_odds = np.exp(model.doubt_sharpness * np.log(error_odds))
    probability: FloatArray = tempered_odds / (1 + tempered_odds)
    return probability
