"""The instructor's roster page: import, export, password reset and deletion."""

from functools import partial

from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui.page import ClassroomPage
from desktop.session import Profile
from desktop.ui.components import create_avatar, create_empty_state
from desktop.ui.context import AppContext
from desktop.ui.erasure_task import offer_to_delete
from desktop.ui.file_dialogs import choose_file, choose_new_file
from desktop.ui.profile_search import search_profiles
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Label,
    Panel,
    Row,
    create_search_field,
    isolate_bidi,
)
from keenly_common.errors import UserError

_MAX_VISIBLE_ROWS = 40


class RosterPage(ClassroomPage):
    """A searchable list of all profiles."""

    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, classroom: ClassroomService) -> None:
        super().__init__(context, classroom)
        self._query = ""

    def build_content(self) -> None:
        self._profiles = sorted(
            self.context.profiles.list_profiles(), key=lambda profile: profile.class_name or ""
        )
        self.set_title(self.tr("Class list"), self.tr("%n student(s)", "", len(self._profiles)))
        self.default_focus = Button(
            self.tr("Add from a spreadsheet"), self._import_roster, "primary", "upload"
        )
        self.footer.add(self.default_focus)
        if not self._profiles:
            hint = self.tr(
                "Use a spreadsheet with a column headed Name, and Class or Student id if you have "
                "them. The same list gives the same students on every computer."
            )
            self.body.add(create_empty_state(self.tr("No students yet"), hint))
            return
        self.footer.insertWidget(
            1, Button(self.tr("Save the list"), self._save_roster, icon="download")
        )
        search = create_search_field(
            self.tr("Find a name or class"), self._show_matches, self._query
        )
        self._rows = Column(gap=6)
        self.body.add(search, self._rows, STRETCH)
        self._show_matches(self._query)

    def _show_matches(self, query: str) -> None:
        self._query = query
        matches = search_profiles(self._profiles, query)
        self._rows.delete_items()
        self._rows.add(*map(self._create_row, matches[:_MAX_VISIBLE_ROWS]))
        if (hidden_count := len(matches) - _MAX_VISIBLE_ROWS) > 0:
            self._rows.add(
                Label(self.tr("And %n more: search to find them.", "", hidden_count), "muted")
            )

    def _create_row(self, profile: Profile) -> Panel:
        name = isolate_bidi(profile.name)
        row = Row(create_avatar(profile.picture, 40), gap=12, margin=(16, 4))
        row.add(Label(name, "strong"), stretch=1)
        if profile.locked:
            reset = Button(
                self.tr("Reset password"), partial(self._reset_password, profile), "quiet", "lock"
            )
            reset.setAccessibleDescription(name)
            row.add(reset)
        delete = self.tr("Delete {name}").format(name=name)
        row.add(Label(isolate_bidi(profile.class_name or ""), "muted", wrap=False))
        return Panel(
            row.add(
                Button(delete, partial(self._confirm_deletion, profile), "quiet", "trash", True)
            )
        )

    def _import_roster(self) -> None:
        from desktop.features.classroom.ui.enrolment_page import preview_roster

        if path := choose_file(self, self.tr("Add from a spreadsheet")):
            preview_roster(self.context, self.classroom, path)

    def _save_roster(self) -> None:
        from desktop.features.classroom.roster import write_roster

        if path := choose_new_file(self, self.tr("Save the list"), "class.csv"):
            try:
                write_roster(self._profiles, path)
            except (UserError, OSError) as error:
                self.navigator.show_error(error)
            else:
                self.navigator.show_saved_toast(path)

    def _reset_password(self, profile: Profile) -> None:
        self.classroom.reset_password(profile)
        self.rebuild_content()
        message = self.tr("{name} no longer has a picture password.")
        self.navigator.show_toast(message.format(name=isolate_bidi(profile.name)))

    def _confirm_deletion(self, profile: Profile) -> None:
        offer_to_delete(self.context, profile, self.rebuild_content)
