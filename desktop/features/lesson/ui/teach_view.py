"""The view that presents a word with a picture."""

from functools import partial

from desktop.features.lesson.ui.host import LessonHost
from desktop.session.view_states import TeachState
from desktop.ui.exercise_view import LessonView, create_caption
from desktop.ui.widgets import STRETCH, Button, Column


class TeachView(LessonView):
    def __init__(self, host: LessonHost, state: TeachState) -> None:
        super().__init__(host)
        self._word = word = state.word
        heading = self.tr("New word") if state.is_new else self.tr("Look again")
        column = Column(
            STRETCH, STRETCH, create_caption(heading), self.create_word_column(word, 60), gap=8
        )
        self.add_picture_panel(
            state.picture, column.add(self.create_hint_column(word, show_listen=True), STRETCH)
        )
        if state.can_report_known:
            on_report_known = partial(host.apply_input, host.runner.report_known)
            self.button_bar.add(
                Button(self.tr("I know this already"), on_report_known, icon="check")
            )
        self.button_bar.add(STRETCH)
        description = host.describe_picture(state.picture)
        self.add_next_button(self.tr("Next"), f"{heading}: {word.entry.label}. {description}")

    def on_show(self) -> None:
        """Speak the word."""
        self.host.speak_word(self._word)
