"""Runs simulated participants through a study with the real runner, storing their logs."""

from datetime import datetime

import numpy as np

from desktop.common.clock import SimulatedClock, Span
from desktop.features.study.design import Study, build_arm_lesson
from desktop.features.study.participant import Participant, StudyStep
from desktop.session.runner import Runner
from desktop.session.services import Services
from desktop.session.simulated_player import SimulatedPlayer
from desktop.session.view_states import ResultState
from perception import Reading, State
from resources import Snapshot
from teacher import StudentModel
from teacher.simulation import SimulatedLearner, sample_learner


class _SimulatedCamera:
    """A reading source that samples a simulated learner's attention."""

    def __init__(self, learner: SimulatedLearner) -> None:
        self._learner = learner

    def get_reading(self, *spans: Span) -> Reading:
        engagement, seen = self._learner.camera.sample_reading(self._learner.attention)
        state = State(seen or State.UNKNOWN)
        return Reading(engagement, float(engagement is not None), state, state)

    def note_input(self, typing: bool = False) -> None:
        """Ignore input, because a simulated camera needs no calibration."""


def simulate_participant(
    services: Services, study: Study, number: int, model: StudentModel | None = None
) -> list[tuple[StudyStep, ResultState]]:
    """Run demo participant `number` through the remaining steps of `study`, except reviews.

    `services` must have a simulated clock. The learner is sampled from `model`, or from the shipped
    model if it is None.
    """
    clock, participant = services.clock, Participant(services, study, number, "demo")
    assert isinstance(clock, SimulatedClock)
    participant.record_consent()
    services.profiles.set_consent(participant.profile, participant.config.camera != "off")
    learners = {
        lesson: sample_learner(
            build_arm_lesson(Snapshot.from_lesson(participant.course, lesson), participant.config),
            np.random.default_rng(int(study.derive_hash("simulated", number, lesson), 16)),
            model,
        )
        for lesson in study.lesson_selection.lessons
    }
    results = []
    while step := participant.get_next_step(include_reviews=False):
        if isinstance(step, datetime):
            wait_seconds = (step - clock.now()).total_seconds() + 1
            clock.simulate_sleep(wait_seconds)
            for learner in learners.values():
                learner.clock += wait_seconds
        else:
            runner = participant.start_step(step, can_speak=True)
            results.append((step, _run_session(runner, learners[str(step.lesson)], clock)))
    return results


def _run_session(runner: Runner, learner: SimulatedLearner, clock: SimulatedClock) -> ResultState:
    player = SimulatedPlayer(runner, learner)
    if runner.config.camera != "off":
        runner.set_camera(_SimulatedCamera(learner))
    while not isinstance(result := runner.screen, ResultState):
        runner.record_paint()
        seconds, move = player.choose_input()
        clock.advance(seconds)
        move.apply_to_runner(runner)
    return result
