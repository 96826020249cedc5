"""A scripted learner that drives the window and tracks the acknowledged answers."""

import os
import random
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop.app.bootstrap import create_services
from desktop.app.main import create_main_window
from desktop.common.clock import SystemClock
from desktop.config import MachineConfig
from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.session.view_states import QuestionState, ResultState
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.storage.store import Store
from desktop.ui.routes import SessionRoute
from resources import TEN_WORDS

# An `Answer` is a session id and whether the response was correct.
Answer = tuple[str, bool]


def load_answers(store: Store) -> list[Answer]:
    rows = store.fetch_rows(
        "SELECT sitting, correct FROM events JOIN sittings ON id = sitting "
        "WHERE correct NOT NULL ORDER BY number, sequence"
    )
    return [(session, bool(correct)) for session, correct in rows]


class ScriptedLearner:
    def __init__(self, directory: Path, seed: int) -> None:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        self._application = QApplication.instance() or QApplication([])
        self._random = random.Random(seed)
        self.services = services = create_services(
            ManagedStore(directory, MachineConfig(), SystemClock().now)
        )
        self._profile = (
            services.profiles.list_profiles() or [services.profiles.create_profile("Ana", "🦊")]
        )[0]
        self.window = create_main_window(services, "off")
        self.window.show()
        self.window.activateWindow()
        self.start_lesson()

    def start_lesson(self) -> None:
        self.window.context.learner.set_profile(self._profile)
        course = self.services.courses.get_course(TEN_WORDS)
        runner = self.services.sessions.start_session(
            self.window.context.learner.profile, course, course.lessons[0].id
        )
        self.window.push_page(SessionRoute(runner))
        assert isinstance(self.window.current_page, LessonPage)
        self.lesson = self.window.current_page
        self._process_events()

    def take_step(self) -> Answer | None:
        """Advance the lesson by one screen, or start a new lesson from the result screen. Return
        the `Answer` if a question was answered and the screen changed, otherwise None.
        """
        runner = self.lesson.runner
        if isinstance(screen := runner.screen, ResultState):
            self.window.pop_page()
            self.start_lesson()
        elif not isinstance(screen, QuestionState):
            self.press_key(Qt.Key.Key_Return)
        else:
            is_correct = self._random.random() < 0.85
            position = (runner.question.correct_index + (not is_correct)) % len(screen.pictures)
            self.last_answer: Answer = (runner.session.id, is_correct)
            self.press_key(Qt.Key(Qt.Key.Key_1 + position))
            return self.last_answer if runner.screen is not screen else None
        return None

    def press_key(self, key: Qt.Key) -> None:
        QTest.keyClick(self.window.windowHandle(), key)
        self._process_events()

    def _process_events(self) -> None:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        self.window.repaint()

    def close(self) -> None:
        self.window.close()
        self._process_events()
        self.services.close()
