"""Replays a log of trials through the teacher's online belief.

A log has no pictures, so each word is modelled as a text card with COMPETITOR_COUNT competitors.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from keenly_common.errors import UserError
from teacher.belief import Belief, EncodedAnswer
from teacher.belief.calibration import PredictionCalibrator
from teacher.belief.traits import Resolution
from teacher.core.actions import Outcome
from teacher.core.arrays import FloatArray
from teacher.core.student_model import StudentModel
from teacher.fitting.trials import IndexedTrial

COMPETITOR_COUNT = 9
MAX_WORDS = 10_000
CARD_DISTRIBUTION = np.array([1, 0], dtype=np.float32)
FINE_RESOLUTION = Resolution(ability_count=11, forgetting_count=3, particle_count=112)


@cache
def encode_card_answer(is_correct: bool, choice_count: int) -> EncodedAnswer:
    """Encode a logged answer among `choice_count` options (0 means typed)."""
    if not choice_count:
        return EncodedAnswer.from_free_recall(is_correct, len(CARD_DISTRIBUTION))
    # Pool all incorrect options into one row of `options`, because the log does not record which
    # was selected.
    options = np.array(
        [CARD_DISTRIBUTION, (0, (choice_count - 1) / COMPETITOR_COUNT)], dtype=np.float32
    )
    answer = EncodedAnswer.from_choice(options, int(not is_correct))
    guess_probability = np.full(
        1, 1 / choice_count if is_correct else 1 - 1 / choice_count, dtype=np.float32
    )
    return EncodedAnswer(answer.selected, answer.offered, guess_probability)


def predict_answers(history: list[IndexedTrial], model: StudentModel) -> dict[int, float]:
    """Return P(correct) for each question in `history`, keyed by row index, from earlier trials
    only.
    """
    calibration = PredictionCalibrator(model)
    return {
        indexed_trial.row_index: calibration.predict_probability(regressors)
        for indexed_trial, regressors in replay_questions(history, model)
    }


def replay_questions(
    history: list[IndexedTrial], model: StudentModel
) -> Iterator[tuple[IndexedTrial, FloatArray]]:
    """Yield each question in `history` with the calibration regressors before its answer.

    Raises UserError if `history` has more than MAX_WORDS words.
    """
    names = list(dict.fromkeys(indexed_trial.trial.word for indexed_trial in history))
    word_count = len(names)
    if word_count > MAX_WORDS:
        raise UserError(f"a learner may have up to {MAX_WORDS:,} words, not {word_count:,}")
    rng = np.random.default_rng(0)
    belief = Belief(
        model, np.full((word_count, 1), COMPETITOR_COUNT), rng, None, FINE_RESOLUTION, names
    )
    for indexed_trial in history:
        trial, word = indexed_trial.trial, indexed_trial.word_index
        belief.now, belief.session_start = indexed_trial.clock, indexed_trial.clock - trial.time
        outcome = Outcome(trial.seconds or 0.0, response_seconds=trial.seconds)
        if trial.is_question:
            correct_answer = encode_card_answer(True, trial.choice_count)
            yield (
                indexed_trial,
                belief.build_prediction_regressors(word, correct_answer, not trial.choice_count),
            )
        if trial.correct is not None:
            answer = encode_card_answer(trial.correct, trial.choice_count)
            feedback = CARD_DISTRIBUTION if trial.feedback else None
            belief.observe_answer(
                word, answer, trial.correct, trial.choice_count, feedback, outcome
            )
        elif trial.feedback:
            belief.observe_teach(
                word, CARD_DISTRIBUTION, Outcome(0.0) if trial.is_question else outcome
            )
