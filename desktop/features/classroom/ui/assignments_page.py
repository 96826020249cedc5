"""The page that lists, imports and saves this computer's assignments."""

from functools import partial
from pathlib import Path

from desktop.common.progress import Progress
from desktop.features.classroom.assignments import (
    Assignment,
    build_file_name,
    read_assignment,
    recognize_assignment,
    write_assignment,
)
from desktop.features.classroom.ui.assignment_form import AssignmentForm
from desktop.features.classroom.ui.labels import ClassroomLabels
from desktop.features.classroom.ui.page import ClassroomPage
from desktop.ui.components import create_empty_state, create_item_panel, create_remove_button
from desktop.ui.file_dialogs import TOML_FILTER, choose_file, choose_new_file
from desktop.ui.widgets import STRETCH, Button, Column, Label, Panel, Row, isolate_bidi
from keenly_common.outputs import check_output


class AssignmentsPage(ClassroomPage):
    """The instructor's list of assignments and of invalid assignment files."""

    MAX_CONTENT_WIDTH = 880
    accepts_dropped_files = True

    def build_content(self) -> None:
        self.set_title(self.tr("Assignments"))
        assignments, errors = self.classroom.assignments.read_files()
        self.body.add(
            *(self._create_panel(path, assignment) for path, assignment in assignments.items())
        )
        for path, message in errors.items():
            row = Row(margin=(20, 12)).add(Label(message, "error"), stretch=1)
            self.body.add(Panel(row.add(self._create_remove_button(path)), "bad_soft"))
        if not (assignments or errors):
            hint = self.tr("An assignment is one file. Make it here, and open it on each computer.")
            self.body.add(create_empty_state(self.tr("Nothing is assigned yet"), hint))
        else:
            self.body.add(STRETCH)
        self.default_focus = Button(self.tr("New assignment"), self._open_form, "primary", "plus")
        self.footer.add(
            Button(self.tr("Open a file…"), self._choose_file, icon="upload"), self.default_focus
        )

    def _create_panel(self, path: Path, assignment: Assignment) -> Panel:
        selection = assignment.lesson_selection
        course = self.context.courses.get_course(selection.course)
        details = (
            isolate_bidi(assignment.class_name) if assignment.class_name else self.tr("Everyone"),
            isolate_bidi(course.get_title(self.context.learner.language)),
            self.tr("%n lesson(s)", "", len(selection.lessons)),
            ClassroomLabels().describe_selection(selection),
        )
        lines = Column(
            Label(isolate_bidi(assignment.title), "heading"), Label(" · ".join(details)), gap=0
        )
        if assignment.results_directory:
            destination = self.tr("Results go to {folder}").format(
                folder=assignment.results_directory
            )
            lines.add(Label(destination, "small"))
        edit = partial(self._open_form, assignment, path)
        buttons = Row(
            Button(
                self.tr("Save the file…"),
                partial(self._save_file, assignment, path),
                icon="download",
            ),
            Button(self.tr("Edit"), edit, icon="pencil", icon_only=True),
            self._create_remove_button(path),
            gap=2,
        )
        return create_item_panel("book", lines, buttons)

    def _create_remove_button(self, path: Path) -> Button:
        explanation = self.tr("Students keep all that they have learnt.")
        return create_remove_button(self, path, self.tr("Remove this assignment?"), explanation)

    def _open_form(self, assignment: Assignment | None = None, path: Path | None = None) -> None:
        self.navigator.push_page(AssignmentForm(self.context, self.classroom, assignment, path))

    def _choose_file(self) -> None:
        if path := choose_file(self, self.tr("Open a file…"), TOML_FILTER):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        """Import the assignment file at `path` in the background, then refresh the list."""

        def add_assignment(assignment: Assignment) -> None:
            self.classroom.assignments.save_assignment(assignment)
            self.rebuild_content()
            self.navigator.show_toast(self.tr("Students will find it on their home screen."))

        read_file = partial(read_assignment, path, self.context.courses.library)
        self.context.tasks.run_task(self.tr("Reading the assignment…"), read_file, add_assignment)

    def _save_file(self, assignment: Assignment, source: Path) -> None:
        shared_directory, name = (
            self.context.machine_config.assignments,
            build_file_name(assignment.title),
        )
        if not (path := choose_new_file(self, self.tr("Save the file…"), name, shared_directory)):
            return
        # Append ".toml" if it is missing, because only `*.toml` files are read as assignments.
        path = path if path.suffix == ".toml" else path.with_name(f"{path.name}.toml")
        library = self.context.courses.library

        def write_file(progress: Progress) -> None:
            check_output(path, recognize_assignment)
            write_assignment(assignment, path, library, progress)

        self.context.tasks.run_task(
            self.tr("Saving…"), write_file, lambda _: self._report_saved(path, source)
        )

    def _report_saved(self, path: Path, source: Path) -> None:
        shared_directory = self.context.machine_config.assignments
        if (
            shared_directory
            and shared_directory.is_dir()
            and path.parent.samefile(shared_directory)
        ):
            # The assignment is now in `shared_directory`, so delete the local file `source` to
            # avoid listing it twice.
            if source.parent == self.classroom.assignments.directory:
                source.unlink()
            self.rebuild_content()
            self.navigator.show_toast(self.tr("Saved. Every account in the lab now has it."))
        else:
            self.navigator.show_toast(
                self.tr("Saved. Drop the file on Keenly on each student's computer.")
            )
