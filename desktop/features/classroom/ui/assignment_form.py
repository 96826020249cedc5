"""The form for creating or editing an assignment."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLayout

from desktop.features.classroom.assignments import Assignment, write_assignment
from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui.page import ClassroomPage
from desktop.session.lesson_selection import LessonSelection
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_directory
from desktop.ui.labels import GoalLabels
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Dropdown,
    Field,
    Label,
    Options,
    Row,
    create_labelled_column,
    isolate_bidi,
)
from desktop.ui.widgets.checkboxes import CheckboxList

_PASS_MARKS = (0.7, 0.8, 0.9, 1.0)
_MAX_TITLE_LENGTH = 80


class AssignmentForm(ClassroomPage):
    """Edits `assignment`, which is stored at `path`. If both are None, creates an assignment."""

    def __init__(
        self,
        context: AppContext,
        classroom: ClassroomService,
        assignment: Assignment | None,
        path: Path | None,
    ) -> None:
        super().__init__(context, classroom)
        self._path = path
        if assignment:
            # Copy `assignment.key` to `id`, because a key derived from the title would change when
            # the title is edited, which would reset the learners' progress.
            self._draft = replace(assignment, id=assignment.key)
        else:
            self._draft = Assignment("", LessonSelection(context.courses.list_courses()[0].id, ()))

    def build_content(self) -> None:
        self.set_title(self.tr("Edit the assignment") if self._path else self.tr("New assignment"))
        columns = (
            Row(gap=28)
            .add(self._create_settings_column(), stretch=6)
            .add(self._create_lessons_column(), stretch=5)
        )
        self.body.add(columns, stretch=1)
        self._error_label = Label(style="error", wrap=False)
        self.footer.add(
            self._error_label, Button(self.tr("Assign"), self._save_assignment, "primary", "check")
        )

    def _create_settings_column(self) -> Column:
        draft, selection = self._draft, self._draft.lesson_selection
        self.default_focus = title = Field(self.tr("Title"), self.tr("Week 1"))
        title.setMaxLength(_MAX_TITLE_LENGTH)
        title.setText(draft.title)
        title.textChanged.connect(lambda text: self._update_draft(title=" ".join(text.split())))
        top = Row().add(create_labelled_column(title), stretch=2)
        profiles = self.context.profiles.list_profiles()
        if classes := {draft.class_name, *(profile.class_name or "" for profile in profiles)} - {
            ""
        }:
            labels = {"": self.tr("Everyone")} | {name: name for name in sorted(classes)}
            class_dropdown = Dropdown(
                self.tr("For"),
                labels,
                draft.class_name,
                lambda name: self._update_draft(class_name=name),
            )
            top.add(create_labelled_column(class_dropdown), stretch=1)
        pass_marks = sorted({*_PASS_MARKS, selection.pass_mark or 0.9})
        pass_mark_labels = {None: self.tr("Usual")} | {mark: f"{mark:.0%}" for mark in pass_marks}
        goal = Options(
            self.tr("Goal"),
            GoalLabels().get_labels(),
            selection.goal,
            lambda value: self._update_selection(goal=value),
        )
        mark = Options(
            self.tr("Pass mark"),
            pass_mark_labels,
            selection.pass_mark,
            lambda value: self._update_selection(pass_mark=value),
        )
        return Column(
            top,
            create_labelled_column(goal),
            create_labelled_column(mark),
            self._create_results_row(),
            STRETCH,
            gap=12,
        )

    def _create_results_row(self) -> QLayout:
        directory = self._draft.results_directory
        hint = self.tr("Optional. Students' answers are copied there, so that you can follow them.")
        row = Row(gap=4).add(Label(str(directory) if directory else hint, "small"), stretch=1)
        row.add(Button(self.tr("Choose…"), self._choose_directory))
        if directory:
            clear = self.tr("Use no shared folder")
            row.add(
                Button(
                    clear, lambda: self._set_results_directory(None), icon="cross", icon_only=True
                )
            )
        return Column(Label(self.tr("Shared folder for results"), "strong"), row, gap=0)

    def _create_lessons_column(self) -> Column:
        context, selection = self.context, self._draft.lesson_selection
        titles = {
            course.id: course.get_title(context.learner.language)
            for course in context.courses.list_courses()
        }
        course = Dropdown(self.tr("Course"), titles, selection.course, self._set_course)
        self.lessons = lessons = CheckboxList(self.tr("Lessons: pick one or more"))
        for number, lesson in enumerate(context.courses.get_course(selection.course).lessons, 1):
            text = f"{number}. {isolate_bidi(lesson.get_title(context.learner.language))}"
            lessons.add_row(text, lesson.id, checked=lesson.id in selection.lessons)
        lessons.itemChanged.connect(
            lambda: self._update_selection(lessons=tuple(lessons.get_checked_values()))
        )
        return Column(create_labelled_column(course), gap=12).add(
            create_labelled_column(self.lessons), stretch=1
        )

    def _update_draft(self, **changes: Any) -> None:
        self._draft = replace(self._draft, **changes)

    def _update_selection(self, **changes: Any) -> None:
        self._update_draft(lesson_selection=replace(self._draft.lesson_selection, **changes))

    def _set_course(self, course: str) -> None:
        if course != self._draft.lesson_selection.course:
            self._update_selection(course=course, lessons=())
            self.rebuild_content()

    def _choose_directory(self) -> None:
        if directory := choose_directory(self, self.tr("Shared folder for results")):
            self._set_results_directory(directory)

    def _set_results_directory(self, directory: Path | None) -> None:
        self._update_draft(results_directory=directory)
        self.rebuild_content()

    def _save_assignment(self) -> None:
        if not self._draft.lesson_selection.lessons:
            self._error_label.setText(self.tr("Pick at least one lesson."))
            self.lessons.setFocus()
            return
        if not self._draft.title:
            self._update_draft(title=self._create_title())
        if self._path and self._path.parent != self.classroom.assignments.directory:
            save = partial(write_assignment, self._draft, self._path, self.context.courses.library)
            self.context.tasks.run_task(
                self.tr("Saving…"), save, lambda _: self.navigator.pop_page()
            )
            return
        if self._path:
            write_assignment(self._draft, self._path)
        else:
            self.classroom.assignments.create_assignment(self._draft)
        self.navigator.pop_page()
        self.navigator.show_toast(
            self.tr("Assigned here. For other computers or accounts, save the file.")
        )

    def _create_title(self) -> str:
        """Return a default assignment title: the first selected lesson's title, with a numeric
        suffix if another assignment for the class already has that title.
        """
        selection = self._draft.lesson_selection
        lessons = self.context.courses.get_course(selection.course).lessons
        first = next(lesson for lesson in lessons if lesson.id in selection.lessons)
        title = stem = first.get_title(self.context.learner.language)[: _MAX_TITLE_LENGTH - 6]
        number = 1
        while self.classroom.assignments.find_assignment(title, self._draft.class_name):
            number += 1
            title = f"{stem} ({number})"
        return title
