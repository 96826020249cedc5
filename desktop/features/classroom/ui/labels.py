"""Translated labels for assignments and the gradebook, on screen and in print."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from desktop.session.lesson_selection import LessonSelection
from desktop.ui.labels import GoalLabels

if TYPE_CHECKING:
    from desktop.features.classroom.gradebook import Gradebook
    from desktop.features.classroom.learner_progress import LearnerProgress


class ClassroomLabels(QObject):
    """Translated labels for assignments and the gradebook. It subclasses `QObject` to use `tr`."""

    def describe_selection(self, selection: LessonSelection) -> str:
        """Describe the goal and the pass mark of `selection`."""
        goal = self.tr("Goal: {goal}").format(goal=GoalLabels().get_labels()[selection.goal])
        if selection.pass_mark is None:
            return goal
        return f"{goal} · " + self.tr("Pass mark {share:.0%}").format(share=selection.pass_mark)

    def get_word_status_labels(self) -> dict[str, str]:
        """Map each `WordStatus` value to its label."""
        return {
            "known": self.tr("Knows it"),
            "learning": self.tr("Learning"),
            "struggling": self.tr("Gets it wrong"),
            "not_met": self.tr("Not met yet"),
        }

    def describe_progress(self, row: LearnerProgress) -> str:
        """Return the status text for `row`: its alerts if any, otherwise the learner's progress."""
        reasons = {
            "guessing": self.tr("Seems to be guessing"),
            "one_key": self.tr("Keeps pressing one key"),
            "off_course": self.tr("Not on course to pass"),
            "out_of_time": self.tr("Ran out of time"),
            "failing_tests": self.tr("Keeps missing the pass mark"),
            "forgetting": self.tr("Passed, but is forgetting"),
        }
        minutes = max(1, round(row.seconds / 60))
        if row.alerts:
            return " · ".join(reasons[alert] for alert in row.alerts)
        if row.passed:
            return self.tr("Passed · {minutes} min").format(minutes=minutes)
        if row.passed_in_writing:
            return self.tr("Passed in writing, not by ear")
        if row.has_started:
            return self.tr("Working · {minutes} min").format(minutes=minutes)
        return self.tr("Not started")

    def describe_gradebook(self, gradebook: Gradebook) -> str:
        """Describe how many learners in `gradebook` have passed, and how many need help."""
        passed = self.tr("{passed} of %n student(s) passed", "", len(gradebook.rows))
        phrases = [passed.format(passed=gradebook.passed_count)]
        if gradebook.alert_count:
            phrases.append(self.tr("%n need(s) help", "", gradebook.alert_count))
        return " · ".join(phrases)

    def get_column_headers(self) -> tuple[str, str]:
        """Return the headers of the name and status columns."""
        return self.tr("Student"), self.tr("How it is going")

    def get_totals_labels(self) -> tuple[str, str]:
        """Return the name and status cells of the totals row."""
        return self.tr("Whole class"), self.tr("How many know each word")
