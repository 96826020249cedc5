"""The instructor's actions that save all records to a bundle and merge a directory of bundles."""

import re
import secrets
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSysInfo

from desktop.features.transfer.service import TransferService
from desktop.features.transfer.ui.erasure_preview import (
    ErasurePanel,
    ErasurePreviewPage,
    format_names,
)
from desktop.features.transfer.ui.profile_merge_page import ProfileMergePage
from desktop.sync.bundle import BUNDLE_SUFFIX, BundleErrorCode
from desktop.sync.changes import Erasures
from desktop.sync.merge import MergeResult
from desktop.ui.components import create_stat_panel
from desktop.ui.context import AppContext, AppPage
from desktop.ui.file_dialogs import choose_directory, find_usb_drive
from desktop.ui.widgets import STRETCH, Button, Column, Grid, Label, Panel, Row, isolate_bidi


class BundleTransfer(QObject):
    """Runs the save and merge actions, with their dialogs and background tasks."""

    def __init__(self, context: AppContext, transfer: TransferService) -> None:
        super().__init__()
        self._context, self._transfer = context, transfer

    def save_bundle(self) -> None:
        """Ask for a directory, and save all records to a new bundle in it."""
        context = self._context
        if not (directory := self._select_directory(self.tr("Choose the USB stick"))):
            return
        host_name = re.sub(r"[^\w-]+", "-", QSysInfo.machineHostName())[:40]
        # The random suffix prevents overwriting a file from a machine with the same host name.
        name = (
            f"{host_name}_{context.clock.now():%Y-%m-%d_%H%M}_{secrets.token_hex(3)}{BUNDLE_SUFFIX}"
        )
        text = self.tr(
            "This computer's records are in {name}, and you can take the stick out. "
            "The file holds names and answers, so keep it safe."
        ).format(name=isolate_bidi(name))
        context.tasks.run_task(
            self.tr("Saving the records…"),
            partial(self._transfer.save_records, directory / name),
            lambda _: context.navigator.show_message(self.tr("Saved"), text),
        )

    def merge_bundles(self) -> None:
        """Ask for a directory and merge its bundles, after confirmation of any erasures."""
        if directory := self._select_directory(
            self.tr("Choose the folder that holds the saved files")
        ):
            self._context.tasks.run_task(
                self.tr("Reading the files…"),
                partial(self._transfer.preview_merge, directory),
                partial(self._confirm_erasures, directory),
            )

    def _confirm_erasures(self, directory: Path, erasures: Erasures) -> None:
        if erasures:
            self._context.navigator.push_page(
                ErasurePreviewPage(self._context, erasures, partial(self._run_merge, directory))
            )
        else:
            self._run_merge(directory)

    def _run_merge(self, directory: Path) -> None:
        self._context.tasks.run_task(
            self.tr("Combining the records…"),
            partial(self._transfer.merge_directory, directory),
            partial(self._show_result, directory),
        )

    def _select_directory(self, title: str) -> Path | None:
        return choose_directory(self._context.navigator.window(), title, find_usb_drive())

    def _show_result(self, directory: Path, result: MergeResult) -> None:
        if result.file_count or result.errors:
            self._context.navigator.push_page(
                MergeResultPage(self._context, self._transfer, directory, result)
            )
            return
        text = self.tr("On each computer, choose “Save to USB stick”. Then choose the stick here.")
        self._context.navigator.show_message(self.tr("This folder has no records"), text)


class MergeResultPage(AppPage):
    """Shows the result of merging the files in `directory`."""

    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, transfer: TransferService, directory: Path, result: MergeResult
    ) -> None:
        super().__init__(context)
        self._transfer, self._directory, self._result = transfer, directory, result

    def build_content(self) -> None:
        result = self._result
        self.set_title(
            self.tr("Records combined") if result.file_count else self.tr("Nothing was added")
        )
        figures = (
            create_stat_panel("upload", str(result.file_count), self.tr("Files combined")),
            create_stat_panel("plus", str(result.new_session_count), self.tr("New sittings")),
            create_stat_panel("plus", str(result.new_learner_count), self.tr("New learners")),
            create_stat_panel("people", str(result.learner_count), self.tr("Learners in all")),
        )
        self.body.add(Grid(figures, cell=190))
        if result.erased:
            self.body.add(ErasurePanel(self.tr("Erased"), result.erased))
        if notes := self._get_notes():
            self.body.add(Panel(Column(*map(Label, notes), gap=8, margin=(22, 16))))
        if result.errors:
            self.body.add(self._create_error_panel())
        if duplicate_count := self._transfer.count_duplicate_names():
            text = self.tr("Names that more than one profile has: {count}.").format(
                count=duplicate_count
            )
            button = Button(
                self.tr("Look for duplicates"),
                lambda: self.navigator.push_page(ProfileMergePage(self.context, self._transfer)),
            )
            self.body.add(Panel(Row(margin=(22, 14)).add(Label(text), stretch=1).add(button)))
        self.body.add(STRETCH)
        self.default_focus = Button(self.tr("Done"), self.go_back, "primary")
        self.footer.add(self.default_focus)

    def _get_notes(self) -> list[str]:
        result, notes = self._result, []
        if count := result.skipped_learner_count:
            notes.append(self.tr("%n learner(s) not added, since they were erased.", "", count))
        if count := result.skipped_readings_session_count:
            notes.append(
                self.tr(
                    "Camera readings of %n sitting(s) not added, since they were erased.", "", count
                )
            )
        if result.unconfirmed:
            text = self.tr(
                "Kept here, though an older Keenly deleted them on another computer: {names}. "
                "If one of them asked to be erased, choose “Erase everywhere” in the class list."
            )
            notes.append(text.format(names=format_names(result.unconfirmed)))
        return notes

    def _create_error_panel(self) -> Panel:
        messages = {
            BundleErrorCode.DAMAGED: self.tr("It is damaged. Save it again on its computer."),
            BundleErrorCode.NEWER: self.tr(
                "It is from a newer Keenly. Update Keenly on this computer."
            ),
            BundleErrorCode.BUSY: self.tr("Another program is using it. Try again in a moment."),
            BundleErrorCode.UNREADABLE: self.tr("It could not be read. Check the drive."),
        }
        lines = Column(Label(self.tr("Left out"), "heading"), gap=8, margin=(22, 16))
        for error in self._result.errors:
            name = Label(isolate_bidi(str(error.path.relative_to(self._directory))), "strong")
            lines.add(Column(name, Label(messages[error.code], "muted"), gap=0))
        return Panel(lines)
