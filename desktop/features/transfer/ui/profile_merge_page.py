"""The page that merges two profiles of the same learner."""

from collections import Counter
from functools import partial

from desktop.features.transfer.service import TransferService
from desktop.storage.repositories.profiles import Profile
from desktop.ui.components import create_empty_state
from desktop.ui.context import AppContext, AppPage
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Dropdown,
    Label,
    Panel,
    create_labelled_column,
    isolate_bidi,
)


class ProfileMergePage(AppPage):
    """Selects a primary and a duplicate profile, and merges them after confirmation."""

    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, transfer: TransferService) -> None:
        super().__init__(context)
        self._transfer = transfer
        self._selected_ids = {"kept": "", "duplicate": ""}
        self._labels: dict[str, str] = {}

    def build_content(self) -> None:
        self.set_title(
            self.tr("Join profiles"),
            self.tr("Two students can share a name, so Keenly never joins profiles by itself."),
        )
        profiles = self.context.profiles.list_profiles()
        if len(profiles) < 2:
            message = self.tr("There are no two profiles to join.")
            self.body.add(create_empty_state(self.tr("Nothing to join"), message))
            return
        name_counts = Counter(profile.name.casefold() for profile in profiles)
        profiles.sort(key=lambda profile: name_counts[profile.name.casefold()] == 1)
        self._labels = {profile.id: self._describe_profile(profile) for profile in profiles}
        choices = {"": self.tr("Choose a profile"), **self._labels}
        lines = Column(gap=16, margin=22)
        for role, title in (
            ("kept", self.tr("Keep this profile")),
            ("duplicate", self.tr("Give it all the work of this one")),
        ):
            dropdown = Dropdown(
                title, choices, self._selected_ids[role], partial(self._select_profile, role)
            )
            self.default_focus = self.default_focus or dropdown
            lines.add(create_labelled_column(dropdown))
        lines.add(Label(self.tr("Profiles that share a name are listed first."), "small"))
        self.body.add(Panel(lines), STRETCH)
        self._button = Button(self.tr("Join them…"), self._confirm_merge, "primary")
        self.footer.add(self._button)
        self._update_button()

    def _describe_profile(self, profile: Profile) -> str:
        count, last_day = self._transfer.summarize_sessions(profile.id)
        summary = self.tr("sittings: {count}, the last on {day}").format(count=count, day=last_day)
        parts = (profile.name, profile.class_name, summary if count else self.tr("no sittings"))
        return " · ".join(map(isolate_bidi, filter(None, parts)))

    def _select_profile(self, role: str, learner_id: str) -> None:
        self._selected_ids[role] = learner_id
        self._update_button()

    def _update_button(self) -> None:
        self._button.setEnabled(len(set(self._selected_ids.values()) & self._labels.keys()) == 2)

    def _confirm_merge(self) -> None:
        text = self.tr(
            "{kept}\n{duplicate}\n\nThey become one, here and wherever these records are "
            "combined. Deleting either then deletes both. This can't be undone."
        ).format(
            **{role: self._labels[learner_id] for role, learner_id in self._selected_ids.items()}
        )
        answers = [(self.tr("Join them"), self._merge_profiles), (self.tr("Keep them apart"), None)]
        self.navigator.show_warning(self.tr("Are these one student?"), text, answers)

    def _merge_profiles(self) -> None:
        self._transfer.merge_duplicate(self._selected_ids["kept"], self._selected_ids["duplicate"])
        self._selected_ids = dict.fromkeys(self._selected_ids, "")
        self.rebuild_content()
        self.navigator.show_toast(self.tr("The two profiles are now one."))
