"""A lesson page whose widgets are operated by a simulated learner."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton

from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.session.simulated_player import Demo, PlayerInput
from desktop.session.view_states import ResultState
from desktop.ui.context import AppContext
from desktop.ui.exercise_view import LessonView, QuestionView


class DemoPage(LessonPage):
    def __init__(self, context: AppContext, demo: Demo) -> None:
        super().__init__(context, demo.runner)
        self._demo = demo
        self._painted_view: LessonView | None = None
        self.has_passed = False
        self.toolbar.title = self.tr("Demo: a simulated student is learning")
        if demo.camera:
            context.devices.camera.attach_camera(demo.camera)
        self._timer = QTimer(self, interval=0 if demo.is_fast else 50)
        self._timer.timeout.connect(self._poll_demo)
        self._timer.start()

    def connect_camera(self) -> None:
        """Do nothing, because `Demo` attaches its own camera."""

    def record_paint(self, view: LessonView) -> None:
        """Record that `view` is painted, after which the simulated learner may respond."""
        super().record_paint(view)
        self._painted_view = view

    def close_page(self) -> None:
        """Close the window."""
        self.navigator.close()

    def _poll_demo(self) -> None:
        if self._painted_view is not self.view or self.runner.is_paused:
            return
        if isinstance(screen := self.runner.screen, ResultState):
            self._timer.stop()
            self.has_passed = screen.outcome == "passed"
            if self._demo.is_fast:
                self.close_page()
        elif player_input := self._demo.poll_input():
            self._perform_input(player_input)

    def _perform_input(self, player_input: PlayerInput) -> None:
        view = self.view
        if player_input.kind == "submit" and isinstance(view, QuestionView):
            view.enter_response(player_input.response)
        elif isinstance(view.first_focus, QAbstractButton):
            view.first_focus.click()
