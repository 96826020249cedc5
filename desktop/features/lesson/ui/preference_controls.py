"""A three-level control (less, default, more) for each teaching preference."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop.features.lesson.preference_editor import PreferenceEditor
from desktop.ui.context import AppContext
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import Button, Column, Label, Options, Row

CONTROL_WEIGHT = 0.7
MIN_DISPLAYED_WEIGHT = 0.1


def quantize_weight(weight: float) -> int:
    """Return the control level, -1, 0 or 1, for the preference `weight`."""
    return (weight >= MIN_DISPLAYED_WEIGHT) - (weight <= -MIN_DISPLAYED_WEIGHT)


class PreferenceControls(QWidget):
    # Emitted with the feature's name and its new level.
    changed = Signal(str, int)

    def __init__(self, context: AppContext, editor: PreferenceEditor | None = None) -> None:
        super().__init__()
        self._context = context
        self._editor = editor or PreferenceEditor(context.profiles, context.learner.profile)
        weights = self._editor.preferences.get_weights()
        rows, buttons = Column(gap=0), []
        for feature, (title, less, more) in self._get_labels().items():
            labels = {-1: less, 0: self.tr("Tutor decides"), 1: more}
            options = Options(
                title, labels, quantize_weight(weights[feature]), partial(self._set_level, feature)
            )
            rows.add(Row().add(Label(title, "strong"), stretch=1).add(options))
            buttons.append(options.findChildren(Button))
        self.setLayout(rows)
        for column in zip(*buttons, strict=True):
            # Include the check mark's width for unchecked buttons, so that the columns align and
            # checking a button does not change the layout.
            widths = [
                button.sizeHint().width() + theme.scale_text(28) * (not button.isChecked())
                for button in column
            ]
            for button in column:
                button.setMinimumWidth(max(widths))

    def _get_labels(self) -> dict[str, tuple[str, str, str]]:
        fewer, less, more = self.tr("Fewer"), self.tr("Less"), self.tr("More")
        return {
            "questions": (self.tr("Questions"), fewer, more),
            "typing": (self.tr("Typing"), less, more),
            "listening": (self.tr("Listening"), less, more),
            "cues": (self.tr("Chimes and breaks"), fewer, more),
            "difficulty": (self.tr("Difficulty"), self.tr("Easier"), self.tr("Harder")),
            "variety": (self.tr("Variety"), less, more),
        }

    def _set_level(self, feature: str, level: int) -> None:
        self._editor.set_weight(feature, CONTROL_WEIGHT * level)
        self._context.learner.set_profile(self._editor.profile)
        self.changed.emit(feature, level)
