"""The preview of the changes that importing a roster would make."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from desktop.features.classroom.enrolment import NameConflict
from desktop.features.classroom.roster import (
    NoNamesError,
    RejectedRow,
    RejectionReason,
    Roster,
    RosterEntry,
    read_roster,
)
from desktop.features.classroom.service import ClassroomService
from desktop.features.classroom.ui.page import ClassroomPage
from desktop.ui.context import AppContext
from desktop.ui.widgets import STRETCH, Button, Column, Label, Options, Panel, Row, isolate_bidi
from desktop.ui.widgets.surfaces import PanelVariant

_MAX_LISTED_NAMES = 100


def preview_roster(context: AppContext, classroom: ClassroomService, path: Path) -> None:
    """Read the roster at `path` in the background, then show its `EnrolmentPage`."""

    def read_file(_: object) -> Roster | None:
        try:
            return read_roster(path)
        except NoNamesError:
            return None

    title = QCoreApplication.translate("EnrolmentPage", "Reading the list…")
    context.tasks.run_task(
        title,
        read_file,
        lambda roster: context.navigator.push_page(EnrolmentPage(context, classroom, path, roster)),
    )


class EnrolmentPage(ClassroomPage):
    """Previews and applies `roster`, which is None if the file at `path` has no name column."""

    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, classroom: ClassroomService, path: Path, roster: Roster | None
    ) -> None:
        super().__init__(context, classroom)
        self._path, self._roster = path, roster
        self._confirmed_keys: set[tuple[str, int]] = set()

    def build_content(self) -> None:
        self.set_title(self.tr("Check the list"), isolate_bidi(self._path.name))
        if self._roster is None:
            hint = self.tr('Head it "Name", or use "First name" and "Last name".')
            self._add_panel(self.tr("No column of names was found"), [hint], "sun_soft")
            self.body.add(STRETCH)
            return
        plan = self.classroom.plan_enrolment(self._roster)
        self.scroller.enable_keyboard_scrolling(self.tr("Check the list"))
        if plan.rejected_rows:
            rejections = [
                self._describe_rejection(row) for row in plan.rejected_rows[:_MAX_LISTED_NAMES]
            ]
            self._add_panel(
                self.tr("Left out: %n", "", len(plan.rejected_rows)), rejections, "sun_soft"
            )
        if plan.conflicts:
            self._add_conflicts(plan.conflicts)
        conflict_keys = {conflict.key for conflict in plan.conflicts}
        new, unchanged = (
            [entry for entry in group if (entry.sheet, entry.line) not in conflict_keys]
            for group in (plan.new, plan.unchanged)
        )
        for heading, entries in (
            (self.tr("New: %n", "", len(new)), new),
            (self.tr("With a new name or class: %n", "", len(plan.changed)), plan.changed),
            (self.tr("Already here: %n", "", len(unchanged)), unchanged),
        ):
            if entries:
                self._add_panel(heading, _format_names_by_class(entries), "surface")
        self.body.add(STRETCH)
        if plan.new or plan.changed or plan.conflicts:
            self.default_focus = Button(
                self.tr("Use this list"), self._apply_roster, "primary", "check"
            )
        else:
            self.default_focus = Button(self.tr("Nothing to add"), self.go_back)
        self.footer.add(self.default_focus)

    def _add_panel(self, heading: str, lines: list[str], variant: PanelVariant) -> None:
        column = Column(Label(heading, "heading"), *map(Label, lines), gap=4, margin=(22, 16))
        self.body.add(Panel(column, variant))

    def _add_conflicts(self, conflicts: list[NameConflict]) -> None:
        heading = self.tr("Same id, another name: %n", "", len(conflicts))
        hint = self.tr("Choose Same student only if the work done so far is theirs.")
        column = Column(Label(heading, "heading"), Label(hint), gap=6, margin=(22, 16))
        for conflict in conflicts[:_MAX_LISTED_NAMES]:
            listed, known = (
                isolate_bidi(
                    f"{learner.name} ({learner.class_name})" if learner.class_name else learner.name
                )
                for learner in (conflict.entry, conflict.profile)
            )
            text = self.tr("{listed} has the id of {known}").format(listed=listed, known=known)
            declined = self.tr("New student") if conflict.is_new else self.tr("Leave as it is")
            options = Options(
                text,
                {False: declined, True: self.tr("Same student")},
                conflict.key in self._confirmed_keys,
                partial(self._set_confirmed, conflict),
            )
            column.add(Row(gap=12).add(Label(text, "strong"), stretch=1).add(options, stretch=1))
        if len(conflicts) > _MAX_LISTED_NAMES:
            column.add(Label("…"))
        self.body.add(Panel(column, "sun_soft"))

    def _set_confirmed(self, conflict: NameConflict, is_confirmed: bool) -> None:
        (self._confirmed_keys.add if is_confirmed else self._confirmed_keys.discard)(conflict.key)

    def _apply_roster(self) -> None:
        assert self._roster
        self.classroom.enrol_roster(
            self._roster, self.context.learner.language, self._confirmed_keys
        )
        self.navigator.pop_page()
        self.navigator.show_toast(self.tr("The class list is up to date."))

    def _describe_rejection(self, row: RejectedRow) -> str:
        reason = {
            RejectionReason.NO_NAME: self.tr("it has no name"),
            RejectionReason.NAME_ALONE: self.tr(
                "it has a name, but neither a class nor an id as the others do"
            ),
            RejectionReason.TOO_LONG: self.tr(
                "a name or class is over 60 characters, or is not text"
            ),
            RejectionReason.EXTRA_CELLS: self.tr(
                "it has more cells than the header: put a name with a comma in quotes"
            ),
            RejectionReason.ROUNDED_ID: self.tr(
                "the spreadsheet has rounded its id: format that column as text"
            ),
            RejectionReason.BAD_KEENLY_ID: self.tr(
                "its Keenly id has been changed: empty that cell for a new student"
            ),
            RejectionReason.SAME_NAME: self.tr(
                "an earlier row is the same: if they are two students, give each an id"
            ),
            RejectionReason.SAME_ID: self.tr("an earlier row has the same id"),
            RejectionReason.NO_HEADER: self.tr("this sheet has no column of names"),
            RejectionReason.ERASED: self.tr(
                "this student was deleted here: to start afresh, give them another id"
            ),
        }[row.reason]
        line = self.tr("Line {line}").format(line=row.line)
        return (
            f"{' · '.join(map(isolate_bidi, filter(None, (row.sheet, line, row.name))))}: {reason}."
        )


def _format_names_by_class(entries: list[RosterEntry]) -> list[str]:
    names: dict[str, list[str]] = {}
    for entry in entries[:_MAX_LISTED_NAMES]:
        names.setdefault(entry.class_name, []).append(isolate_bidi(entry.name))
    lines = [
        f"{isolate_bidi(group)}: " * bool(group) + ", ".join(members)
        for group, members in names.items()
    ]
    return lines + ["…"] * (len(entries) > _MAX_LISTED_NAMES)
