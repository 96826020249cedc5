"""Infers each cue's effect on attention, by context. Based on Blumberg's clicker training.

Each cue has an exact filter over hypotheses about its effect, joint with the attention level. The
attention Markov chain mixes within a few steps, so only recoveries soon after a cue, in excess of
the spontaneous recovery rate, are evidence for its effect.

Most of the prior mass is on hypotheses with the same effect in all contexts. The rest,
`SPLIT_PRIOR`, is on split hypotheses, which have one effect in one of `CONTEXTS` and a different
effect outside it.
"""

from collections import deque
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

import numpy as np

from teacher.core.actions import CUE_KINDS, CueKind
from teacher.core.arrays import BoolArray, FloatArray, normalize_weights

CONTEXTS = ("eyes_closed", "looking_away", "errors", "late")
LATE_SECONDS = 600.0
SPLIT_PRIOR = 0.1
SPLIT_THRESHOLD = 0.5
"""A cue's effect is reported as context-dependent if the posterior probability of that exceeds
`SPLIT_THRESHOLD` (0.5), which is nine times the prior odds."""
DISTRACTION_PROBABILITY = 0.04
"""The probability that a cue distracts an attentive learner."""

_HABITUATION_FACTORS = (0.99, 0.9)
_UNSPLIT_HYPOTHESES = [
    (0, effect, effect, habituation)
    for effect, habituation in product((0.03, 0.2, 0.4, 0.6, 0.85), _HABITUATION_FACTORS)
]
_SPLIT_HYPOTHESES = [
    (context, *effects, habituation)
    for context in range(len(CONTEXTS))
    for effects, habituation in product(permutations((0.08, 0.45, 0.85), 2), _HABITUATION_FACTORS)
]
_CONTEXT, EFFECT_IN_CONTEXT, EFFECT_OUT_OF_CONTEXT, HABITUATION = np.array(
    _UNSPLIT_HYPOTHESES + _SPLIT_HYPOTHESES
).T
CONTEXT_INDEX = _CONTEXT.astype(np.intp)
IS_SPLIT = EFFECT_IN_CONTEXT != EFFECT_OUT_OF_CONTEXT
# The prior for the "pause" cue is weighted towards larger effects, because a pause usually restores
# attention. The other cues have uniform weights.
_PRIOR_WEIGHTS = (EFFECT_IN_CONTEXT + EFFECT_OUT_OF_CONTEXT + 0.05) ** np.array(
    [[1.3 * (kind == "pause")] for kind in CUE_KINDS]
)
CUE_PRIOR = SPLIT_PRIOR * normalize_weights(_PRIOR_WEIGHTS * IS_SPLIT)
CUE_PRIOR += (1 - SPLIT_PRIOR) * normalize_weights(_PRIOR_WEIGHTS * ~IS_SPLIT)


