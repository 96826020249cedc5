"""The panel that displays the teacher's estimates and its reason for the current action."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.session.view_states import (
    BeliefPanelState,
    FailedTestState,
    QuestionState,
    ResultState,
    ViewState,
)
from desktop.ui.page import ScrollColumn
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import (
    STRETCH,
    Column,
    Label,
    Meter,
    Panel,
    Row,
    isolate_bidi,
    truncate_text,
)
from teacher.core.exercise_spec import Skill


class _ProbabilityRow(Row):
    def __init__(self, colour: str) -> None:
        super().__init__(gap=8)
        self._name, self._meter = Label(), Meter("", colour=colour)
        self._percent = Label(style="small", wrap=False)
        self._percent.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for widget, stretch in ((self._name, 8), (self._meter, 5), (self._percent, 3)):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
            self.add(widget, stretch=stretch)

    def set_probability(self, name: str, probability: float) -> None:
        """Display `probability` as a bar and a percentage, labelled `name`."""
        self._name.setText(name)
        self._meter.setAccessibleName(name)
        self._meter.set_fraction(probability)
        self._percent.setText(f"{probability:.0%}")


class BeliefPanel(Panel):
    """Displays the estimated probability that the learner knows each word. Pictures are omitted,
    because they would reveal the answers.
    """

    def __init__(self, word_count: int) -> None:
        content = Column(gap=3, margin=(12, 6))
        scroller = ScrollColumn(content)
        super().__init__(Column(scroller, margin=6))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        scroller.enable_keyboard_scrolling(self.tr("What the tutor thinks"))
        self._reason_label, self._best_cue_label = Label(), Label(style="small")
        self._attention_row, self._pass_row = _ProbabilityRow("good"), _ProbabilityRow("good")
        self._word_rows = [_ProbabilityRow("accent") for _ in range(word_count)]
        reason_heading = Label(self.tr("Why this step?"), "strong")
        self._reason_panel = Panel(
            Column(reason_heading, self._reason_label, gap=0, margin=(12, 8)), "accent_soft"
        )
        self._summary_widget = QWidget()
        self._summary_widget.setLayout(
            Column(self._attention_row, self._best_cue_label, self._pass_row, gap=3, margin=(0, 6))
        )
        content.add(
            self._reason_panel,
            self._summary_widget,
            Label(self.tr("How well you know each word"), "strong"),
            *self._word_rows,
            STRETCH,
        )

    def sizeHint(self) -> QSize:
        return QSize(theme.scale_text(310), 0)

    def update_beliefs(self, beliefs: BeliefPanelState, screen: ViewState) -> None:
        """Display `beliefs`, masking the words if `screen` asks the learner to produce one."""
        # Hide outdated values: the reason for the last teaching action after a test, and the
        # attention and pass probabilities on the result screen.
        self._reason_panel.setHidden(isinstance(screen, FailedTestState | ResultState))
        self._summary_widget.setHidden(isinstance(screen, ResultState))
        hide_words = isinstance(screen, QuestionState) and screen.spec.skill is Skill.PRODUCTIVE
        reasons = {
            "NEW_WORD": self.tr("You have room for a new word."),
            "WEAK_WORD": self.tr("This word needs more practice."),
            "CONFUSED": self.tr("This word may be mixed up with another."),
            "UNSURE": self.tr("I'm not sure yet whether you know this word."),
            "REFRESH": self.tr("You haven't seen this word for a while."),
            "READY": self.tr("I think you're ready for the test."),
            "ATTENTION": self.tr("A little change may help you focus."),
        }
        default_reason = self.tr("This lesson follows a set plan.")
        self._reason_label.setText(
            reasons[beliefs.reason.name] if beliefs.reason else default_reason
        )
        self._attention_row.set_probability(self.tr("Attention"), beliefs.attention)
        self._best_cue_label.setText(self._describe_best_cue(beliefs))
        self._best_cue_label.setVisible(beliefs.best_cue is not None)
        self._pass_row.set_probability(self.tr("Chance to pass"), beliefs.pass_probability)
        for row, (word, probability) in zip(self._word_rows, beliefs.words, strict=True):
            row.set_probability(
                "• • •" if hide_words else isolate_bidi(truncate_text(word.entry.label, 28)),
                probability,
            )

    def _describe_best_cue(self, beliefs: BeliefPanelState) -> str:
        if beliefs.best_cue is None:
            return ""
        template = {
            "chime": self.tr("A chime seems to help you focus{when}."),
            "encourage": self.tr("A cheer seems to help you focus{when}."),
            "pause": self.tr("A short break seems to help you focus{when}."),
        }[beliefs.best_cue.cue]
        context_phrases = {
            "eyes_closed": self.tr("when your eyes are closed"),
            "looking_away": self.tr("when you look away"),
            "errors": self.tr("after some mistakes"),
            "late": self.tr("late in a lesson"),
        }
        context = beliefs.best_cue.context
        if (negated_context := context.removeprefix("not ")) != context:
            return template.format(
                when=self.tr(", but not {when}").format(when=context_phrases[negated_context])
            )
        return template.format(
            when=f" {context_phrases[context]}" if context in context_phrases else ""
        )
