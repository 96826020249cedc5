"""Base classes of the lesson page's views, and the `ExerciseHost` protocol that they call."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.session.protocols import Response
from desktop.session.view_states import FeedbackState, LessonWord, QuestionState
from desktop.ui.components import get_visible_translation
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Column,
    Icon,
    Label,
    Panel,
    Row,
    WordLabel,
    announce_text,
    isolate_bidi,
    truncate_text,
)
from desktop.ui.widgets.surfaces import PanelVariant
from resources import Picture, Snapshot, is_correct_answer
from teacher.core.exercise_spec import Skill

_MAX_SYNONYMS = 3


class ExerciseHost(Protocol):
    """The operations that a view may request from the page that displays it."""

    @property
    def snapshot(self) -> Snapshot:
        """The words and pictures of the session."""

    def submit_response(self, response: Response) -> None:
        """Submit `response` to the current question."""

    def advance_screen(self) -> None:
        """Advance from a screen that takes no response."""

    def record_paint(self, view: LessonView) -> None:
        """Report that `view` has been painted, so that the host measures time from its display."""

    def record_typing(self) -> None:
        """Report a keystroke, so that looking at the keyboard does not count as inattention."""

    def can_speak_word(self, word: LessonWord) -> bool:
        """Return whether `word` can be played aloud now."""

    def speak_word(self, word: LessonWord) -> None:
        """Play `word` aloud, if that is possible."""

    def load_picture(self, picture: Picture) -> bytes | str:
        """Return the image data of `picture`, or the text of a text card."""

    def describe_picture(self, picture: Picture) -> str:
        """Return the screen reader text of `picture`, in the learner's language."""


