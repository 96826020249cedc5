"""Periodic submission of results on a worker thread, because a shared directory can be slow."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer

from desktop.features.classroom.service import ClassroomService
from desktop.ui.context import AppContext

_SUBMIT_INTERVAL_MS = 15_000


@dataclass
class _Submission:
    change_token: object
    future: Future[None]


class SubmissionWorker(QObject):
    """Submits results every 15 seconds if they have changed, and when the window closes."""

    def __init__(self, context: AppContext, classroom: ClassroomService) -> None:
        super().__init__(window := context.navigator.window())
        self._navigator, self._classroom = context.navigator, classroom
        self._executor = ThreadPoolExecutor(1)
        self._latest: dict[tuple[str, Path], _Submission | None] = {}
        self._courses: dict[tuple[str, Path], frozenset[str]] = {}
        self._has_warned = False
        self._timer = QTimer(self, interval=_SUBMIT_INTERVAL_MS)
        self._timer.timeout.connect(self.submit_pending)
        self._timer.start()
        window.installEventFilter(self)

    def track_learner(
        self, learner_id: str, courses_by_directory: Mapping[Path, frozenset[str]]
    ) -> None:
        """Set the directories and courses to submit for `learner_id`, and submit at once.

        `courses_by_directory` replaces this learner's earlier entries. Other learners are
        unaffected.
        """
        for key in [
            key
            for key in self._latest
            if key[0] == learner_id and key[1] not in courses_by_directory
        ]:
            del self._latest[key]
        for directory, courses in courses_by_directory.items():
            self._courses[learner_id, directory] = courses
            self._latest.setdefault((learner_id, directory), None)
        self.submit_pending()

    def submit_pending(self, *, closing: bool = False) -> None:
        """Submit the results that have changed, and retry failed submissions.

        A learner and directory with a submission in progress are skipped, unless `closing` is true.
        """
        for (learner_id, directory), last in self._latest.items():
            if last and not last.future.done() and not closing:
                continue
            failed = last is not None and last.future.done() and last.future.exception()
            # Show the failure toast at most once, and not on a page with `shows_camera`, so that it
            # does not interrupt a lesson.
            if failed and not self._has_warned and not self._navigator.current_page.shows_camera:
                self._has_warned = True
                self._navigator.show_toast(
                    self.tr("Your work is saved, but not handed in yet. Keenly will try again.")
                )
            with suppress(OSError):
                courses = self._courses[learner_id, directory]
                change_token = self._classroom.get_change_token(learner_id), courses
                if failed or not last or last.change_token != change_token:
                    submit = self._classroom.submit_results
                    future = self._executor.submit(submit, learner_id, directory, courses)
                    self._latest[learner_id, directory] = _Submission(change_token, future)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and self._timer.isActive():
            self._timer.stop()
            self._has_warned = True
            self.submit_pending(closing=True)
            # The window closes immediately, and Python joins the worker thread at exit.
            self._executor.shutdown(wait=False)
        return False
