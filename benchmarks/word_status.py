"""Measures how accurately the gradebook assigns `WordStatus.KNOWN` to words.

Usage: `python -m benchmarks.word_status [STUDENTS]`. Simulated learners and random guessers each
take one session. The gradebook updates during a session, so it is also evaluated after every fifth
answer.
"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from desktop.app.bootstrap import open_services
from desktop.common.clock import SimulatedClock
from desktop.features.classroom.learner_progress import WordStatus, compute_progress
from desktop.features.classroom.result_sources import SessionSummary, read_source
from desktop.session import Profile, Services
from desktop.session.config import SessionConfig
from desktop.session.simulated_player import PlayerInput, SimulatedPlayer
from desktop.session.state import format_word_key
from desktop.session.view_states import QuestionState, ResultState
from resources import Course
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry
from teacher.simulation import sample_learner

GUESS_SECONDS = 3


class SimulatedSession(NamedTuple):
    student: Profile
    work: SessionSummary
    words: list[str]

    def get_known_flags(self, answers: int | None = None) -> list[bool]:
        work = self.work
        if answers is not None and answers < len(work.answers):
            unfinished = replace(work.session, outcome=None)
            work = replace(work, session=unfinished, answers=work.answers[:answers])
        return [
            status is WordStatus.KNOWN
            for status in compute_progress(self.student, [work], self.words, None).word_statuses
        ]

    def get_known_fractions(self) -> list[float]:
        return [
            fmean(self.get_known_flags(count)) for count in range(5, len(self.work.answers) + 5, 5)
        ]


def simulate_session(
    course: Course, config: SessionConfig, seed: int, *, guessing: bool
) -> SimulatedSession:
    clock, rng, lesson = SimulatedClock(), random.Random(seed), course.lessons[0].id
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_services(Path(scratch), clock=clock) as services,
    ):
        student = services.profiles.create_profile("Ana", "🦊")
        with services.store.open_transaction():
            runner = services.sessions.start_session(
                student, course, lesson, config=config, seed=seed
            )
            player = SimulatedPlayer(
                runner, sample_learner(runner.lesson, np.random.default_rng(seed))
            )
            while not isinstance(screen := runner.screen, ResultState):
                runner.record_paint()
                seconds, move = (
                    (GUESS_SECONDS, PlayerInput("proceed")) if guessing else player.choose_input()
                )
                if guessing and isinstance(screen, QuestionState):
                    pick = PlayerInput("submit", rng.randrange(len(screen.pictures)))
                    move = pick if screen.spec.has_choices else PlayerInput("submit", None)
                clock.advance(seconds)
                move.apply_to_runner(runner)
        (work,) = read_source(services.store, (course.id, lesson)).summaries
    snapshot = runner.snapshot
    return SimulatedSession(
        student, work, [format_word_key(snapshot, n) for n in range(snapshot.word_count)]
    )


def print_report(
    label: str, guessers: list[SimulatedSession], learners: list[SimulatedSession]
) -> None:
    known_fractions = [
        session.get_known_fractions() for session in guessers if session.work.answers
    ]
    passed = [session for session in learners if session.work.session.outcome == "passed"]
    known_flags = []
    for session in passed:
        correct_by_word = {answer.word: answer.correct for answer in session.work.answers}
        known_flags += [
            known
            for word, known in zip(session.words, session.get_known_flags(), strict=True)
            if correct_by_word[word]
        ]
    learner_mean = fmean(fmean(session.get_known_fractions()) for session in passed)
    print(
        f"{label}\n"
        f"  guessers' words shown as known: {fmean(map(fmean, known_fractions)):.1%} overall, "
        f"{fmean(fractions[-1] for fractions in known_fractions):.1%} at the end; "
        f"{sum(session.work.session.outcome == 'passed' for session in guessers)} passed by luck\n"
        f"  {len(passed)} learners passed: {fmean(known_flags):.1%} of the words correct "
        f"in that test are shown as known, and {learner_mean:.1%} overall"
    )


def create_cases(services: Services) -> dict[str, tuple[Course, SessionConfig]]:
    lesson = DraftLesson("one", "One")
    items = [
        DraftItem(make_entry(f"w{n}", f"palabra{n}", f"thing{n}", ""), lesson) for n in range(4)
    ]
    short = services.courses.library.save_course(Draft("list-0123abcd", "List", "es", items=items))
    return {
        "the ten words": (services.courses.get_course("ten-words"), SessionConfig()),
        "Spanish, with a pass mark of 70%": (
            services.courses.get_course("spanish"),
            SessionConfig(pass_mark=0.7),
        ),
        "a list of four words": (short, SessionConfig()),
    }


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, open_services(Path(scratch)) as services:
        for label, (course, config) in create_cases(services).items():
            guessers, learners = (
                [
                    simulate_session(course, config, seed, guessing=guessing)
                    for seed in range(students)
                ]
                for guessing in (True, False)
            )
            print_report(label, guessers, learners)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
