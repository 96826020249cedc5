"""Extracts the policy's input features from the belief state.

Besides summary statistics, they include one-step lookahead values: the gain from one exposure of
each word, its value relative to testing now, and the time that each cue would save. No feature
depends on a word's identity, and the word count does not change their shape, so one policy serves
every lesson.
"""

from dataclasses import dataclass

import numpy as np

from teacher.belief import Belief
from teacher.belief.answers import get_slip_probabilities
from teacher.belief.attention import ATTENTION_GAIN, CAMERA_CONTRAST, LOG_SLOWDOWN
from teacher.belief.timing import Regressor, build_design_row
from teacher.core.arrays import FloatArray
from teacher.policy.action_mask import ActionMask

WORD_FEATURES = (
    "gain",
    "knowledge",
    "log_odds",
    "uncertainty",
    "ease",
    "lag",
    "fresh",
    "new",
    "steps",
    "missed",
    "unasked",
    "awaited",
    "spare",
    "fading",
    "clarity",
    "quick_cost",
    "thorough_cost",
    "streak",
)
LESSON_FEATURES = (
    "study_worth",
    "pass_chance",
    "margin",
    "mean_knowledge",
    "mean_uncertainty",
    "best_gain",
    "share_new",
    "drifting",
    "away",
    "restlessness",
    "camera",
    "sudden",
    "ability",
    "forgetting",
    "size",
    "slack",
    "test_cost",
    "cues_in_a_row",
    "weakest",
    "mean_streak",
    "surprise",
    "since_test",
    "typed",
    "tests",
)
CUE_FEATURES = ("cue_worth", "cue_effect", "cue_doubt", "cue_cost", "cue_uses")

PICTURE_COUNTS = (1, 2, 3)
"""The number of pictures displayed, by study type: teach, quick and thorough."""
WASTED_TIME_FRACTION = 1 - ATTENTION_GAIN * np.exp(-LOG_SLOWDOWN)
"""The fraction of the learner's time that is wasted, by attention level."""
COST_DESIGN_MATRICES = {
    is_typed: np.array(
        [
            build_design_row(Regressor.TEACH),
            build_design_row(Regressor.TEST, is_typed=is_typed),
            build_design_row(Regressor.CORRECT, error_probability=0.25),
            build_design_row(Regressor.INCORRECT),
            build_design_row(
                Regressor.CORRECT,
                0 if is_typed else PICTURE_COUNTS[-1],
                is_typed,
                error_probability=0.25,
            ),
            build_design_row(Regressor.INCORRECT, 0 if is_typed else PICTURE_COUNTS[-1], is_typed),
        ]
    )
    for is_typed in (False, True)
}


@dataclass(frozen=True)
class PolicyFeatures:
    """Belief statistics, and the feature arrays `words`, `lesson` and `cues`."""

    knowledge: FloatArray
    """By word, the probability of a correct test answer from an attentive learner."""
    confusions: FloatArray
    """By (word, competitor), the probability of answering with that competitor."""
    pass_probability: float
    readiness: float
    """`readiness` is `pass_probability` divided by the pass probability of a learner who knows
    every word."""
    words: FloatArray
    lesson: FloatArray
    cues: FloatArray


