"""The view of a multiple-choice question."""

from functools import partial
from itertools import starmap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.exercises.choice.choice_button import ChoiceButton, ChoiceState
from desktop.session.protocols import Response
from desktop.session.view_states import FeedbackState, QuestionState
from desktop.ui.exercise_view import ExerciseHost, QuestionView, SquareGrid, create_caption
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import STRETCH, Column, Row, WordLabel
from resources import Picture


class ChoiceView(QuestionView):
    """A written or spoken word above a grid of choices."""

    def __init__(
        self, host: ExerciseHost, question: QuestionState, feedback: FeedbackState | None
    ) -> None:
        super().__init__(host, question, feedback)
        self.choices = list(starmap(self._create_choice, enumerate(question.pictures)))
        is_listening = question.spec.is_listening
        if any(picture.kind == "text" for picture in question.pictures):
            audio_instruction = self.tr("Listen, then pick the meaning")
            text_instruction = self.tr("Pick the meaning of")
        else:
            audio_instruction = self.tr("Listen, then pick the picture")
            text_instruction = self.tr("Pick the picture for")
        heading = self.format_heading(audio_instruction if is_listening else text_instruction)
        if is_listening and not feedback:
            # Reserve the height of the word shown in feedback, so that the choices do not move.
            placeholder = Column(WordLabel("", 50), gap=0)
            if question.word.entry.reading:
                placeholder.add(WordLabel("", 20))
            listen_buttons = self.create_listen_buttons(question.word)
            prompt = Row(STRETCH, placeholder, *listen_buttons, STRETCH, gap=0)
        else:
            listen_buttons = self.create_listen_buttons(question.word, icon_only=True)
            word_column = self.create_word_column(question.word, 50, show_synonyms=False)
            prompt = Row(STRETCH, word_column, *listen_buttons, STRETCH, gap=4)
        # Focus the prompt instead of a choice, so that an accidental Enter submits nothing.
        self.first_focus = prompt_widget = QWidget()
        prompt_widget.setLayout(Column(create_caption(heading), prompt, gap=0))
        prompt_widget.setContentsMargins(0, theme.scale_length(14), 0, 0)
        prompt_widget.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        prompt_widget.setAccessibleName(
            heading if is_listening else f"{heading} {question.word.entry.label}"
        )
        self.content_layout.add(prompt_widget).add(SquareGrid(self.choices), stretch=1)
        self.build_button_bar()

    def _create_choice(self, index: int, picture: Picture) -> ChoiceButton:
        host, feedback = self.host, self.feedback
        name = self.tr("Picture {number}").format(number=index + 1)
        if description := host.describe_picture(picture):
            name += f": {description}"
        state: ChoiceState = "open"
        if feedback:
            state = "wrong" if index == feedback.selected_index else "other"
            state = "right" if index == feedback.correct_index else state
        on_click = host.advance_screen if feedback else partial(host.submit_response, index)
        return ChoiceButton(host.load_picture(picture), index + 1, name, state, on_click)

    def on_digit_key(self, digit: int) -> None:
        """Select choice number `digit`, counting from 1. The digit 0 skips the question."""
        if not self.feedback and digit <= len(self.choices):
            (self.choices[digit - 1] if digit else self.skip_button).click()

    def enter_response(self, response: Response) -> None:
        """Click the choice with index `response`."""
        (self.choices[response] if isinstance(response, int) else self.skip_button).click()


VIEW_CLASS = ChoiceView
