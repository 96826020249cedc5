"""The page where a learner enters preferences as free text and sees how they were parsed."""

from collections.abc import Mapping

from desktop.features.lesson.preference_editor import PreferenceEditor
from desktop.features.lesson.ui.preference_controls import PreferenceControls
from desktop.session.runner import Runner
from desktop.ui.components import create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.widgets import STRETCH, Button, Column, Field, Label, Panel, Row, announce_text
from teacher.core.exercise_spec import EXERCISE_SPECS
from teacher.preferences import MAX_UTTERANCE_LENGTH


class PreferencePage(AppPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, runner: Runner) -> None:
        super().__init__(context)
        self._runner = runner
        self._editor = PreferenceEditor(context.profiles, context.learner.profile, runner)
        self._reply = self._unparsed_text = ""

    def build_content(self) -> None:
        """Build the text input, the reply and the preference controls."""
        self.set_title(self.tr("Tell the tutor"))
        column = Column(gap=4, margin=(22, 10))
        if self._editor.accepts_utterances:
            column.add(self._create_input_row())
        column.add(self._create_reply_row())
        controls = PreferenceControls(self.context, self._editor)
        controls.changed.connect(self._on_level_changed)
        self.body.add(Panel(column), Panel(Column(controls, margin=(22, 6))), STRETCH)
        self.header.add(Button(self.tr("Done"), self.go_back, "primary", "check"))

    def _create_input_row(self) -> Row:
        self.field = Field(
            self.tr("What would you like?"), self.tr("Too many quizzes? Too easy? Tell me!")
        )
        self.field.setMaxLength(MAX_UTTERANCE_LENGTH)
        self.field.setText(self._unparsed_text)
        self.field.submitted.connect(self._submit_utterance)
        self.default_focus = self.field
        return Row().add(self.field, stretch=1).add(Button(self.tr("Send"), self._submit_utterance))

    def _create_reply_row(self) -> Row:
        self._reply_label = Label(self._reply or self.tr("How would you like to learn?"))
        self._undo_button = Button(self.tr("Undo"), self._undo_change, icon="repeat")
        self._undo_button.setEnabled(self._editor.can_undo)
        return (
            Row(create_mascot("hello", 48), gap=12)
            .add(self._reply_label, stretch=1)
            .add(self._undo_button)
        )

    def _submit_utterance(self) -> None:
        if not (utterance := self.field.text().strip()):
            return
        parse_result = self._editor.apply_utterance(utterance)
        if parse_result.references:
            self._unparsed_text = ""
            reply = self._format_confirmation(
                parse_result.get_directions(), parse_result.is_explicit
            )
            if parse_result.has_ignored_phrase:
                reply += " " + self.tr("I didn't understand the rest, so I can't act on it.")
            self._show_reply(reply)
        else:
            self._unparsed_text = utterance
            self._show_reply(
                self.tr(
                    "I didn't understand that, so nothing has changed. "
                    "Try other words, or the buttons below."
                )
            )
            self.field.selectAll()

    def _undo_change(self) -> None:
        self._editor.undo_change()
        self._show_reply(self.tr("Undone. It's back as it was."))

    def _show_reply(self, reply: str) -> None:
        self._reply = reply
        self.context.learner.set_profile(self._editor.profile)
        self.rebuild_content()
        announce_text(self, reply)

    def _on_level_changed(self, feature: str, level: int) -> None:
        self._reply = (
            self._format_confirmation({feature: level}) if level else self.tr("I'll decide that.")
        )
        self._reply_label.setText(self._reply)
        self._undo_button.setEnabled(True)
        announce_text(self, self._reply)

    def _format_confirmation(self, directions: Mapping[str, int], is_explicit: bool = True) -> str:
        phrases = {
            "questions": (self.tr("fewer questions"), self.tr("more questions")),
            "typing": (self.tr("less typing"), self.tr("more typing")),
            "listening": (self.tr("less listening"), self.tr("more listening")),
            "cues": (self.tr("fewer chimes and breaks"), self.tr("more chimes and breaks")),
            "difficulty": (self.tr("easier questions"), self.tr("harder questions")),
            "variety": (self.tr("more repeating"), self.tr("more variety")),
        }
        changes = ", ".join(
            phrases[feature][direction > 0] for feature, direction in directions.items()
        )
        if is_explicit:
            template = self.tr("Got it: {wishes}.")
        else:
            template = self.tr("Thanks! Going by the last few steps: {wishes}.")
        return " ".join([template.format(wishes=changes), *self._list_limitations(directions)])

    def _list_limitations(self, directions: Mapping[str, int]) -> list[str]:
        """Return a message for each of `directions` that this session cannot fully apply."""
        lesson = self._runner.lesson
        limitations = []
        if directions.get("cues", 0) > 0 and not lesson.cues:
            limitations.append(self.tr("Chimes and breaks are switched off for now."))
        if directions.get("listening", 0) > 0 and self.context.learner.profile.settings.muted:
            limitations.append(self.tr("Turn the sound on to hear the words."))
        goal = EXERCISE_SPECS[lesson.goal]
        if (goal.is_typed and directions.get("typing", 0) < 0) or (
            goal.is_listening and directions.get("listening", 0) < 0
        ):
            limitations.append(self.tr("The test still needs it, since it is your goal."))
        return limitations
