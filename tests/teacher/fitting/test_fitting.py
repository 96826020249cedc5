from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from joblib import parallel_config

from teacher import Ask, Lesson, Outcome, StudentModel, Teach, Teacher
from teacher.belief.calibration import PredictionCalibrator
from teacher.core.student_model import MAX_WORD_EASE_COUNT
from teacher.fitting.estimate import _fit_calibration, fit_rounds
from teacher.fitting.likelihood import LearnerLog
from teacher.fitting.replay import predict_answers
from teacher.fitting.trials import Trial, build_histories
from teacher.fitting.words import MIN_LEARNERS, fit_word_ease


def create_fast_forgetting_trials(name, rng, words=25):
    """Return trials with 95% accuracy at a 10-second lag and 15% at a 600-second lag."""
    trials = []
    for word in range(words):
        start, lag = 700.0 * word, rng.choice([10, 600])
        is_correct = bool(rng.random() < (0.95 if lag == 10 else 0.15))
        trials += [
            Trial(name, "1", start, f"w{word}", False, 0, True, None, 2.0),
            Trial(name, "1", start + 2, "filler", False, 0, True, None, None),
            Trial(name, "1", start + lag, f"w{word}", True, 0, True, is_correct, None),
        ]
    return trials


def compute_log_loss(history, model):
    probabilities = predict_answers(history, model)
    asks = [
        (probabilities[indexed_trial.row_index], indexed_trial.trial.correct)
        for indexed_trial in history
        if indexed_trial.trial.is_question
    ]
    return -np.mean(
        [np.log(probability if is_correct else 1 - probability) for probability, is_correct in asks]
    )


def test_fitted_forgetting_generalizes_to_held_out_learner():
    rng = np.random.default_rng(0)
    with parallel_config(backend="sequential"):
        *_, model = fit_rounds(build_histories(create_fast_forgetting_trials("a", rng, 80)))
    (unseen,) = build_histories(create_fast_forgetting_trials("b", rng, 80))
    assert compute_log_loss(unseen, model) < 0.42 < compute_log_loss(unseen, StudentModel())


def test_prediction_uses_only_earlier_rows():
    trials = create_fast_forgetting_trials("a", np.random.default_rng(1))
    split_index = 32
    changed = [
        replace(trial, correct=not trial.correct, seconds=9.0) for trial in trials[split_index:35]
    ]
    full_predictions, prefix_predictions = (
        predict_answers(build_histories(log)[0], StudentModel())
        for log in (trials, trials[:split_index] + changed)
    )
    assert split_index in prefix_predictions
    assert prefix_predictions == {row: full_predictions[row] for row in prefix_predictions}


def test_batch_likelihood_approximates_online_belief():
    (history,) = build_histories(create_fast_forgetting_trials("a", np.random.default_rng(2), 60))
    answers, _, _ = LearnerLog(history).compute_log_likelihoods(StudentModel(), 0)
    assert -answers.mean() == pytest.approx(compute_log_loss(history, StudentModel()), rel=0.08)


def create_shared_word_trials(name, rng):
    """Return trials for the learner `name`, in which odd-numbered words have low accuracy and one
    word is studied by no other learner.
    """
    trials = []
    for index, word in enumerate([*(f"w{n}" for n in range(12)), f"{name}'s own"]):
        start = 200.0 * index
        trials.append(Trial(name, "1", start, word, False, 0, True, None, 2.0))
        for lag in (40, 80, 120):
            is_correct = bool(rng.random() < (0.15 if index % 2 else 0.85))
            trials.append(Trial(name, "1", start + lag, word, True, 0, True, is_correct, None))
    return trials


def fit_ease_model(learner_count):
    rng = np.random.default_rng(3)
    logs = [
        LearnerLog(build_histories(create_shared_word_trials(f"p{n}", rng))[0])
        for n in range(learner_count)
    ]
    with parallel_config(backend="sequential"):
        return fit_word_ease(logs, StudentModel(rate=1.2, word_spread=1))


def test_fitted_word_ease_generalizes_to_new_learner(tmp_path):
    model = fit_ease_model(8)
    ease = model.get_word_ease(f"W{n}" for n in range(12))
    assert max(ease[1::2]) < min(ease[::2])
    (unseen,) = build_histories(create_shared_word_trials("new", np.random.default_rng(4)))
    assert (
        compute_log_loss(unseen, model)
        < compute_log_loss(unseen, replace(model, word_ease={})) - 0.1
    )
    model.save(tmp_path / "model.json")
    assert StudentModel.load(tmp_path / "model.json") == model


