"""Loads real sessions, simulates sessions, and injects changes of answering strategy into them."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from teacher import Ask, Lesson
from teacher.baselines import FlashcardTeacher, TeacherProtocol
from teacher.fitting.trials import IndexedTrial, Trial, build_histories
from teacher.simulation import sample_learner
from teacher.simulation.episode import LearnerProtocol, run_episode
from teacher.simulation.lesson_generator import sample_pictures
from teacher.strategy import StrategyResponse

Strategy = Callable[[StrategyResponse, np.random.Generator], StrategyResponse]


def read_histories(path: Path) -> list[list[IndexedTrial]]:
    """Return each learner's history from the trials file at `path`."""
    with path.open(encoding="utf-8", newline="") as file:
        return build_histories(map(Trial.from_row, csv.DictReader(file)))


def split_sessions(history: list[IndexedTrial]) -> list[list[IndexedTrial]]:
    """Split `history` into runs of consecutive trials with one session id."""
    return [
        list(session)
        for _, session in groupby(history, lambda indexed_trial: indexed_trial.trial.session)
    ]


def extract_responses(session: list[IndexedTrial]) -> list[StrategyResponse]:
    """Return the scored answers of `session`."""
    scored = [indexed_trial for indexed_trial in session if indexed_trial.trial.correct is not None]
    return [
        StrategyResponse(
            step,
            indexed_trial.word_index,
            bool(indexed_trial.trial.correct),
            indexed_trial.trial.seconds,
            indexed_trial.trial.choice_count,
        )
        for step, indexed_trial in enumerate(scored)
    ]


def simulate_responses(
    teacher: TeacherProtocol, learner: LearnerProtocol
) -> Iterator[StrategyResponse]:
    """Yield the answers to the questions of one episode, excluding tests."""
    steps = (
        (ask, outcome) for ask, outcome, _ in run_episode(teacher, learner) if isinstance(ask, Ask)
    )
    for step, (ask, outcome) in enumerate(steps):
        (answer,), has_choices = outcome.answers, ask.choice_count > 0
        yield StrategyResponse(
            step,
            ask.word,
            answer == learner.lesson.find_correct_picture(ask.word, ask.pictures),
            outcome.response_seconds or outcome.seconds,
            choice_count=ask.choice_count,
            key=ask.pictures.index(answer) if has_choices else None,
        )


def simulate_session(seed: int, length: int = 80) -> list[StrategyResponse]:
    """Return up to `length` answers of a simulated learner on 20 flashcards."""
    rng = np.random.default_rng(seed)
    lesson = Lesson(sample_pictures(20, rng))
    teacher = FlashcardTeacher(lesson, seed, exposure_count=1, box_count=4)
    return list(islice(simulate_responses(teacher, sample_learner(lesson, rng)), length))


def _scale_time(response: StrategyResponse, factor: float) -> StrategyResponse:
    return replace(response, seconds=response.seconds and response.seconds * factor)


def _guess_randomly(response: StrategyResponse, rng: np.random.Generator) -> StrategyResponse:
    key = int(rng.integers(response.choice_count)) if response.choice_count else None
    return replace(response, key=key, correct=bool(rng.random() < response.guess_probability))


def _press_first_key(response: StrategyResponse, rng: np.random.Generator) -> StrategyResponse:
    return replace(
        _scale_time(_guess_randomly(response, rng), 0.6), key=0 if response.choice_count else None
    )


STRATEGIES: dict[str, Strategy] = {
    "hasty guessing": lambda response, rng: _scale_time(_guess_randomly(response, rng), 0.35),
    "unhurried guessing": _guess_randomly,
    "one key": _press_first_key,
    "giving up": lambda response, _: replace(
        _scale_time(response, 0.6), correct=False, key=None, skipped=True
    ),
    "slowing down": lambda response, _: _scale_time(response, 2.5),
    "rushing": lambda response, rng: _scale_time(
        _guess_randomly(response, rng) if rng.random() < 0.3 else response, 0.4
    ),
}


def inject_strategy(
    session: list[StrategyResponse], strategy: str, step_range: range, rng: np.random.Generator
) -> list[StrategyResponse]:
    """Return `session` with `strategy` applied to the steps in `step_range`."""
    return [
        STRATEGIES[strategy](response, rng) if response.step in step_range else response
        for response in session
    ]
