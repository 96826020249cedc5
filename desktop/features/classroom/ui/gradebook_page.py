"""The gradebook page, which polls the local store and a shared directory for new results."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QBuffer, QSettings, Qt, QTimer
from PySide6.QtGui import QPdfWriter

from desktop.common.progress import Progress
from desktop.features.classroom.gradebook import (
    Gradebook,
    LessonRef,
    list_assigned_lessons,
    read_gradebook,
)
from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui.gradebook_grid import (
    STATUS_STYLES,
    GradebookModel,
    GradebookView,
)
from desktop.features.classroom.ui.labels import ClassroomLabels
from desktop.features.classroom.ui.page import ClassroomPage
from desktop.features.classroom.ui.printing import (
    PDF_CREATOR,
    print_gradebook,
    recognize_gradebook_pdf,
    set_page_layout,
)
from desktop.ui.components import create_empty_state
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_directory, choose_new_file
from desktop.ui.tasks import CancelledError
from desktop.ui.widgets import Button, Dropdown, Icon, Label, Row, isolate_bidi
from keenly_common.outputs import check_replaceable, write_output

_REFRESH_INTERVAL_MS = 2000
_POLL_INTERVAL_MS = 30
_MAX_LISTED_FILES = 3


class GradebookPage(ClassroomPage):
    """Shows, prints and saves the gradebook of one lesson at a time."""

    MAX_CONTENT_WIDTH = 1400

    def __init__(self, context: AppContext, classroom: ClassroomService) -> None:
        super().__init__(context, classroom)
        self.model = GradebookModel(self)
        self._lesson_refs = [
            lesson_ref
            for assignment in self.classroom.assignments.list_assignments()
            for lesson_ref in list_assigned_lessons(assignment, self.context.courses.library)
        ]
        self._lesson_ref = next(iter(self._lesson_refs), None)
        self._settings = QSettings(
            str(context.directory / "class.ini"), QSettings.Format.IniFormat, self
        )
        self._selected_directory: Path | None = None
        self._source_cache, self._worker = classroom.create_source_cache(), ThreadPoolExecutor(1)
        self._pending_read: Future[Gradebook] | None = None
        self._has_read = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll_results)
        self._start_read()

    @property
    def _directory(self) -> Path | None:
        assignment = self._lesson_ref.assignment if self._lesson_ref else None
        assigned = assignment.results_directory if assignment else None
        saved = self._settings.value("folder")
        return self._selected_directory or assigned or (Path(str(saved)) if saved else None)

    def build_content(self) -> None:
        self.set_title(self.tr("Your class"))
        self._notes, self._summary = Label(style="small"), Label(style="strong")
        self.header.add(
            Button(self.tr("Shared folder…"), self._choose_directory, "quiet", "upload")
        )
        if self._lesson_ref:
            self._build_gradebook(self._lesson_ref)
        else:
            heading = (
                self.tr("No lessons yet") if self._has_read else self.tr("Reading the results…")
            )
            hint = self.tr(
                "Assign lessons, or choose the folder where students save their records."
            )
            self.body.add(create_empty_state(heading, hint), self._summary)
        self.footer.insertWidget(0, self._notes, 100)
        self._update_labels()

    def _build_gradebook(self, lesson_ref: LessonRef) -> None:
        self.header.add(
            Button(self.tr("Save as PDF…"), self._save_pdf, "quiet", "download"),
            Button(self.tr("Print…"), self._print_gradebook, icon="print"),
        )
        titles = {
            str(number): self._format_title(item) for number, item in enumerate(self._lesson_refs)
        }
        lesson = Dropdown(
            self.tr("Lesson"), titles, str(self._lesson_refs.index(lesson_ref)), self._select_lesson
        )
        self._summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.default_focus = self.grid = GradebookView(self.model)
        self.body.add(Row(gap=16).add(lesson, stretch=2).add(self._summary, stretch=3)).add(
            self.grid, stretch=1
        )
        names = ClassroomLabels().get_word_status_labels()
        for word_status, (icon, foreground, _) in STATUS_STYLES.items():
            self.footer.add(
                Icon(icon, 26, foreground), Label(names[word_status], "small", wrap=False)
            )

    def _format_title(self, lesson_ref: LessonRef) -> str:
        language, assignment = self.context.learner.language, lesson_ref.assignment
        group = (
            (assignment.class_name, assignment.title)
            if assignment
            else (lesson_ref.course.get_title(language),)
        )
        titles = dict.fromkeys(filter(None, (*group, lesson_ref.lesson.get_title(language))))
        return " · ".join(map(isolate_bidi, titles))

    def _update_labels(self) -> None:
        gradebook = self.model.gradebook
        if self._lesson_ref:
            is_current = gradebook.lesson_ref == self._lesson_ref
            reading = self.tr("Reading the results…")
            self._summary.setText(
                ClassroomLabels().describe_gradebook(gradebook) if is_current else reading
            )
        if paths := gradebook.unreadable_paths:
            names = ", ".join(path.name or str(path) for path in paths[:_MAX_LISTED_FILES])
            more = "…" if len(paths) > _MAX_LISTED_FILES else ""
            self._notes.setText(self.tr("Can't be read: {files}").format(files=names + more))
        elif directory := self._directory:
            self._notes.setText(self.tr("Keeping up with {folder}").format(folder=directory))
        else:
            self._notes.setText(self.tr("From this computer's records"))

    def _start_read(self) -> None:
        library, now = self.context.courses.library, self.context.clock.now()
        self._pending_read = self._worker.submit(
            read_gradebook, self._source_cache, library, self._lesson_ref, self._directory, now
        )
        self._timer.start(_POLL_INTERVAL_MS)

    def _poll_results(self) -> None:
        if self._pending_read is None:
            self._start_read()
        elif not self._pending_read.done():
            self._timer.start(_POLL_INTERVAL_MS)
        else:
            future, self._pending_read = self._pending_read, None
            self._timer.start(_REFRESH_INTERVAL_MS)
            self._apply_gradebook(future.result())

    def _apply_gradebook(self, gradebook: Gradebook) -> None:
        if gradebook != self.model.gradebook:
            self.model.set_gradebook(gradebook)
        known = {lesson_ref.key for lesson_ref in self._lesson_refs}
        new = [started for started in gradebook.started_lessons if started.key not in known]
        self._lesson_refs += new
        is_first_result, self._has_read = not (self._has_read or self._lesson_ref), True
        if self._lesson_ref is None and new:
            self._lesson_ref = new[0]
            self._start_read()
        if (new or is_first_result) and self.navigator.current_page is self:
            self.rebuild_content()
        self._update_labels()

    def _select_lesson(self, number: str) -> None:
        self._lesson_ref = self._lesson_refs[int(number)]
        self._start_read()
        self._update_labels()

    def _choose_directory(self) -> None:
        title = self.tr("Shared folder…")
        if directory := choose_directory(self, title, self._directory):
            self._selected_directory = directory
            self._settings.setValue("folder", str(directory))
            self._start_read()

    def _print_gradebook(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        set_page_layout(printer := QPrinter(QPrinter.PrinterMode.HighResolution))
        dialog = QPrintDialog(printer, self)
        accepted = dialog.exec()
        dialog.deleteLater()
        gradebook, title = self.model.gradebook, self._printed_title

        def print_pages(progress: Progress) -> None:
            def report_progress(fraction: float) -> None:
                try:
                    progress(fraction)
                except CancelledError:
                    printer.abort()  # Discard the pages that are already spooled.
                    raise

            print_gradebook(gradebook, title, printer, report_progress)

        if accepted:
            self.context.tasks.run_task(self.tr("Printing…"), print_pages, lambda _: None)

    def _save_pdf(self) -> None:
        name = self.tr("Your class") + ".pdf"
        if not (path := choose_new_file(self, self.tr("Save as PDF…"), name)):
            return
        gradebook, title = self.model.gradebook, self._printed_title

        def write_pdf(progress: Progress) -> None:
            check_replaceable(path, recognize_gradebook_pdf, is_empty=not gradebook.rows)
            # Render to a buffer and write it from Python, because Qt does not report write errors.
            pdf = QBuffer()
            pdf.open(QBuffer.OpenModeFlag.WriteOnly)
            set_page_layout(device := QPdfWriter(pdf))
            device.setCreator(PDF_CREATOR)
            print_gradebook(gradebook, title, device, progress)
            with write_output(path) as temporary_path:
                temporary_path.write_bytes(pdf.data().data())

        self.context.tasks.run_task(
            self.tr("Saving…"), write_pdf, lambda _: self.navigator.show_saved_toast(path)
        )

    @property
    def _printed_title(self) -> str:
        lesson_ref = self.model.gradebook.lesson_ref
        return self._format_title(lesson_ref) if lesson_ref else ""

    def on_close(self) -> None:
        """Stop polling and cancel any pending read."""
        self._timer.stop()
        self._worker.shutdown(wait=False, cancel_futures=True)
