"""Creates the widgets that feature packages add to the login, home and settings pages."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from desktop.app.feature_services import FeatureServices
from desktop.features.study.ui.entry_points import create_study_buttons
from desktop.session import Profile
from desktop.ui.routes import InstructorRoute
from desktop.ui.slots import HomeSection
from desktop.ui.widgets import Button, Label, Row


class Contributions(QObject):
    """Implements the `Slots` interface, through which the login, home and settings pages obtain
    widgets from other feature packages.
    """

    def __init__(self, features: FeatureServices) -> None:
        super().__init__()
        self._features, self._context = features, features.context

    def create_login_actions(self, on_login: Callable[[Profile], object]) -> list[Button]:
        """Return the login page's footer buttons. `on_login` is called with the `Profile` of a
        learner who signs in from a USB drive.
        """
        features = self._features
        open_instructor_menu = partial(self._context.navigator.push_page, InstructorRoute())
        return [
            *create_study_buttons(self._context, features.studies),
            Button(
                self.tr("I have a USB stick"),
                lambda: features.usb_sync.choose_file(on_login),
                "quiet",
                "upload",
            ),
            Button(self.tr("For instructors"), open_instructor_menu, "quiet", "people"),
        ]

    def create_home_sections(self) -> Sequence[HomeSection]:
        """Return a card for each assignment, and start submitting the learner's results."""
        features, profile = self._features, self._context.learner.profile
        assignments = features.classroom.assignments.list_for_profile(profile)
        if not assignments and "submission_worker" not in vars(features):
            return []
        from desktop.features.classroom.ui.assignment_card import AssignmentCard

        courses = features.classroom.assignments.get_result_courses(profile)
        features.submission_worker.track_learner(profile.id, courses)
        return [
            AssignmentCard(self._context, features.classroom, assignment)
            for assignment in assignments
        ]

    def create_preference_rows(self) -> list[QWidget]:
        """Return the teaching preference controls of the settings page."""
        from desktop.features.lesson.ui.preference_controls import PreferenceControls

        return [PreferenceControls(self._context)]

    def create_shared_computer_rows(self) -> list[Row]:
        """Return the settings page's row for saving to a USB drive."""
        usb_sync = self._features.usb_sync
        if usb_sync.is_active:
            status = self.tr("Your stick is kept up to date while you are here.")
        else:
            status = self.tr("Carry on at another computer.")
        label = self.tr("Put my work on a USB stick")
        button = Button(label, usb_sync.choose_directory, icon="download")
        return [Row().add(Label(status), stretch=1).add(button)]
