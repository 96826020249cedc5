"""The page that filters records and writes them as an export or an HTML report."""

from dataclasses import replace
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QUrl
from PySide6.QtGui import QDesktopServices

from desktop.common.progress import Progress
from desktop.export.query import ExportFilter
from desktop.export.registry import DEFAULT_FORMAT_ID, EXPORTERS
from desktop.features.transfer.service import TransferService
from desktop.ui.context import AppContext, AppPage
from desktop.ui.file_dialogs import choose_directory, choose_new_file
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Dropdown,
    Label,
    Panel,
    Row,
    Switch,
    create_labelled_column,
    isolate_bidi,
)
from keenly_common.temporary import remove_abandoned_files


class ExportPage(AppPage):
    """Shows the filters, the export formats and the number of selected sessions."""

    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, transfer: TransferService) -> None:
        super().__init__(context)
        self._transfer = transfer
        self._selection, self._format_id = ExportFilter(), DEFAULT_FORMAT_ID

    def build_content(self) -> None:
        self.set_title(
            self.tr("Export and report"),
            self.tr("Learners go by pseudonyms, unless you add their names."),
        )
        labels = {
            exporter.id: QCoreApplication.translate("Exporter", exporter.label)
            for exporter in EXPORTERS.values()
        }
        format_dropdown = Dropdown(self.tr("Export as"), labels, self._format_id, self._set_format)
        switches = (
            self._create_switch(self.tr("Add names"), "names"),
            self._create_switch(self.tr("Add what was typed"), "text"),
            self._create_switch(self.tr("Add demos and pilots"), "demos"),
        )
        form = Row(gap=32, margin=(22, 12)).add(
            Column(create_labelled_column(format_dropdown), STRETCH), stretch=1
        )
        form.add(Column(*switches, gap=0), stretch=1)
        self.body.add(
            Panel(Column(*self._create_filter_rows(), gap=10, margin=(22, 14))),
            Panel(form),
            STRETCH,
        )
        self._count_label = Label("", "muted")
        self._buttons = (
            Button(self.tr("Write the report…"), self._start_report, icon="chart"),
            Button(self.tr("Export…"), self._start_export, "primary", "download"),
        )
        self.footer.delete_items()
        self.footer.add(self._count_label, stretch=1).add(*self._buttons)
        self._update_selection()

    def _create_filter_rows(self) -> list[Row]:
        available, selection = self._transfer.get_filter_choices(), self._selection
        dates = {day: day for day in available.days}
        learners = {
            pseudonym: f"{isolate_bidi(name)} · {pseudonym}"
            for pseudonym, name in available.learners
        }
        studies = {name: name for name in available.study_names}
        classes = {name: name for name in available.class_names}
        learner_filters = (
            (self.tr("Study"), "study", studies, selection.study),
            (self.tr("Class"), "class_name", classes, selection.class_name),
            (self.tr("Learner"), "learners", learners, "".join(selection.learners)),
        )
        date_filters = (
            (self.tr("First day"), "since", dates, selection.since),
            (self.tr("Last day"), "until", dates, selection.until),
        )
        rows = [Row(gap=14), Row(gap=14)]
        for row, filters in zip(rows, (learner_filters, date_filters), strict=True):
            for title, field, choices, current in filters:
                labels = {"": self.tr("Any"), **choices}
                dropdown = Dropdown(title, labels, str(current), partial(self._set_filter, field))
                self.default_focus = self.default_focus or dropdown
                row.add(create_labelled_column(dropdown), stretch=1)
        return rows

    def _create_switch(self, title: str, field: str) -> Switch:
        return Switch(
            title,
            getattr(self._selection, field),
            lambda is_checked: self._update_selection(**{field: is_checked}),
        )

    def _set_format(self, format_id: str) -> None:
        self._format_id = format_id

    def _set_filter(self, field: str, value: str) -> None:
        if field == "learners":
            self._update_selection(learners=(value,) if value else ())
        elif field in ("since", "until") and value:
            self._update_selection(**{field: date.fromisoformat(value)})
        else:
            self._update_selection(**{field: value or None})

    def _update_selection(self, **changes: Any) -> None:
        self._selection = selection = replace(self._selection, **changes)
        is_reversed = selection.since and selection.until and selection.since > selection.until
        session_count = 0 if is_reversed else self._transfer.count_selected_sessions(selection)
        self._count_label.setText(
            self.tr("The first day comes after the last.")
            if is_reversed
            else self.tr("Sittings chosen: {count}").format(count=session_count)
        )
        for button in self._buttons:
            button.setEnabled(bool(session_count))

    def _start_export(self) -> None:
        title = self.tr("Choose where to put the export")
        if not (parent := choose_directory(self, title)):
            return
        name = f"keenly-{self._format_id}-{self.context.clock.now():%Y-%m-%d}"
        directories = (
            Path(parent, f"{name}-{number}" if number > 1 else name) for number in count(1)
        )
        directory = next(candidate for candidate in directories if not candidate.exists())

        def write_export(progress: Progress) -> None:
            # Each export writes to a new directory, so the temporary files of an interrupted export
            # remain in an older directory. Remove them from all earlier export directories.
            for previous_export in parent.glob("keenly-*/"):
                remove_abandoned_files(previous_export)
            self._transfer.export_records(directory, self._format_id, self._selection, progress)

        on_success = partial(self._offer_to_open, self.tr("The export is ready"), directory)
        self.context.tasks.run_task(self.tr("Exporting…"), write_export, lambda _: on_success())

    def _start_report(self) -> None:
        if not (path := choose_new_file(self, self.tr("Save the report"), "keenly-report.html")):
            return

        write = partial(self._transfer.write_report, path, self._selection)
        on_success = partial(self._offer_to_open, self.tr("The report is ready"), path)
        self.context.tasks.run_task(self.tr("Writing the report…"), write, lambda _: on_success())

    def _offer_to_open(self, title: str, path: Path) -> None:
        def open_output() -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                self.navigator.show_message(
                    self.tr("No program here can open it"), isolate_bidi(str(path))
                )

        self.navigator.ask_question(
            title,
            isolate_bidi(str(path)),
            [(self.tr("Open it"), open_output), (self.tr("Done"), None)],
        )
