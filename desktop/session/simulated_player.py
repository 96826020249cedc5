"""A simulated learner that completes a session through the real runner and window."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from desktop.common.clock import SimulatedClock
from desktop.session.protocols import Response
from desktop.session.runner import Runner
from desktop.session.services import Services
from desktop.session.view_states import (
    FailedTestState,
    FeedbackState,
    QuestionState,
    ResultState,
    TestStartState,
    ViewState,
)
from desktop.storage.repositories.events import count_readings
from desktop.storage.repositories.profiles import Settings, create_profile
from perception import Camera
from resources import TEN_WORDS
from teacher import Ask, Outcome
from teacher.simulation import SimulatedLearner, sample_learner

SEED = 0
NOTICE_SECONDS = 2.0


@dataclass(frozen=True)
class PlayerInput:
    """One input to the runner. `response` is used only if `kind` is "submit"."""

    kind: Literal["submit", "proceed"]
    response: Response = None

    def apply_to_runner(self, runner: Runner) -> None:
        """Send this input directly to `runner`, without a window."""
        if self.kind == "submit":
            runner.submit_response(self.response)
        else:
            runner.advance_screen()


class SimulatedPlayer:
    """Converts a simulated learner's outcomes into runner inputs."""

    def __init__(self, runner: Runner, learner: SimulatedLearner) -> None:
        self._runner, self._learner = runner, learner
        self._test_outcome: Outcome | None = None
        self._feedback_seconds = NOTICE_SECONDS

    def choose_input(self) -> tuple[float, PlayerInput]:
        """Return the seconds that the learner spends on the current screen, and their input."""
        screen, action = self._runner.screen, self._runner.action
        if isinstance(screen, TestStartState | FailedTestState):
            self._test_outcome = None
            return NOTICE_SECONDS, PlayerInput("proceed")
        if isinstance(screen, FeedbackState):
            return self._feedback_seconds, PlayerInput("proceed")
        if isinstance(screen, QuestionState) and screen.question_count:
            test_outcome = self._test_outcome = (
                self._test_outcome or self._learner.respond_to_action(action)
            )
            answer = test_outcome.answers[self._runner.question.ask.word]
            return test_outcome.seconds / screen.question_count, self._create_answer_input(answer)
        outcome = self._learner.respond_to_action(action)
        if isinstance(screen, QuestionState) and isinstance(action, Ask):
            response_seconds = outcome.response_seconds or outcome.seconds
            self._feedback_seconds = max(outcome.seconds - response_seconds, 1.0)
            return response_seconds, self._create_answer_input(outcome.answers[0])
        return outcome.seconds, PlayerInput("proceed")

    def _create_answer_input(self, value: int) -> PlayerInput:
        runner, question = self._runner, self._runner.question
        if value not in question.values:
            return PlayerInput("submit", None)
        return PlayerInput(
            "submit", runner.exercise_logic.simulate_response(question, runner.snapshot, value)
        )


class Demo:
    """Runs the built-in ten-word lesson with a simulated learner and a demo profile.

    `is_fast` is true if `services.clock` is a `SimulatedClock`.
    """

    def __init__(self, services: Services, video_path: Path | None) -> None:
        self.services = services
        self.is_fast = isinstance(services.clock, SimulatedClock)
        profile = create_profile(
            services.store, "Demo", "🤖", "en", services.clock.now(), demo=True
        )
        profile = services.profiles.save_profile(
            replace(profile, settings=Settings(minutes=24 * 60))
        )
        self.profile = services.profiles.set_consent(profile, video_path is not None)
        course = services.courses.get_course(TEN_WORDS)
        self.runner = services.sessions.start_session(
            self.profile, course, course.lessons[0].id, seed=SEED
        )
        clock = services.clock.get_monotonic_time
        self.camera = Camera(video_path, clock=clock, stepped=self.is_fast) if video_path else None
        self.runner.set_camera(self.camera)
        learner = sample_learner(self.runner.lesson, np.random.default_rng(SEED))
        self._player = SimulatedPlayer(self.runner, learner)
        self._screen: ViewState | None = None
        self._next_input, self._input_time = PlayerInput("proceed"), 0.0

    def __enter__(self) -> Self:
        if self.camera:
            self.camera.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.camera:
            self.camera.stop()

    def poll_input(self) -> PlayerInput | None:
        """Return the input for the current screen, or None until its response time has elapsed."""
        clock, screen = self.services.clock, self.runner.screen
        if self.runner.is_paused or isinstance(screen, ResultState):
            return None
        if screen is not self._screen:
            seconds, self._next_input = self._player.choose_input()
            self._screen, self._input_time = screen, clock.get_monotonic_time() + seconds
            if isinstance(clock, SimulatedClock):
                clock.advance(seconds)
                if self.camera:
                    self.camera.wait_for_clock()
        return self._next_input if clock.get_monotonic_time() >= self._input_time else None

    def format_report(self) -> str:
        """Return a summary of the demo's outcome for the terminal."""
        result = self.runner.screen
        if not isinstance(result, ResultState) or not (score := result.score):
            return "The demo ended before the test was passed."
        minutes, seconds = divmod(round(result.seconds), 60)
        text = (
            f"The simulated student passed with {score.correct_count} of {score.question_count}, "
            f"in {minutes} min {seconds} s of lesson time."
        )
        if self.camera and not count_readings(self.services.store, self.profile.id):
            text += " The video gave no readings: it could not be read, or showed no face."
        return text
