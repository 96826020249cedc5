"""The learner's settings page. Each change is saved and applied immediately."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from desktop.features.profiles.login_service import LoginService
from desktop.features.profiles.ui.camera_page import (
    CameraPage,
    offer_to_erase_readings,
    withdraw_consent,
)
from desktop.features.profiles.ui.credits_page import CreditsPage
from desktop.features.profiles.ui.password_pages import NewPasswordPage
from desktop.features.profiles.ui.pin_page import require_instructor_pin
from desktop.features.profiles.ui.profile_form import ProfileForm
from desktop.session import Profile
from desktop.ui.components import create_avatar
from desktop.ui.context import AppContext, AppPage
from desktop.ui.erasure_task import offer_to_delete
from desktop.ui.labels import GoalLabels
from desktop.ui.slots import Slots
from desktop.ui.theme.theme import LARGE_TEXT_SCALE
from desktop.ui.translations import LANGUAGE_NAMES
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Label,
    Options,
    Panel,
    Row,
    Switch,
    isolate_bidi,
)


class SettingsPage(AppPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, login: LoginService, slots: Slots) -> None:
        super().__init__(context)
        self._learner, self._login, self._slots = context.learner, login, slots

    def build_content(self) -> None:
        self.set_title(self.tr("Settings"))
        self.header.add(Button(self.tr("Credits"), self._open_credits, "quiet", "info"))
        shared_rows = [self._create_password_row(), *self._slots.create_shared_computer_rows()]
        self.body.add(self._create_profile_panel())
        for heading, rows in (
            (self.tr("Lessons"), self._create_lesson_rows()),
            (self.tr("How I like to learn"), self._slots.create_preference_rows()),
            (self.tr("Look"), self._create_appearance_rows()),
            (self.tr("Camera"), self._create_camera_rows()),
            (self.tr("On a shared computer"), shared_rows),
        ):
            self.body.add(Panel(Column(Label(heading, "heading"), *rows, gap=4, margin=(22, 16))))
        offer = partial(require_instructor_pin, self.context, self._login, self._offer_to_delete)
        delete = Button(self.tr("Delete my profile"), offer, "danger", "trash")
        self.body.add(Row(STRETCH, delete), STRETCH)

    def _create_profile_panel(self) -> Panel:
        context, profile = self.context, self._learner.profile
        language = Label(
            isolate_bidi(LANGUAGE_NAMES.get(profile.language, profile.language)), "muted"
        )
        lines = Column(Label(isolate_bidi(profile.name), "heading"), language, gap=0)
        change = Button(
            self.tr("Change name, picture or language"),
            lambda: context.navigator.push_page(
                ProfileForm(context, self._login, profile, self._handle_profile_saved)
            ),
            icon="pencil",
        )
        row = Row(create_avatar(profile.picture, 56), gap=16, margin=(22, 14))
        return Panel(row.add(lines, stretch=1).add(change))

    def _handle_profile_saved(self, profile: Profile) -> None:
        self._learner.set_profile(profile)
        self.navigator.pop_page()

    def _create_options_row(self, title: str, setting: str, labels: Mapping[Any, str]) -> Row:
        current = getattr(self._learner.profile.settings, setting)
        options = Options(
            title, labels, current, lambda value: self._learner.change_settings(**{setting: value})
        )
        return Row().add(Label(title, "strong"), stretch=1).add(options)

    def _create_lesson_rows(self) -> list[Row | QWidget]:
        change, settings = (self._learner.change_settings, self._learner.profile.settings)
        goals = self.tr(
            "Recognise: read a word and pick its picture. Spell: type it. "
            "Hear: pick by listening, if the computer has a voice."
        )
        sound = Switch(
            self.tr("Sound"), not settings.muted, lambda enabled: change(muted=not enabled)
        )
        return [
            self._create_options_row(
                self.tr("My goal for each word"), "goal", GoalLabels().get_labels()
            ),
            Label(goals, "small"),
            self._create_options_row(
                self.tr("Minutes in one sitting"), "minutes", {n: str(n) for n in (5, 10, 15, 30)}
            ),
            self._create_options_row(
                self.tr("Most words to review in a day"),
                "daily_reviews",
                {n: str(n) for n in (10, 30, 60, 150)},
            ),
            *([sound] if self.context.machine_config.sound else []),
            Switch(
                self.tr("Chimes, cheers and short breaks"),
                settings.cues,
                lambda enabled: change(cues=enabled),
            ),
        ]

    def _create_appearance_rows(self) -> list[Row | QWidget]:
        themes = {
            "system": self.tr("Automatic"),
            "light": self.tr("Light"),
            "dark": self.tr("Dark"),
        }
        return [
            self._create_options_row(self.tr("Colours"), "theme", themes),
            Switch(
                self.tr("Larger text"),
                self._learner.profile.settings.text_scale > 1,
                lambda enabled: self._learner.change_settings(
                    text_scale=LARGE_TEXT_SCALE if enabled else 1.0
                ),
            ),
        ]

    def _create_camera_rows(self) -> list[Row | QWidget]:
        context = self.context
        buttons = Row(gap=4)
        if not context.devices.camera.is_allowed:
            state = self.tr("The camera is switched off on this computer.")
        elif self._learner.profile.consent:
            state = self.tr("You said yes, so the camera is on during lessons.")
            buttons.add(Button(self.tr("Check the camera"), self._open_camera, icon="camera"))
        else:
            state = self.tr("The camera stays off unless you say yes.")
            buttons.add(Button(self.tr("Use the camera…"), self._open_camera, icon="camera"))
        if self._learner.profile.consent:
            withdraw = partial(withdraw_consent, context)
            buttons.add(Button(self.tr("Stop using it"), withdraw, icon="camera-off"))
        elif context.profiles.has_readings(self._learner.profile):
            offer_erasure = partial(offer_to_erase_readings, context)
            buttons.add(Button(self.tr("Erase my readings…"), offer_erasure, "danger", "trash"))
        return [Label(state), buttons.add(STRETCH)]

    def _create_password_row(self) -> Row:
        has_password = self._learner.profile.locked
        if has_password:
            status, label = self.tr("You have a picture password."), self.tr("Change it")
        else:
            status = self.tr("Anyone here can open your profile.")
            label = self.tr("Set a picture password")
        row = Row(gap=4).add(Label(status), stretch=1)
        row.add(Button(label, self._open_password_page, icon="lock"))
        if has_password:
            row.add(Button(self.tr("Take it away"), self._remove_password, icon="cross"))
        return row

    def _open_credits(self) -> None:
        self.navigator.push_page(CreditsPage(self.navigator))

    def _open_password_page(self) -> None:
        self.navigator.push_page(NewPasswordPage(self.context, self._login))

    def _remove_password(self) -> None:
        learner = self._learner
        learner.set_profile(self._login.set_password(learner.profile, None))
        self.rebuild_content()

    def _open_camera(self) -> None:
        self.navigator.push_page(CameraPage(self.context, self.navigator.pop_page))

    def _offer_to_delete(self) -> None:
        offer_to_delete(self.context, self._learner.profile, self.navigator.pop_to_root)
