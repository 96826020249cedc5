"""The card that shows an assignment on a learner's home page."""

from functools import partial

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui.labels import ClassroomLabels
from desktop.ui.context import AppContext
from desktop.ui.routes import LessonRoute
from desktop.ui.slots import HomeSection
from desktop.ui.widgets import STRETCH, Button, Column, Icon, Label, Meter, Row, isolate_bidi


class AssignmentCard(HomeSection):
    """The current learner's progress on an assignment, with a button for the next lesson."""

    def __init__(
        self, context: AppContext, classroom: ClassroomService, assignment: Assignment
    ) -> None:
        selection, row = assignment.lesson_selection, Row(gap=16, margin=(22, 12))
        passed, passed_in_writing, remaining = classroom.get_progress(
            context.learner.profile, assignment
        )
        super().__init__(row, "sun_soft" if remaining else "good_soft")
        count = self.tr("{passed} of %n lesson(s) passed", "", len(selection.lessons))
        goal = ClassroomLabels().describe_selection(selection)
        detail = f"{count.format(passed=len(passed))} · {goal}"
        title = self.tr("From your teacher: {title}").format(title=isolate_bidi(assignment.title))
        lines = Column(STRETCH, Label(title, "heading"), Label(detail), STRETCH, gap=2)
        if passed_in_writing:
            note = self.tr(
                "%n passed in writing. Take again with sound.", "", len(passed_in_writing)
            )
            lines.insertWidget(3, Label(note))
        row.add(Icon("book", 48) if remaining else Icon("check", 48, "good")).add(lines, stretch=1)
        if remaining:
            self.next_lesson = selection.course, remaining[0]
            lines.insertWidget(3, Meter(detail, len(passed) / len(selection.lessons)))
            course = context.courses.get_course(selection.course)
            context.devices.prepare_voice(course.language)
            start_lesson = partial(
                context.navigator.push_page, LessonRoute(course, remaining[0], assignment)
            )
            self.button = button = Button(
                self.tr("Do the next lesson"), start_lesson, "primary", "play"
            )
            button.setAccessibleDescription(f"{title}. {detail}")
            row.add(button)
