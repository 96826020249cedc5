"""The page that lists installed studies and lets a researcher add and remove them."""

from functools import partial
from pathlib import Path

from desktop.features.study.design import write_example
from desktop.features.study.service import StudyService
from desktop.features.study.ui.participant_login import ParticipantLoginPage
from desktop.ui.components import create_empty_state, create_item_panel, create_remove_button
from desktop.ui.context import AppContext, AppPage
from desktop.ui.file_dialogs import TOML_FILTER, choose_file, choose_new_file
from desktop.ui.widgets import STRETCH, Button, Column, Label, Panel, Row, isolate_bidi
from keenly_common.errors import UserError


def open_study(
    context: AppContext, studies: StudyService, path: Path, is_pilot: bool = False
) -> None:
    """Open the login page of the study file at `path`, or show an error if the file is invalid.

    If `is_pilot` is true, the participants' records are marked as pilot data.
    """
    try:
        page = ParticipantLoginPage(context, studies, studies.load_study(path), is_pilot)
    except UserError as error:
        context.navigator.show_error(error)
    else:
        # Clear the page stack, so that a participant cannot return to PIN-protected pages.
        context.navigator.pop_to_root()
        context.navigator.push_page(page)


class StudiesPage(AppPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, studies: StudyService, *, managing: bool) -> None:
        super().__init__(context)
        self._studies = studies
        self._is_managing = self.accepts_dropped_files = managing

    def build_content(self) -> None:
        self.set_title(self.tr("Studies"))
        if files := self._studies.list_study_files():
            self.body.add(*map(self._create_study_panel, files), STRETCH)
        else:
            hint = self.tr("A study is one file. Save the example, change it, and add it here.")
            self.body.add(create_empty_state(self.tr("No studies on this computer yet"), hint))
        if self._is_managing:
            self.footer.add(
                Button(self.tr("Save an example…"), self._save_example, icon="download"),
                Button(self.tr("Add a study's file…"), self._choose_study_file, "primary", "plus"),
            )

    def _create_study_panel(self, path: Path) -> Panel:
        start_study = partial(open_study, self.context, self._studies, path)
        lines, buttons = Column(gap=0), Row(gap=4)
        try:
            study = self._studies.load_study(path)
        except (UserError, OSError) as error:
            lines.add(Label(str(error), "error"))
        else:
            lines.add(Label(isolate_bidi(study.name), "heading"))
            if self._is_managing:
                arms = ", ".join(isolate_bidi(str(arm.arm)) for arm in study.arms)
                detail = self.tr("Arms: {arms} · Fingerprint {fingerprint}")
                lines.add(Label(detail.format(arms=arms, fingerprint=study.fingerprint), "small"))
                buttons.add(Button(self.tr("Pilot"), partial(start_study, True)))
            buttons.add(Button(self.tr("Start"), start_study, icon="play"))
        if self._is_managing and path != self.context.machine_config.study:
            warning = self.tr("Nobody can then take part on this computer. Its records stay.")
            buttons.add(create_remove_button(self, path, self.tr("Remove this study?"), warning))
        return create_item_panel("star", lines, buttons)

    def _save_example(self) -> None:
        if path := choose_new_file(self, self.tr("Save an example…"), "study.toml"):
            try:
                write_example(path)
            except (UserError, OSError) as error:
                self.navigator.show_error(error)
            else:
                self.navigator.show_saved_toast(path)

    def _choose_study_file(self) -> None:
        if path := choose_file(self, self.tr("Add a study's file…"), TOML_FILTER):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        """Install the study file at `path`, or show an error message if it is invalid."""
        try:
            self._studies.add_study(path)
        except UserError as error:
            self.navigator.show_error(error)
        else:
            self.rebuild_content()
            self.navigator.show_toast(
                self.tr("Participants will find the study on the first screen.")
            )
