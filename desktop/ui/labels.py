"""Translated names of the learning goals."""

from PySide6.QtCore import QObject

from desktop.session.lesson_selection import Goal


class GoalLabels(QObject):
    def get_labels(self) -> dict[Goal, str]:
        """Return the translated name of each goal."""
        return {
            "recognise": self.tr("Recognise"),
            "spell": self.tr("Spell"),
            "hear": self.tr("Hear"),
        }
