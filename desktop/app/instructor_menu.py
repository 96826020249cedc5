"""The menu of instructor and researcher pages."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from desktop.app.feature_services import FeatureServices
from desktop.config.toml_file import parse_toml
from desktop.features.classroom.embedded_course import split_assignment_file
from desktop.features.classroom.ui.assignments_page import AssignmentsPage
from desktop.features.classroom.ui.roster_page import RosterPage
from desktop.ui.components import create_action_card
from desktop.ui.context import AppPage
from desktop.ui.widgets import STRETCH, Card, Grid, Label
from keenly_common.errors import UserError

if TYPE_CHECKING:
    from desktop.features.transfer.ui.bundle_transfer import BundleTransfer

MenuItem = tuple[str, str, str, Callable[[], object]]


def add_toml_file(features: FeatureServices, path: Path) -> None:
    """Install the TOML file at `path`, and show `StudiesPage` if it defines a study or
    `AssignmentsPage` otherwise.
    """
    context = features.context
    try:
        table = parse_toml(path, split_assignment_file(path)[0])
    except UserError as error:
        context.navigator.show_error(error)
        return
    if any(key in table for key in ("arm", "consent", "seed")):
        from desktop.features.study.ui.studies_page import StudiesPage

        if not isinstance(page := context.navigator.current_page, StudiesPage):
            context.navigator.push_page(
                page := StudiesPage(context, features.studies, managing=True)
            )
    elif not isinstance(page := context.navigator.current_page, AssignmentsPage):
        context.navigator.push_page(page := AssignmentsPage(context, features.classroom))
    page.add_file(path)


class InstructorPage(AppPage):
    accepts_dropped_files = True

    def __init__(self, features: FeatureServices) -> None:
        super().__init__(features.context)
        self._features = features

    def build_content(self) -> None:
        self.set_title(self.tr("For instructors"))
        self._add_group(
            self.tr("Your class"),
            (
                "chart",
                self.tr("See the class"),
                self.tr("Who needs help, and with what"),
                self._show_gradebook,
            ),
            (
                "book",
                self.tr("Assignments"),
                self.tr("Set lessons, a goal and a pass mark"),
                self._show_assignments,
            ),
            (
                "people",
                self.tr("Class list"),
                self.tr("Names and picture passwords"),
                self._show_roster,
            ),
        )
        self._add_group(
            self.tr("Records and research"),
            (
                "download",
                self.tr("Save to USB stick"),
                self.tr("This computer's records in one file"),
                lambda: self._create_bundle_transfer().save_bundle(),
            ),
            (
                "upload",
                self.tr("Combine records"),
                self.tr("From a folder or a USB stick"),
                lambda: self._create_bundle_transfer().merge_bundles(),
            ),
            (
                "repeat",
                self.tr("Join profiles"),
                self.tr("When one student has two"),
                self._show_profile_merge,
            ),
            (
                "chart",
                self.tr("Export and report"),
                self.tr("Tables, spreadsheets and charts"),
                self._show_export,
            ),
            ("star", self.tr("Studies"), self.tr("Add, pilot and run a study"), self._show_studies),
        )
        self.body.add(STRETCH)

    def _add_group(self, heading: str, *items: MenuItem) -> None:
        self.body.add(Label(heading, "heading"), Grid(map(self._create_card, items), cell=290))

    def _create_card(self, item: MenuItem) -> Card:
        card = create_action_card(*item)
        self.default_focus = self.default_focus or card
        return card

    def _show_assignments(self) -> None:
        self.navigator.push_page(AssignmentsPage(self.context, self._features.classroom))

    def _show_roster(self) -> None:
        self.navigator.push_page(RosterPage(self.context, self._features.classroom))

    def _show_gradebook(self) -> None:
        from desktop.features.classroom.ui.gradebook_page import GradebookPage

        self.navigator.push_page(GradebookPage(self.context, self._features.classroom))

    def _show_studies(self) -> None:
        from desktop.features.study.ui.studies_page import StudiesPage

        self.navigator.push_page(StudiesPage(self.context, self._features.studies, managing=True))

    def _show_profile_merge(self) -> None:
        from desktop.features.transfer.ui.profile_merge_page import ProfileMergePage

        self.navigator.push_page(ProfileMergePage(self.context, self._features.transfer))

    def _show_export(self) -> None:
        from desktop.features.transfer.ui.export_page import ExportPage

        self.navigator.push_page(ExportPage(self.context, self._features.transfer))

    def _create_bundle_transfer(self) -> BundleTransfer:
        from desktop.features.transfer.ui.bundle_transfer import BundleTransfer

        return BundleTransfer(self.context, self._features.transfer)
