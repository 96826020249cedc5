"""Fits the student model to a log by penalised maximum likelihood.

The method is BHHH (Berndt, Hall, Hall and Hausman): the outer product of each answer's score
approximates the Hessian. Scores are central finite differences with common random numbers. The
likelihood is not smooth in GRID_PARAMETERS, so a final round selects those by grid search. A weak
prior keeps each parameter near its default where the log is uninformative.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import geometric_mean, median
from typing import Any

import numpy as np

from keenly_common.errors import UserError
from teacher.belief.calibration import CALIBRATION_PARAMETERS
from teacher.core.arrays import FloatArray
from teacher.core.parallel import map_parallel
from teacher.core.student_model import PARAMETER_RANGES, StudentModel
from teacher.fitting.likelihood import LearnerLog
from teacher.fitting.replay import replay_questions
from teacher.fitting.trials import IndexedTrial
from teacher.fitting.words import fit_word_ease

COST_PARAMETERS = ("teach_seconds", "right_seconds", "wrong_seconds", "test_question_seconds")
GRID_PARAMETERS: list[list[dict[str, Any]]] = [
    [{"upset": share} for share in (0.02, 0.06)],
    [{"known_share": share} for share in (0.01, 0.05, 0.2)],
    [
        {"sudden_share": 0.3, "sudden_stability_seconds": seconds}
        for seconds in (0.5, 3, 20, 120, 1000)
    ],
]
# `recovery` is not fitted, because it is not identifiable from a log without camera engagement
# readings.
NON_GRADIENT_PARAMETERS = {
    "recovery",
    *COST_PARAMETERS,
    *CALIBRATION_PARAMETERS,
    *(name for settings in GRID_PARAMETERS for name in settings[0]),
}
GRADIENT_PARAMETERS = [name for name in PARAMETER_RANGES if name not in NON_GRADIENT_PARAMETERS]
ROUND_COUNT, AVERAGED_ROUND_COUNT = 18, 5
FINITE_DIFFERENCE_STEP, MAX_STEP = 0.3, 1.2
STEP_SIZES = (0, 0.25, 0.5, 1, 2, 4)
PRIOR_VARIANCE = 2.0
CALIBRATION_PRECISIONS = np.array([50, 10, 0.5, 0.1, 0.04, 2, 10])
TIME_WEIGHT = 0.03
"""The weight of the response-time log-likelihood relative to that of the answers."""
MAX_ANSWERS = 12_000
"""A log with more than `MAX_ANSWERS` (12,000) answers is subsampled by learner, because additional
answers have a negligible effect on the fit."""
MAX_ANSWERS_FOR_EASE = 120_000
MIN_ANSWERS = 10


def fit_rounds(histories: list[list[IndexedTrial]]) -> Iterator[StudentModel]:
    """Yield the model after each of ROUND_COUNT rounds; the last is the fit to `histories`.

    Raises UserError if there are fewer than MIN_ANSWERS answers.
    """
    logs = _sample_logs(histories, MAX_ANSWERS)
    costs = _estimate_costs(histories)
    model = replace(StudentModel(), sudden_share=0, known_share=0, upset=0, **costs)
    models = []
    for seed in range(ROUND_COUNT - 2):
        for log in logs:
            log.mean_error_probability = log.compute_log_likelihoods(model, seed)[2]
        model = _take_bhhh_step(logs, model, GRADIENT_PARAMETERS, seed)
        models.append(model)
        yield model
    # Take the geometric mean of the last `AVERAGED_ROUND_COUNT` (5) models, because the last
    # optimisation steps are dominated by Monte Carlo noise.
    final_models = models[-AVERAGED_ROUND_COUNT:]
    means = (
        geometric_mean(getattr(round_model, name) for round_model in final_models)
        for name in GRADIENT_PARAMETERS
    )
    model = _replace_parameters(model, GRADIENT_PARAMETERS, means)
    for settings in GRID_PARAMETERS:
        candidates = [model, *(replace(model, **setting) for setting in settings)]
        totals = [
            scores.sum()
            for scores in map_parallel(
                partial(_compute_log_likelihoods, logs, ROUND_COUNT), candidates
            )
        ]
        model = candidates[int(np.argmax(totals))]
    yield model
    yield _fit_calibration(
        logs, fit_word_ease(_sample_logs(histories, MAX_ANSWERS_FOR_EASE), model)
    )


def _fit_calibration(logs: list[LearnerLog], model: StudentModel) -> StudentModel:
    """Return `model` with its calibration fitted to `logs` by Newton's method for logistic
    regression.
    """
    rows = np.concatenate(list(map_parallel(partial(_build_calibration_rows, model), logs)))
    correct, regressors = rows[:, 0], rows[:, 1:]
    weights = prior = np.array(
        [getattr(model, name) for name in CALIBRATION_PARAMETERS], dtype=float
    )
    for _ in range(8):
        probabilities = 1 / (1 + np.exp(-regressors @ weights))
        hessian = (regressors.T * probabilities * (1 - probabilities)) @ regressors + np.diag(
            CALIBRATION_PRECISIONS
        )
        gradient = regressors.T @ (correct - probabilities) - CALIBRATION_PRECISIONS * (
            weights - prior
        )
        weights = weights + np.linalg.solve(hessian, gradient)
    return _replace_parameters(model, CALIBRATION_PARAMETERS, weights)


def _build_calibration_rows(model: StudentModel, log: LearnerLog) -> FloatArray:
    return np.array(
        [
            (indexed_trial.trial.correct, *regressors)
            for indexed_trial, regressors in replay_questions(log.history, model)
            if indexed_trial.trial.correct is not None
        ]
    )


def _take_bhhh_step(
    logs: list[LearnerLog], model: StudentModel, names: list[str], seed: int
) -> StudentModel:
    """Return `model` after one line-searched step in the logarithms of the parameters `names`."""
    point, prior = (
        np.log([getattr(source, name) for name in names]) for source in (model, StudentModel())
    )
    minimum, maximum = np.log(np.maximum([PARAMETER_RANGES[name] for name in names], 1e-9)).T

    def evaluate_points(points: FloatArray) -> FloatArray:
        models = (_replace_parameters(model, names, np.exp(log_values)) for log_values in points)
        return np.array(list(map_parallel(partial(_compute_log_likelihoods, logs, seed), models)))

    up, down = (
        (point + offset * np.eye(len(names))).clip(minimum, maximum)
        for offset in (FINITE_DIFFERENCE_STEP, -FINITE_DIFFERENCE_STEP)
    )
    gradients = (evaluate_points(up) - evaluate_points(down)) / (up - down).sum(
        axis=1, keepdims=True
    )
    hessian = gradients @ gradients.T + np.eye(len(names)) / PRIOR_VARIANCE
    step = np.linalg.solve(hessian, gradients.sum(axis=1) - (point - prior) / PRIOR_VARIANCE)
    candidates = (point + np.outer(STEP_SIZES, step).clip(-MAX_STEP, MAX_STEP)).clip(
        minimum, maximum
    )
    penalties = ((candidates - prior) ** 2).sum(axis=1) / (2 * PRIOR_VARIANCE)
    return _replace_parameters(
        model,
        names,
        np.exp(candidates[(evaluate_points(candidates).sum(axis=1) - penalties).argmax()]),
    )


def _replace_parameters(
    model: StudentModel, names: Sequence[str], values: Iterable[float]
) -> StudentModel:
    parameters: dict[str, Any] = dict(
        zip(names, map(_clip_parameter, names, values, strict=True), strict=True)
    )
    return replace(model, **parameters)


def _clip_parameter(name: str, value: float) -> float:
    return float(np.clip(float(f"{value:.4g}"), *PARAMETER_RANGES[name]))


def _compute_log_likelihoods(logs: list[LearnerLog], seed: int, model: StudentModel) -> FloatArray:
    results = [log.compute_log_likelihoods(model, seed) for log in logs]
    return np.concatenate([answers + TIME_WEIGHT * times for answers, times, _ in results])


def _sample_logs(histories: list[list[IndexedTrial]], max_answers: int) -> list[LearnerLog]:
    logs, answer_count = [], 0
    for index in np.random.default_rng(0).permutation(len(histories)):
        history = histories[index][: 2 * MAX_ANSWERS]
        count = sum(indexed_trial.trial.correct is not None for indexed_trial in history)
        if count and answer_count < max_answers:
            logs.append(LearnerLog(history))
            answer_count += count
    if answer_count < MIN_ANSWERS:
        raise UserError(
            f"fitting needs {MIN_ANSWERS} or more answers, and there are {answer_count}"
        )
    return logs


def _estimate_costs(histories: list[list[IndexedTrial]]) -> dict[str, Any]:
    """Return an estimate of each of `COST_PARAMETERS` that `histories` has data for: the median
    seconds from the start of a trial of that type to the start of the next trial.
    """
    durations: dict[str, list[float]] = {}
    for history in histories:
        for indexed_trial, following in pairwise(history):
            trial = indexed_trial.trial
            if trial.is_question and trial.correct is None:
                continue
            if trial.session == following.trial.session and following.clock > indexed_trial.clock:
                cost_index = (
                    (2 - bool(trial.correct) if trial.feedback else 3) if trial.is_question else 0
                )
                durations.setdefault(COST_PARAMETERS[cost_index], []).append(
                    following.clock - indexed_trial.clock
                )
    return {name: _clip_parameter(name, median(values)) for name, values in durations.items()}