def extract_features(
    belief: Belief, action_mask: ActionMask, clarity: FloatArray
) -> PolicyFeatures:
    """Compute features from `belief`, `action_mask` and the `clarity` of each word's pictures."""
    memory, attention, model = belief.memory, belief.attention, belief.model
    lesson, all_words = action_mask.lesson, slice(None)
    word_count, is_typed = len(lesson.words), lesson.is_free_recall
    teach_seconds, test_seconds, *ask_seconds = np.exp(
        COST_DESIGN_MATRICES[is_typed] @ belief.durations.mean
    )

    weights = belief.get_particle_weights(all_words)
    retention = memory.compute_retention(all_words, belief.now)
    odds = memory.compute_competitor_odds(all_words, retention, is_typed)
    error_odds = odds.sum(axis=1)
    p_correct = 1 / (1 + error_odds)
    confusions = (odds @ (weights * p_correct)[..., None])[..., 0]
    strength = 1 - np.exp(-memory.compute_learning_rate(all_words, belief.now))
    evidence = np.log1p(clarity / model.floor).astype(np.float32)[:, None]
    p_after_teach = np.where(
        memory.all_or_none,
        p_correct + (1 - p_correct) * strength * clarity.astype(np.float32)[:, None],
        1 / (1 + error_odds * np.exp(-strength * evidence)),
    )
    knowledge, second_moment, knowledge_after, ease, mean_retention = (
        np.einsum("wp,wp->w", weights, values).astype(float)
        for values in (p_correct, p_correct * p_correct, p_after_teach, memory.ease, retention)
    )
    knowledge = knowledge.clip(1e-4, 1 - 1e-4)
    uncertainty = np.sqrt(np.maximum(second_moment - knowledge**2, 0))
    gain = np.log(np.maximum(knowledge_after - knowledge, 0) + 1e-3)

    slip = attention.predict_levels((word_count + 1) // 2) @ get_slip_probabilities(model)
    by_class = np.einsum(
        "wkp,wkp->kw",
        memory.weights.reshape(word_count, *memory.group_shape),
        p_correct.reshape(word_count, *memory.group_shape),
    )
    allowed_misses = word_count - lesson.needed
    probabilities, sensitivities, margins = estimate_pass_probability(
        1 - (1 - slip) * np.vstack([by_class, np.ones(word_count)]).clip(0, 1), allowed_misses
    )
    pass_probability = float(belief.class_posterior @ probabilities[:-1])
    # A test is repeated until it is passed, so its expected cost is its duration divided by
    # `pass_probability`.
    saved_seconds = (
        word_count
        * test_seconds
        * (belief.class_posterior @ sensitivities[:-1])
        / max(pass_probability, 0.02) ** 2
    )
    best_gain = gain.max()

    lag = np.fmin(belief.now - memory.last_exposure_times, 1e3)
    streaks = np.log1p(action_mask.streak) - 0.5
    is_weakest = np.zeros(word_count)
    is_weakest[np.argpartition(knowledge, allowed_misses)[:allowed_misses]] = 1
    word_features = np.array(
        [
            np.maximum(gain - best_gain, -4),
            2 * knowledge - 1,
            np.log(knowledge / (1 - knowledge)) / 3,
            4 * uncertainty,
            2 * ease,
            np.log(lag / 40 + 0.1) / 2,
            np.exp(-lag / 15),
            ~action_mask.introduced,
            np.log1p(action_mask.step_counts) - 1,
            action_mask.missed,
            action_mask.exposures_since_question / 2,
            action_mask.get_pending_words(),
            is_weakest,
            5 * (1 - mean_retention),
            4 * (clarity - 0.8),
            2
            * np.log(
                (ask_seconds[0] + (ask_seconds[1] - ask_seconds[0]) * (1 - knowledge) * 0.5)
                / teach_seconds
            ),
            2
            * np.log(
                (ask_seconds[2] + (ask_seconds[3] - ask_seconds[2]) * (1 - knowledge) * 0.7)
                / teach_seconds
            ),
            streaks,
        ],
        dtype=np.float32,
    ).T

    levels, by_dynamics = attention.levels, attention.by_dynamics
    classes = memory.classes
    lesson_features = np.array(
        [
            min(max(np.log(saved_seconds / teach_seconds + 1e-6) + best_gain, -3), 3),
            2 * pass_probability - 1,
            min(max(float(belief.class_posterior @ margins[:-1]), -6), 3) / 2,
            2 * knowledge.mean() - 1,
            4 * uncertainty.mean(),
            best_gain + 2,
            1 - action_mask.introduced.mean(),
            3 * levels[1],
            3 * levels[2],
            np.log(by_dynamics.sum(axis=1) @ (attention.lapse / attention.recovery)) + 1,
            4 * (attention.get_camera_posterior() @ CAMERA_CONTRAST) * attention.coverage,
            2 * belief.get_all_or_none_probability() - 1,
            belief.class_posterior @ classes.ability,
            belief.class_posterior @ classes.forgetting,
            np.log(min(max(word_count, 3), 40) / 12),
            min(10 * allowed_misses / word_count, 3) - 1,
            2 * np.log(test_seconds / teach_seconds),
            action_mask.consecutive_cues,
            2 * np.partition(knowledge, allowed_misses)[allowed_misses] - 1,
            2 * streaks.mean(),
            8 * belief.calibration.recent_residual,
            np.exp(-2 * action_mask.steps_since_test / word_count),
            is_typed,
            np.log1p(action_mask.test_count),
        ],
        dtype=np.float32,
    )

    effect, effect_std = attention.cues.compute_effect_moments()
    wasted_seconds = (
        teach_seconds
        * (by_dynamics @ WASTED_TIME_FRACTION)
        @ (1 / (attention.recovery + attention.lapse))
    )
    cost = belief.cue_seconds + 0.3 * teach_seconds
    cue_features = np.array(
        [
            np.log(effect * wasted_seconds / cost + 0.02),
            4 * effect - 1,
            5 * effect_std,
            np.log(belief.cue_seconds / teach_seconds),
            np.log1p(attention.cues.use_counts) - 1,
        ],
        dtype=np.float32,
    ).T
    readiness = pass_probability / max(probabilities[-1], 1e-9)
    return PolicyFeatures(
        knowledge,
        confusions,
        pass_probability,
        readiness,
        word_features,
        lesson_features,
        cue_features,
    )


def estimate_pass_probability(
    miss_probabilities: FloatArray, allowed_misses: int
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return P(at most `allowed_misses` errors), the magnitude of its derivative with respect to
    the expected error count, and its z-score, for each row of `miss_probabilities`.

    It uses the normal approximation with a skewness correction, whose cost is linear in the word
    count.
    """
    variances = miss_probabilities * (1 - miss_probabilities)
    std = np.sqrt(variances.sum(axis=1) + 1e-9)
    margin = (allowed_misses + 0.5 - miss_probabilities.sum(axis=1)) / std
    skew = (variances * (1 - 2 * miss_probabilities)).sum(axis=1) / std**3
    density = np.exp(-0.5 * margin**2) / np.sqrt(2 * np.pi)
    normal_cdf = 0.5 + 0.5 * np.tanh(0.7979 * margin * (1 + 0.044715 * margin**2))
    probability = normal_cdf + skew * (1 - margin**2) * density / 6
    return probability.clip(0, 1), density / std, margin