def test_word_ease_requires_min_learners():
    model = fit_ease_model(MIN_LEARNERS)
    assert len(model.word_ease) == 12 and model.get_word_ease(["p0's own"]) == [0]
    assert not fit_ease_model(MIN_LEARNERS - 1).word_ease


def test_low_word_ease_lowers_prediction():
    model = StudentModel().with_ease({"hard": -2, "easy": 2})
    teacher = Teacher(Lesson(np.eye(3)), model=model, names=["hard", "other", "easy"])
    for word in (2, 1, 0):
        teacher.observe(Teach(word, word), Outcome(4))
    hard, prefix_predictions, easy = (
        teacher.predict_correct(Ask(word, (0, 1, 2))) for word in range(3)
    )
    assert hard + 0.05 < prefix_predictions < easy - 0.05
    with pytest.raises(ValueError, match=r"len\(names\) must be 0 or 3, not 1"):
        Teacher(Lesson(np.eye(3)), names=["hard"])


@pytest.mark.parametrize("ease", [{"w": 9}, {"w": "1"}, {"w": float("nan")}])
def test_invalid_word_ease_raises_value_error(ease):
    with pytest.raises(ValueError, match="the ease of word w must be a number"):
        StudentModel(word_ease=ease)


@pytest.mark.parametrize("slope", [-1, 1])
def test_calibration_recovers_sign_of_time_trend(slope):
    rng, trials = np.random.default_rng(5), []
    for session, word in product("123456", range(40)):
        name, start = f"w{session}-{word}", 60.0 * word
        is_correct = bool(rng.random() < 0.5 + slope * (word - 20) / 50)
        trials += [
            Trial("a", session, start, name, False, 0, True, None, 2.0),
            Trial("a", session, start + 30, name, True, 0, True, is_correct, None),
        ]
    with parallel_config(backend="sequential"):
        model = _fit_calibration([LearnerLog(build_histories(trials)[0])], StudentModel())
    assert slope * model.warming > 0.3


def test_residual_affects_only_its_lag_band():
    calibration = PredictionCalibrator(StudentModel(lag_surprise=1))
    for _ in range(20):
        calibration.record_answer(is_correct=False, answer_probability=0.5, lag_seconds=600)
    soon, late = (
        calibration.predict_probability(calibration.build_regressors(0.5, lag, 0))
        for lag in (10, 700)
    )
    assert soon == 0.5
    assert late == pytest.approx(0.27, abs=0.01)


def test_unseen_words_use_separate_lag_band():
    calibration = PredictionCalibrator(StudentModel(lag_surprise=1))
    calibration.record_answer(is_correct=True, answer_probability=0.1, lag_seconds=float("nan"))
    assert calibration.predict_probability(calibration.build_regressors(0.5, 1e6, 0)) == 0.5


def test_maximum_size_model_round_trips_without_plaintext_words(tmp_path):
    ease = {f"слово {n}" * 20: -1.234 for n in range(MAX_WORD_EASE_COUNT)}
    StudentModel().with_ease(ease).save(tmp_path / "model.json")
    model = StudentModel.load(tmp_path / "model.json")
    assert model.get_word_ease(ease) == list(ease.values())
    assert "слово" not in str(model.to_dict())


def create_session_trials(*spans):
    return [
        Trial("a", session, time, f"w{time}", True, 0, True, True, None)
        for session, times in spans
        for time in times
    ]


def test_resumed_session_retains_log_order():
    (history,) = build_histories(
        create_session_trials(("1", (0, 5)), ("2", (0, 4)), ("1", (9, 12)))
    )
    assert [indexed_trial.row_index for indexed_trial in history] == list(range(6))


@pytest.mark.parametrize("order", ["time", "word"])
def test_sorted_table_yields_same_history(order):
    trials = create_session_trials(("1", (0, 5, 11)), ("2", (0, 4, 12)))
    (history,) = build_histories(sorted(trials, key=lambda trial: getattr(trial, order)))
    assert [indexed_trial.trial for indexed_trial in history] == trials
