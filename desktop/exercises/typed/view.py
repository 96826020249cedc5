"""The view of a typed question."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from desktop.exercises.typed.accent_keys import create_accent_keys
from desktop.session.protocols import Response
from desktop.session.view_states import FeedbackState, QuestionState
from desktop.ui.exercise_view import ExerciseHost, QuestionView, create_caption
from desktop.ui.widgets import STRETCH, Button, Column, Field, WordLabel, isolate_bidi


class TypedView(QuestionView):
    """A picture beside a text field or, in feedback, beside the correct word."""

    has_editable_input = True

    def __init__(
        self, host: ExerciseHost, question: QuestionState, feedback: FeedbackState | None
    ) -> None:
        super().__init__(host, question, feedback)
        self.build_button_bar()
        column = self._create_answer_column(feedback) if feedback else self._create_input_column()
        self.add_picture_panel(question.pictures[0], Column(STRETCH, STRETCH, column, STRETCH))

    def _create_input_column(self) -> Column:
        if self.question.pictures[0].kind == "text":
            heading = self.format_heading(self.tr("Type the word that means this"))
        else:
            heading = self.format_heading(self.tr("Type the word for this picture"))
        self.first_focus = self.field = Field(heading)
        self.field.setAccessibleDescription(self.host.describe_picture(self.question.pictures[0]))
        self.field.setProperty("role", "answer")
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.setInputMethodHints(Qt.InputMethodHint.ImhNoAutoUppercase)
        self.field.submitted.connect(self._submit_text)
        self.field.textEdited.connect(self.host.record_typing)
        self.submit_button = Button(self.tr("Check"), self._submit_text, "primary", "check")
        self.button_bar.add(self.submit_button)
        accent_keys = create_accent_keys(self.host.snapshot.entries, self.field)
        hints = self.create_hint_column(self.question.word, show_listen=False)
        return Column(
            create_caption(heading), self.field, accent_keys, hints, gap=8, margin=(16, 0)
        )

    def _submit_text(self) -> None:
        QGuiApplication.inputMethod().commit()
        if not self.field.is_composing:
            self.host.submit_response(self.field.text())

    def _create_answer_column(self, feedback: FeedbackState) -> Column:
        word = self.question.word
        column = Column(
            create_caption(self.tr("The word is")), self.create_word_column(word, 56), gap=8
        )
        if feedback.typed_text and not feedback.is_correct:
            typed_message = self.tr("You typed “{text}”").format(
                text=isolate_bidi(feedback.typed_text)
            )
            column.add(WordLabel(typed_message, 22, "bad"))
        return column.add(
            self.create_hint_column(word, show_listen=True, show_translation=feedback.is_correct)
        )

    def enter_response(self, response: Response) -> None:
        """Type the text `response` and click the submit button."""
        if isinstance(response, str):
            self.field.setText(response)
            self.submit_button.click()
        else:
            self.skip_button.click()


VIEW_CLASS = TypedView
