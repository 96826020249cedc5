"""Drives a real window in tests, by sending mouse events to window coordinates and key events to
the focused widget.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QScrollArea, QWidget

from desktop.session import view_states

Key = Qt.Key
TIMEOUT_MS = 90_000


def strip_bidi_isolates(text):
    return text.replace("\N{FIRST STRONG ISOLATE}", "").replace("\N{POP DIRECTIONAL ISOLATE}", "")


class WindowDriver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def page(self):
        return self.window.current_page

    @property
    def runner(self):
        return self.page.runner

    @property
    def screen(self):
        return self.runner.screen

    def process_events(self):
        """Process pending Qt layout, deletion and paint events. The first paint of a question
        starts its response timer.
        """
        self.qtbot.wait(1)
        if self.window.isVisible():
            QApplication.processEvents()
            self.window.repaint()

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)

    def find_visible(self, widget_type=QWidget):
        return [widget for widget in self.window.findChildren(widget_type) if widget.isVisible()]

    def get_text(self):
        return "\n".join(strip_bidi_isolates(label.text()) for label in self.find_visible(QLabel))

    def get_button_names(self):
        return [
            strip_bidi_isolates(button.accessibleName())
            for button in self.find_visible(QAbstractButton)
        ]

    def find_button(self, name):
        matches = [
            button
            for button in self.find_visible(QAbstractButton)
            if strip_bidi_isolates(button.accessibleName()) == name
        ]
        assert matches, f"no {name!r} among {self.get_button_names()}"
        return matches[0]

    def get_position(self, target):
        widget = self.find_button(target) if isinstance(target, str) else target
        for area in self.find_visible(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        return widget.mapTo(self.window, widget.rect().center())

    def click_button(self, target):
        self.process_events()
        QTest.mouseClick(
            self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=self.get_position(target)
        )
        self.process_events()

    def press_keys(self, *keys):
        for key in keys:
            self.process_events()
            QTest.keyClick(self.window.windowHandle(), key)
        self.process_events()

    def type_text(self, text):
        if text.isascii():
            self.press_keys(*text)
        else:
            self.send_ime_event(commit=text)

    def send_ime_event(self, preedit="", commit=""):
        event = QInputMethodEvent(preedit, [])
        event.setCommitString(commit)
        QApplication.sendEvent(self.window.focusWidget(), event)

    def tab_to(self, name):
        for _ in range(80):
            if strip_bidi_isolates(self.window.focusWidget().accessibleName()) == name:
                return
            self.press_keys(Key.Key_Tab)
        raise AssertionError(f"Tab never reaches {name!r}")

    def sign_up(self, name="Ana"):
        self.type_text(name)
        self.press_keys(Key.Key_Return)

    def open_course(self, course_id):
        self.click_button(
            self.window.services.courses.get_course(course_id).get_title(
                self.window.context.learner.language
            )
        )

    def start_lesson(self, course_id="ten-words"):
        """From the home page, start the next lesson of `course_id`. Stop at the camera consent page
        if it appears.
        """
        self.open_course(course_id)
        self.press_keys(Key.Key_Return)

    def get_correct_position(self):
        snapshot, question = self.runner.snapshot, self.screen
        if all(picture.kind == "text" for picture in question.pictures):
            return [picture.source for picture in question.pictures].index(
                question.word.entry.get_meaning()
            )
        word = snapshot.entries.index(question.word.entry)
        concepts_by_picture = [
            snapshot.concept_probabilities[snapshot.pictures.index(picture)]
            for picture in question.pictures
        ]
        [position] = [
            index for index, concepts in enumerate(concepts_by_picture) if word in concepts
        ]
        return position

    def advance_step(self, *, correct=True, mouse=False):
        """Answer the current question, correctly if `correct` is true, or continue past the current
        view if it is not a question.
        """
        screen = self.screen
        if not isinstance(screen, view_states.QuestionState):
            self.click_button(self.page.view.first_focus) if mouse else self.press_keys(
                Key.Key_Return
            )
        elif screen.exercise_type == "spell":
            self.type_text(screen.word.entry.label if correct else "zzz")
            self.press_keys(Key.Key_Return)
        else:
            position = (self.get_correct_position() + (not correct)) % len(screen.pictures)
            self.click_button(self.page.view.choices[position]) if mouse else self.press_keys(
                str(position + 1)
            )
        assert self.screen is not screen

    def advance_until(self, state_type, predicate=lambda screen: True, **options):
        for _ in range(400):
            if isinstance(self.screen, state_type) and predicate(self.screen):
                return self.screen
            assert not isinstance(self.screen, view_states.ResultState), (
                f"it ended with no {state_type.__name__}"
            )
            self.advance_step(**options)
        raise AssertionError(f"no {state_type.__name__} came")