class LessonView(QWidget):
    """A content layout above a button bar. `variant` selects the bar's background colour."""

    def __init__(self, host: ExerciseHost, variant: PanelVariant = "page") -> None:
        super().__init__()
        self.host = host
        self.content_layout = Column(gap=4)
        self.button_bar = Row(gap=8, margin=(14, 4))
        self.first_focus: QWidget = self
        bar_panel = Panel(self.button_bar, variant)
        # The style sheet gives the widget named "bar" a minimum height, so that showing feedback in
        # it does not move the pictures.
        bar_panel.setObjectName("bar")
        self.setLayout(Column(gap=8).add(self.content_layout, stretch=1).add(bar_panel))

    def on_show(self) -> None:
        """Called when the view is first shown. Subclasses override it to start audio playback."""

    def on_digit_key(self, digit: int) -> None:
        """Handle a press of the key for `digit`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        self.host.record_paint(self)

    def add_next_button(self, label: str, description: str) -> None:
        """Add the focused button that advances, with `label` and an accessible `description`."""
        self.first_focus = button = Button(label, self.host.advance_screen, "primary", "next")
        button.setAccessibleDescription(description)
        self.button_bar.add(button)

    def create_word_column(
        self, word: LessonWord, font_size: int, *, show_synonyms: bool = True
    ) -> Column:
        """Return a column with `word` at `font_size`, its reading and, if `show_synonyms` is true,
        its synonyms.
        """
        entry = word.entry
        lines = Column(WordLabel(entry.label, font_size), gap=0)
        if entry.reading:
            lines.add(WordLabel(entry.reading, 20, "muted"))
        if show_synonyms and entry.synonyms:
            synonym_text = ", ".join(map(isolate_bidi, entry.synonyms[:_MAX_SYNONYMS]))
            lines.add(
                Label(self.tr("Also: {words}").format(words=synonym_text), "muted", centred=True)
            )
        return lines

    def create_listen_buttons(self, word: LessonWord, *, icon_only: bool = False) -> list[Button]:
        """Return a list with a button that speaks `word`, or an empty list without audio."""
        if not self.host.can_speak_word(word):
            return []
        on_click = partial(self.host.speak_word, word)
        return [
            disable_click_focus(Button(self.tr("Listen"), on_click, "plain", "sound", icon_only))
        ]

    def create_translation_button(
        self, label: Label, text: str, *, icon_only: bool = False
    ) -> Button:
        """Return a button that shows `text` in `label` and announces it to screen readers."""

        def show_translation() -> None:
            label.setText(text)
            label.show()
            announce_text(self, text)

        return disable_click_focus(
            Button(self.tr("Translation"), show_translation, "plain", "translate", icon_only)
        )

    def create_hint_column(
        self, word: LessonWord, *, show_listen: bool, show_translation: bool = True
    ) -> Column:
        """Return a column with hint buttons for `word`, above a label for its translation.

        `show_listen` and `show_translation` enable the Listen and Translation buttons.
        """
        buttons = self.create_listen_buttons(word) if show_listen else []
        meaning = WordLabel("", 24)
        if (
            show_translation
            and (text := get_visible_translation(word))
            and word.picture.kind != "text"
        ):
            buttons.append(self.create_translation_button(meaning, text))
        return Column(Row(STRETCH, *buttons, STRETCH, gap=4), meaning, gap=2)

    def add_picture_panel(self, picture: Picture, side_column: Column) -> None:
        """Fill the content area with `picture` and, beside it, `side_column`."""
        art = Art(self.host.load_picture(picture), name=self.host.describe_picture(picture))
        self.content_layout.add(
            Panel(Row(gap=16, margin=16).add(SquareGrid([art]), side_column, stretch=1))
        )


class QuestionView(LessonView):
    """Base class of exercise views. It shows `question`, and its `feedback` once answered."""

    # `has_editable_input` is true if the view can hold unsubmitted input, which rebuilding the view
    # would discard.
    has_editable_input = False

    def __init__(
        self, host: ExerciseHost, question: QuestionState, feedback: FeedbackState | None
    ) -> None:
        variant: PanelVariant = "page"
        if feedback:
            variant = "good_soft" if feedback.is_correct else "bad_soft"
            variant = "accent_soft" if _is_skipped(feedback) else variant
        super().__init__(host, variant)
        self.question, self.feedback = question, feedback

    def format_heading(self, instruction: str) -> str:
        """Return `instruction`, prefixed by "Question N of M" in a test, or by "Quick check" if
        `question.is_check` is true.
        """
        question = self.question
        if question.question_count:
            template = self.tr("Question {number} of {total}")
            counter = template.format(number=question.number, total=question.question_count)
            return f"{counter} · {instruction}"
        return self.tr("Quick check") + f" · {instruction}" if question.is_check else instruction

    def build_button_bar(self) -> None:
        """Fill the button bar with the feedback, or with the skip button if there is none."""
        if self.feedback:
            self._add_feedback(self.feedback)
        else:
            self.skip_button = Button(
                self.tr("I don't know"), partial(self.host.submit_response, None), icon="question"
            )
            self.button_bar.add(self.skip_button, STRETCH)

    def enter_response(self, response: Response) -> None:
        """Submit `response` through the view's widgets. The demo's simulated learner uses this."""
        raise NotImplementedError

    def _differs_only_in_diacritics(self, feedback: FeedbackState) -> bool:
        entry, language = feedback.question.word.entry, self.host.snapshot.language
        return is_correct_answer(
            entry, feedback.typed_text or "", language=language, diacritics_optional=True
        )

    def _add_feedback(self, feedback: FeedbackState) -> None:
        word = feedback.question.word
        if feedback.is_correct:
            icon, message = Icon("check", 44, "good", solid=True), self.tr("That's right!")
        elif _is_skipped(feedback):
            icon, message = Icon("bulb", 44, solid=True), self.tr("No problem. Here it is.")
        else:
            icon, message = Icon("cross", 44, "bad", solid=True), self.tr("Not quite.")
            if self._differs_only_in_diacritics(feedback):
                message = self.tr("Nearly! Look at the accents.")
        lines = Column(STRETCH, Label(message, "heading"), gap=0)
        self.button_bar.add(icon).add(Row(lines, margin=(6, 0)), stretch=1)
        meaning_label = Label()
        if translated := get_visible_translation(word):
            # A text card already displays the full meaning, so the message can be shorter.
            max_length = 40 if word.picture.kind == "text" else 160
            meaning_text = self.tr("“{word}” means “{meaning}”.").format(
                word=isolate_bidi(truncate_text(word.entry.label, 40)),
                meaning=isolate_bidi(truncate_text(translated, max_length)),
            )
            if not feedback.is_correct:
                meaning_label.setText(meaning_text)
            elif feedback.question.spec.skill is Skill.RECEPTIVE and word.picture.kind != "text":
                self.button_bar.add(
                    self.create_translation_button(meaning_label, meaning_text, icon_only=True)
                )
        lines.add(meaning_label, STRETCH)
        if not meaning_label.text():
            meaning_label.hide()
        self.add_next_button(self.tr("Next"), f"{message} {meaning_label.text()}")

    def on_show(self) -> None:
        """Speak the word when a receptive question is asked, and when feedback is shown.

        Feedback on a correctly answered receptive question does not repeat the word.
        """
        is_receptive = self.question.spec.skill is Skill.RECEPTIVE
        if not (is_receptive and self.feedback.is_correct) if self.feedback else is_receptive:
            self.host.speak_word(self.question.word)


def _is_skipped(feedback: FeedbackState) -> bool:
    return feedback.selected_index is None and not feedback.typed_text and not feedback.is_correct


class SquareGrid(QWidget):
    """A centred grid of equal squares, in the row count (1 or 2) that maximises their size."""

    def __init__(self, squares: Sequence[QWidget]) -> None:
        super().__init__()
        self._squares = squares
        for square in squares:
            square.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scale_length(160), theme.scale_length(120))

    def resizeEvent(self, event: QResizeEvent) -> None:
        count, gap = len(self._squares), theme.scale_length(8)
        shapes = [(-(-count // row_count), row_count) for row_count in (1, 2)]
        cell_size, column_count, row_count = max(
            (min(self.width() // column_count, self.height() // row_count), column_count, row_count)
            for column_count, row_count in shapes
        )
        left = (self.width() - column_count * cell_size + gap) // 2
        top = (self.height() - row_count * cell_size + gap) // 2
        for index, square in enumerate(self._squares):
            row, column = divmod(index, column_count)
            square.setGeometry(
                left + column * cell_size, top + row * cell_size, cell_size - gap, cell_size - gap
            )


def disable_click_focus(button: Button) -> Button:
    """Stop `button` from taking focus on a click, so that Enter still advances. Return `button`."""
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def create_caption(text: str) -> Label:
    """Return a centred caption label with `text`."""
    return Label(text, "caption", centred=True)