@dataclass(frozen=True)
class CuePair:
    """The effect of `cue` in `context`: "any", one of CONTEXTS, or "not " and one of them.

    `value` is the probability that it restores an inattentive learner's attention. `reliability` is
    1 minus the ratio of the posterior to the prior standard deviation. `novelty` is the fraction of
    the effect that remains after habituation.
    """

    context: str
    cue: CueKind
    value: float
    reliability: float
    novelty: float

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a JSON-serialisable dict."""
        return {
            "context": self.context,
            "cue": self.cue,
            "value": self.value,
            "reliability": self.reliability,
            "novelty": self.novelty,
        }


class CueContext:
    """The camera state, recent errors and elapsed time that determine which `CONTEXTS` apply."""

    def __init__(self) -> None:
        self.camera_state: str | None = None
        self.misses: deque[bool] = deque(maxlen=3)
        self.seconds = 0.0

    def get_active_contexts(self) -> BoolArray:
        """Return whether each of CONTEXTS currently applies."""
        is_late, has_errors = self.seconds > LATE_SECONDS, sum(self.misses) >= 2
        return np.array(
            [
                self.camera_state == "eyes_closed",
                self.camera_state == "looking_away",
                has_errors,
                is_late,
            ]
        )


class CueFilter:
    """The posterior over each cue's effect hypotheses, joint with the attention level."""

    def __init__(self, prior: FloatArray, levels: FloatArray) -> None:
        self._joint = prior[..., None] * levels
        """`_joint` is the posterior, indexed by (cue, hypothesis, attention level)."""
        self.use_counts = np.zeros(len(CUE_KINDS))
        self.context = CueContext()
        self.is_learning = True

    def get_posterior(self) -> FloatArray:
        """Return the marginal posterior by (cue, hypothesis)."""
        probabilities: FloatArray = self._joint.sum(axis=-1)
        return probabilities

    def compute_effect_moments(self) -> tuple[FloatArray, FloatArray]:
        """Return the mean and standard deviation of each cue's effect in the current context."""
        return _compute_moments(self.get_posterior(), self._compute_effects())

    def get_cue_pairs(self) -> list[CuePair]:
        """Return one `CuePair` per cue, or two (inside and outside a context) if the posterior
        probability of a context-dependent effect exceeds `SPLIT_THRESHOLD`.
        """
        pairs = []
        for cue, prior, probabilities, use_count in zip(
            CUE_KINDS, CUE_PRIOR, self.get_posterior(), self.use_counts, strict=True
        ):
            splits = np.bincount(CONTEXT_INDEX, probabilities * IS_SPLIT)
            context_index = int(splits.argmax())
            name = CONTEXTS[context_index]
            effects_by_context = {"any": EFFECT_IN_CONTEXT}
            hypothesis_mask = ~IS_SPLIT
            # Compare the sum of `splits` with the threshold, because correlated contexts such as
            # "eyes_closed" and "not looking_away" divide the posterior mass between them.
            if splits.sum() > SPLIT_THRESHOLD:
                effects_by_context = {name: EFFECT_IN_CONTEXT, f"not {name}": EFFECT_OUT_OF_CONTEXT}
                hypothesis_mask = IS_SPLIT & (context_index == CONTEXT_INDEX)
            novelty = float(probabilities @ HABITUATION**use_count)
            for context, effects in effects_by_context.items():
                value, effect_std = _compute_moments(
                    normalize_weights(probabilities * hypothesis_mask), effects
                )
                _, prior_std = _compute_moments(normalize_weights(prior * hypothesis_mask), effects)
                reliability = max(0.0, float(1 - effect_std / prior_std))
                pairs.append(CuePair(context, cue, float(value), reliability, novelty))
        return pairs

    def apply_cue(self, kind: CueKind) -> FloatArray:
        """Apply a cue of `kind`, and return its transition matrix averaged over the hypotheses."""
        cue = CUE_KINDS.index(kind)
        effect = self._compute_effects()[cue]
        matrices = np.zeros((len(effect), 3, 3))
        matrices[:, 0, :2] = 1 - DISTRACTION_PROBABILITY, DISTRACTION_PROBABILITY
        matrices[:, 1:, 0] = effect[:, None]
        matrices[:, 1, 1] = matrices[:, 2, 2] = 1 - effect
        cue_joint = (self._joint[cue][:, None] @ matrices)[:, 0]
        average = marginalize_transitions(matrices, self._joint[cue])
        self.apply_transition(average)
        self._joint[cue] = cue_joint
        self.use_counts[cue] += 1
        return average

    def apply_transition(self, transition: FloatArray) -> None:
        """Propagate every hypothesis through the attention `transition` matrix."""
        self._joint = self._joint @ transition

    def update_posterior(self, likelihood: FloatArray) -> None:
        """Multiply the joint posterior by `likelihood`, which is indexed by attention level. If
        `is_learning` is false, the marginal over hypotheses is reset to `CUE_PRIOR`.
        """
        joint = self._joint * likelihood
        if not self.is_learning:
            joint = normalize_weights(joint) * CUE_PRIOR[..., None]
        self._joint = joint / joint.sum(axis=(1, 2), keepdims=True)

    def _compute_effects(self) -> FloatArray:
        initial_effects = np.where(
            self.context.get_active_contexts()[CONTEXT_INDEX],
            EFFECT_IN_CONTEXT,
            EFFECT_OUT_OF_CONTEXT,
        )
        effects: FloatArray = initial_effects * HABITUATION ** self.use_counts[:, None]
        return effects


def marginalize_transitions(matrices: FloatArray, joint: FloatArray) -> FloatArray:
    """Return the mean of the transition `matrices`, weighted by `joint` (hypothesis, level)."""
    return normalize_weights((matrices * joint[..., None]).sum(axis=0))


def _compute_moments(
    probabilities: FloatArray, values: FloatArray
) -> tuple[FloatArray, FloatArray]:
    mean = (probabilities * values).sum(axis=-1)
    return mean, np.sqrt(np.maximum((probabilities * values**2).sum(axis=-1) - mean**2, 0))
