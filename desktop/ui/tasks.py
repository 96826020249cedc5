"""Background tasks with progress reporting and cancellation."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from desktop.common.progress import Progress
from desktop.ui.navigation import Navigator
from desktop.ui.page import Page
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import STRETCH, Button, Column, Label, Meter, Panel, Row
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from concurrent.futures import Future

# To avoid flicker, a task shows its progress page only after 0.04 seconds, or its modal progress
# dialog only after 0.4 seconds.
_PROGRESS_PAGE_DELAY_SECONDS = 0.04
_PROGRESS_DIALOG_DELAY_SECONDS = 0.4
_POLL_INTERVAL_MS = 30


class CancelledError(Exception):
    """Raised inside a job by its progress callback, after the user has cancelled."""

    pass


class ProgressToken:
    """A progress callback that stores the fraction, or raises `CancelledError` once cancelled."""

    def __init__(self) -> None:
        self.fraction = 0.0
        self.cancelled = threading.Event()

    def __call__(self, fraction: float) -> None:
        if self.cancelled.is_set():
            raise CancelledError
        self.fraction = fraction


def run_in_background[Result](job: Callable[[], Result]) -> Future[Result]:
    """Run `job` on a new thread, and return its future."""
    from concurrent.futures import ThreadPoolExecutor  # Imported lazily, for faster start-up.

    pool = ThreadPoolExecutor(1)
    future = pool.submit(job)
    pool.shutdown(wait=False)
    return future


@dataclass(frozen=True)
class TaskRunner:
    """Runs jobs on a worker thread, and shows progress and a cancel button for slow ones."""

    navigator: Navigator

    def run_task[Result](
        self, title: str, job: Callable[[Progress], Result], on_success: Callable[[Result], object]
    ) -> None:
        """Run `job` on a worker thread, then pass its result to `on_success` on the UI thread.

        A slow job shows a progress page headed `title`. If `job` raises `UserError` or `OSError`,
        the error is shown to the user. If it is cancelled, nothing is shown or called.
        """
        task = Task(title, job)

        def handle_result() -> None:
            try:
                result = task.future.result()
            except CancelledError:
                return
            except (UserError, OSError) as error:
                self.navigator.show_error(error)
            else:
                on_success(result)

        if task.wait_until_done(_PROGRESS_PAGE_DELAY_SECONDS):
            handle_result()
        else:
            self.navigator.push_page(TaskPage(self.navigator, task, handle_result))

    def run_blocking_task[Result](self, title: str, job: Callable[[Progress], Result]) -> Result:
        """Run `job` on a worker thread, wait for it, and return its result.

        A slow job shows a modal progress dialog headed `title`. Exceptions from `job` propagate,
        including `CancelledError` if the user cancels.
        """
        task = Task(title, job)
        if not task.wait_until_done(_PROGRESS_DIALOG_DELAY_SECONDS):
            dialog = TaskDialog(self.navigator.window(), task)
            dialog.exec()
            dialog.deleteLater()
        return task.future.result()


class PollingMeter(Meter):
    """A progress bar that polls `get_fraction` on a timer, and calls `on_done` after every poll at
    which `is_done` returns true.
    """

    def __init__(
        self,
        title: str,
        get_fraction: Callable[[], float],
        is_done: Callable[[], bool],
        on_done: Callable[[], object],
    ) -> None:
        super().__init__(title)
        self._get_fraction, self._is_done, self._on_done = get_fraction, is_done, on_done
        timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        timer.timeout.connect(self._poll_progress)
        timer.start()

    def _poll_progress(self) -> None:
        self.set_fraction(self._get_fraction())
        if self._is_done():
            self._on_done()


class Task[Result]:
    """A job that is running on a worker thread."""

    def __init__(self, title: str, job: Callable[[Progress], Result]) -> None:
        self.title = title
        self._progress = progress = ProgressToken()
        self.future = run_in_background(lambda: job(progress))

    def wait_until_done(self, timeout_seconds: float | None = None) -> bool:
        """Block until the job ends or `timeout_seconds` elapse, and return whether it ended."""
        from concurrent.futures import wait

        return bool(wait([self.future], timeout_seconds).done)

    def request_cancel(self) -> None:
        """Make the job's next progress report raise `CancelledError`."""
        self._progress.cancelled.set()

    def create_panel(self, cancel_label: str, on_done: Callable[[], object]) -> Panel:
        """Return a panel with the task's title, a progress bar and a cancel button labelled
        `cancel_label`. The progress bar calls `on_done` when the job has ended.
        """
        meter = PollingMeter(self.title, lambda: self._progress.fraction, self.future.done, on_done)
        buttons = Row(STRETCH, Button(cancel_label, self.request_cancel))
        return Panel(Column(Label(self.title, "title"), meter, buttons, gap=20, margin=28))


class TaskDialog(QDialog):
    def __init__(self, parent: QWidget, task: Task[Any]) -> None:
        super().__init__(parent)
        self._task = task
        self.setWindowTitle("Keenly")
        self.setAccessibleName(task.title)
        self.setLayout(Column(task.create_panel(self.tr("Cancel"), self.accept), margin=16))
        self.setMinimumWidth(theme.scale_length(TaskPage.MAX_CONTENT_WIDTH))

    def reject(self) -> None:
        """Request cancellation. The dialog stays open until the job ends."""
        self._task.request_cancel()


class TaskPage(Page):
    MAX_CONTENT_WIDTH = 640

    def __init__(self, navigator: Navigator, task: Task[Any], on_done: Callable[[], None]) -> None:
        super().__init__(navigator)
        self._task, self._on_done = task, on_done
        self._is_closed = False

    def build_content(self) -> None:
        self.setAccessibleName(self._task.title)
        panel = self._task.create_panel(self.tr("Cancel"), self._handle_done)
        self.body.add(STRETCH, panel, STRETCH)

    def go_back(self) -> None:
        """Request cancellation. The page stays open until the job ends."""
        self._task.request_cancel()

    def on_close(self) -> None:
        self._is_closed = True
        self._task.request_cancel()
        self._task.wait_until_done()

    def _handle_done(self) -> None:
        if not self._is_closed and self.navigator.current_page is self:
            self.navigator.pop_page()
            self._on_done()
