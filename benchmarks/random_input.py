"""Fuzzes the window with input: `python -m benchmarks.random_input [INPUTS [SEED]]`.

It needs a display, or `xvfb-run -a`. It fails on any exception, and on a page that has no enabled
button, has lost keyboard focus, or cannot navigate back to the root page.
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QScrollArea

from desktop.app.bootstrap import open_services
from desktop.app.main import create_main_window
from desktop.app.main_window import MainWindow
from desktop.exercises.choice.view import ChoiceView
from desktop.exercises.typed.view import TypedView
from desktop.features.lesson.ui.lesson_page import LessonPage
from desktop.ui.devices.voice import Voice
from desktop.ui.stack_window import QuestionPage

Key = Qt.Key
KEYS = [
    *[Key.Key_Return] * 6,
    *(Key.Key_Space, Key.Key_Escape, Key.Key_Tab, Key.Key_Backtab, Key.Key_Backspace),
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_PageDown, Key.Key_Delete),
    *(Key.Key_0, Key.Key_1, Key.Key_2, Key.Key_3, Key.Key_4, Key.Key_9),
    *(Key.Key_A, Key.Key_E, Key.Key_Less, Key.Key_Percent, Key.Key_BraceLeft),
]
EXIT_CHECK_INTERVAL = 200
MAX_EXIT_STEPS = 300


class InputFuzzer:
    """Sends random input. In a lesson it mostly answers correctly, to reach the result page."""

    def __init__(self, window: MainWindow, seed: int) -> None:
        self._window, self._random = window, random.Random(seed)
        self.page_counts: Counter[str] = Counter()
        # Close modal dialogs on a timer, because a file dialog would block the fuzzer or let its
        # random input modify real files.
        self._dialog_timer = QTimer(window, interval=20)
        self._dialog_timer.timeout.connect(self._dismiss_dialog)

    def send_inputs(self, input_count: int) -> None:
        self._dialog_timer.start()
        for number in range(1, input_count + 1):
            self._send_random_input()
            self._check_invariants()
            if number % EXIT_CHECK_INTERVAL == 0 or number == input_count:
                self._return_to_root()
        self._dialog_timer.stop()

    def _send_random_input(self) -> None:
        window, rng = self._window, self._random
        if isinstance(window.current_page, LessonPage) and rng.random() < 0.75:
            self._answer_correctly(window.current_page)
        elif rng.random() < 0.5:
            self._press_key(rng.choice(KEYS))
        elif rng.random() < 0.8:
            self._click_button(rng.choice(self._list_buttons()))
        else:
            click = rng.choice([QTest.mouseClick, QTest.mouseDClick])
            position = QPoint(rng.randrange(window.width()), rng.randrange(window.height()))
            click(window.windowHandle(), Qt.MouseButton.LeftButton, pos=position)

    def _answer_correctly(self, lesson: LessonPage) -> None:
        is_asking = isinstance(lesson.view, ChoiceView) and not lesson.view.feedback
        correct_key = Key(Key.Key_1 + lesson.runner.question.correct_index) if is_asking else None
        if isinstance(view := lesson.view, TypedView) and not view.feedback:
            view.field.setText(view.question.word.entry.word)
        self._press_key(
            correct_key if correct_key and not lesson.runner.is_paused else Key.Key_Return
        )

    def _press_key(self, key: Key) -> None:
        QTest.keyClick(self._window.windowHandle(), key)

    def _click_button(self, button: QAbstractButton) -> None:
        for area in self._window.current_page.findChildren(QScrollArea):
            if area.isAncestorOf(button):
                area.ensureWidgetVisible(button)
        middle = button.mapTo(self._window, button.rect().center())
        QTest.mouseClick(self._window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)

    def _list_buttons(self) -> list[QAbstractButton]:
        buttons = self._window.current_page.findChildren(QAbstractButton)
        return [button for button in buttons if button.isVisible() and button.isEnabled()]

    def _check_invariants(self) -> None:
        if popup := QApplication.activePopupWidget():
            QTest.keyClick(popup, self._random.choice([Key.Key_Down, Key.Key_Up]))
            QTest.keyClick(popup, Key.Key_Return)
            popup.close()
        if not self._window.isActiveWindow():  # Xvfb has no window manager to restore focus.
            self._window.activateWindow()
            QTest.qWaitForWindowActive(self._window, 500)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        screen, focused = self._window.current_page, self._window.focusWidget()
        name = type(screen.view if isinstance(screen, LessonPage) else screen).__name__
        self.page_counts[name] += 1
        for button in self._list_buttons():
            if button.text() == screen.tr("Print…"):
                button.setEnabled(False)  # Never submit a real print job.
        assert self._list_buttons(), f"{name} has no enabled button"
        assert focused is screen or screen.isAncestorOf(focused), (
            f"{name} lost keyboard focus to {focused}"
        )

    def _return_to_root(self) -> None:
        """Navigate back with Esc, or with a button where Esc only pauses or asks to confirm."""
        for _ in range(MAX_EXIT_STEPS):
            if not self._window.can_go_back or not self._window.services.profiles.list_profiles():
                return
            screen = self._window.current_page
            self._press_key(Key.Key_Escape)
            self._check_invariants()
            if self._window.current_page is screen or isinstance(
                self._window.current_page, QuestionPage
            ):
                self._click_button(self._random.choice(self._list_buttons()))
                self._check_invariants()
        raise AssertionError(
            f"cannot navigate back from {type(self._window.current_page).__name__}"
        )

    def _dismiss_dialog(self) -> None:
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            dialog.reject()


def main(input_count: int = 10_000, seed: int = 0) -> None:
    errors: list[BaseException] = []

    def record_error(kind: type[BaseException], error: BaseException, _: object) -> None:
        errors.append(error)
        sys.__excepthook__(kind, error, error.__traceback__)

    sys.excepthook = record_error
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    Voice.ENGINE = "mock"
    application = QApplication([])
    with tempfile.TemporaryDirectory() as directory, open_services(Path(directory)) as services:
        # The camera source is a nonexistent video file, so that the fuzzer can grant camera consent
        # without opening a real camera.
        window = create_main_window(services, Path(directory) / "camera.mp4")
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        fuzzer = InputFuzzer(window, seed)
        fuzzer.send_inputs(input_count)
        window.close()
    application.quit()
    print(f"{input_count:,} inputs over {len(fuzzer.page_counts)} page types: {len(errors)} errors")
    print(", ".join(f"{name} {count}" for name, count in fuzzer.page_counts.most_common()))
    sys.exit(bool(errors))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
