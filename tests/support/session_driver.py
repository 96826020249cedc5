"""A driver and a fake camera that run sessions without a window."""

import math
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from desktop.app.bootstrap import open_services
from desktop.common.clock import SimulatedClock
from desktop.features.classroom.service import ClassroomService
from desktop.session.view_states import QuestionState, ResultState, TestStartState
from perception import Reading, State
from resources import TEN_WORDS
from resources.library.draft import Draft, DraftItem, DraftLesson, make_entry

SECONDS_PER_DAY = 24 * 60 * 60
START_TIME = datetime(2027, 3, 1, 20, 0, tzinfo=ZoneInfo("America/Lima"))


class ConstantCamera:
    def __init__(self, engagement=0.7319):
        self.engagement, self.spans, self.inputs = engagement, [], []

    def get_reading(self, *spans):
        self.spans.append(spans)
        return Reading(self.engagement, 1.0, State.LOOKING_AWAY, State.EYES_CLOSED)

    def note_input(self, typing=False):
        self.inputs.append(typing)


class SessionDriver:
    """Drives one learner's sessions on a simulated clock, at three seconds per screen."""

    def __init__(self, directory=None, **options):
        self.clock = SimulatedClock(START_TIME)
        self.services = open_services(directory, clock=self.clock, **options)
        self.store, self.classroom = self.services.store, ClassroomService(self.services)
        self.profile = (
            self.services.profiles.list_profiles()
            or [self.services.profiles.create_profile("Ada", "🦊")]
        )[0]
        self.course = self.services.courses.get_course(TEN_WORDS)

    def update_settings(self, **settings):
        changed = replace(self.profile, settings=replace(self.profile.settings, **settings))
        self.profile = self.services.profiles.save_profile(changed)

    def use_generated_course(self, word_count, words_per_lesson=10):
        """Switch to an imported course of `word_count` entries with ids w0, w1 and so on."""
        lessons = [
            DraftLesson(f"l{index}", f"Part {index}")
            for index in range(math.ceil(word_count / words_per_lesson))
        ]
        items = [
            DraftItem(
                make_entry(f"w{index}", f"palabra{index}", f"thing{index}", ""),
                lessons[index // words_per_lesson],
            )
            for index in range(word_count)
        ]
        draft = Draft("list-0123abcd", "List", "es", items=items)
        self.course = self.services.courses.library.save_course(draft)

    def start_session(self, lesson=0, camera=None, assignment=None, config=None, can_speak=False):
        lesson_id = None if lesson is None else self.course.lessons[lesson].id
        if not config:
            profile = self.services.profiles.load_profile(self.profile.id)
            select = self.classroom.select_assignment
            assignment = assignment or select(profile, self.course.id, lesson_id)
            config = assignment and assignment.session_config
        self.runner = self.services.sessions.start_session(
            self.profile,
            self.course,
            lesson_id,
            config=config,
            can_speak=can_speak,
            seed=1,
            assignment_key=assignment and assignment.key,
        )
        if camera:
            self.profile = self.services.profiles.set_consent(self.profile, True)
            self.runner.set_camera(camera)
        return self.runner

    def view_screen(self, seconds=3):
        self.runner.record_paint()
        self.clock.advance(seconds)

    def submit_response(self, correct=True):
        runner, screen = self.runner, self.runner.screen
        if not isinstance(screen, QuestionState):
            runner.advance_screen()
        elif screen.exercise_type == "spell":
            runner.submit_response(screen.word.entry.word if correct else "=no idea")
        else:
            runner.submit_response(
                (runner.question.correct_index + (not correct)) % len(screen.pictures)
            )

    def run_step(self, correct=True):
        self.view_screen()
        self.submit_response(correct)

    def run_until(self, screen_type, wrong=lambda question: False):
        """Run steps until the current screen is a `screen_type`, and return the preceding screens.

        Questions for which `wrong` returns true are answered incorrectly.
        """
        screens = []
        while not isinstance(screen := self.runner.screen, screen_type):
            assert len(screens) < 2000 and not isinstance(screen, ResultState), screen
            screens.append(screen)
            self.run_step(not (isinstance(screen, QuestionState) and wrong(screen)))
        return screens

    def finish_session(self, wrong=lambda question: False):
        self.run_until(ResultState, wrong)
        return self.runner.screen

    def enter_test(self, answer_count=0):
        self.run_until(TestStartState)
        for _ in range(answer_count + 1):
            self.run_step()

    def load_events(self):
        return self.store.fetch_dicts(
            "SELECT events.*, engagement FROM sittings JOIN events ON events.sitting = id "
            "LEFT JOIN readings USING (sitting, sequence) ORDER BY number, sequence"
        )

    def load_outcomes(self):
        return [
            row[0] for row in self.store.fetch_rows("SELECT outcome FROM sittings ORDER BY number")
        ]

    def count_rows(self, table):
        return self.store.fetch_value(f"SELECT count(*) FROM {table}")
