"""Picture passwords, for learners who cannot type yet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeyEvent

from desktop.features.profiles.login_service import LoginService
from desktop.features.profiles.ui.pin_page import describe_login_failure, require_instructor_pin
from desktop.session import Profile
from desktop.storage.repositories import passwords
from desktop.ui.components import create_avatar
from desktop.ui.context import AppContext, AppPage
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Card,
    Column,
    Label,
    Panel,
    Row,
    announce_text,
    centre_widget,
    isolate_bidi,
)

_KEYS_PER_ROW = 3


def sign_in(
    context: AppContext,
    login: LoginService,
    profile: Profile,
    on_success: Callable[[Profile], object],
) -> None:
    """Ask for the picture password of `profile`, if it has one, then call `on_success`."""
    if profile.locked:
        context.learner.set_language(profile.language)
        context.navigator.push_page(SignInPage(context, login, profile, on_success))
    else:
        on_success(profile)


def _create_empty_slot() -> Art:
    return Art("", 40, has_background=False)


class PicturePad(AppPage):
    """A keypad of nine pictures in fixed positions. The digit keys 1 to 9 also select them."""

    MAX_CONTENT_WIDTH = 880

    def __init__(self, context: AppContext, login: LoginService) -> None:
        super().__init__(context)
        self._login = login
        self._selected_pictures: list[str] = []
        self._slots, self._error_label = Row(), Label()

    def submit_password(self, pictures: list[str]) -> None:
        """Handle the complete password `pictures`."""
        raise NotImplementedError

    def get_slot_picture(self, picture: str) -> str:
        """Return the emoji that is displayed for the selected `picture`."""
        return picture

    def _get_picture_names(self) -> dict[str, str]:
        return {
            "🍎": self.tr("Apple"),
            "🐟": self.tr("Fish"),
            "🌙": self.tr("Moon"),
            "🚗": self.tr("Car"),
            "🌳": self.tr("Tree"),
            "🏠": self.tr("House"),
            "🎈": self.tr("Balloon"),
            "🐝": self.tr("Bee"),
            "☂️": self.tr("Umbrella"),
        }

    def add_keypad(self, avatar_emoji: str, prompt: str, *buttons: Button) -> None:
        """Add the keypad to the body, beside `avatar_emoji`, `prompt` and `buttons`."""
        keys = [
            Card(
                name,
                partial(self._select_picture, emoji),
                Column(centre_widget(create_avatar(emoji, 76)), margin=22),
            )
            for emoji, name in self._get_picture_names().items()
        ]
        self.default_focus = keys[0]
        pad = Column(
            *(Row(*keys[n : n + _KEYS_PER_ROW], gap=4) for n in range(0, 9, _KEYS_PER_ROW)), gap=4
        )
        self._slots, self._error_label = Row(gap=8), Label(style="error", centred=True)
        side = Column(
            STRETCH,
            centre_widget(create_avatar(avatar_emoji, 88)),
            Label(prompt, "heading", centred=True),
        )
        side.add(
            self._slots,
            self._error_label,
            centre_widget(Button(self.tr("Start again"), self._clear_selection)),
        )
        side.add(*map(centre_widget, buttons), STRETCH)
        self.body.add(STRETCH, Row(gap=32).add(side, stretch=1).add(pad), STRETCH)
        self._clear_selection()

    def show_error(self, text: str) -> None:
        """Show the error message `text`, and announce it to screen readers."""
        self._error_label.setText(text)
        announce_text(self, text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {str(number): emoji for number, emoji in enumerate(self._get_picture_names(), 1)}
        if event.text() not in keys:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._select_picture(keys[event.text()])

    def _select_picture(self, picture: str) -> None:
        # Ignore `picture` if it is already selected, so that a double click enters it only once.
        if picture in self._selected_pictures:
            return
        self._error_label.clear()
        self._selected_pictures.append(picture)
        self._show_slots()
        count = self.tr("{picked} of {total}")
        announce_text(
            self, count.format(picked=len(self._selected_pictures), total=passwords.PASSWORD_LENGTH)
        )
        if len(selected := self._selected_pictures) == passwords.PASSWORD_LENGTH:
            self._clear_selection()
            self.submit_password(selected)

    def _clear_selection(self) -> None:
        self._selected_pictures = []
        self._show_slots()

    def _show_slots(self) -> None:
        self._slots.delete_items()
        self._slots.add(STRETCH)
        for index in range(passwords.PASSWORD_LENGTH):
            filled = index < len(self._selected_pictures)
            art = (
                create_avatar(self.get_slot_picture(self._selected_pictures[index]), 40)
                if filled
                else _create_empty_slot()
            )
            self._slots.add(Panel(Row(art, margin=10), "accent_soft" if filled else "sunken"))
        self._slots.add(STRETCH)


class SignInPage(PicturePad):
    def __init__(
        self,
        context: AppContext,
        login: LoginService,
        profile: Profile,
        on_success: Callable[[Profile], object],
    ) -> None:
        super().__init__(context, login)
        self._profile, self._on_success = profile, on_success

    def build_content(self) -> None:
        self.set_title(self.tr("Hello, {name}!").format(name=isolate_bidi(self._profile.name)))
        forgot_button = Button(
            self.tr("I forgot"), self._handle_forgotten_password, "quiet", "question"
        )
        self.add_keypad(self._profile.picture, self.tr("Pick your three pictures"), forgot_button)

    def get_slot_picture(self, picture: str) -> str:
        """Return a star instead of `picture`, so that bystanders cannot read the password."""
        return "⭐"

    def submit_password(self, pictures: list[str]) -> None:
        if (result := self._login.check_password(self._profile, pictures)) != "accepted":
            self.show_error(describe_login_failure(result, self.tr("Not those. Try again.")))
        else:
            self._complete_sign_in(self._profile)

    def _handle_forgotten_password(self) -> None:
        if self.context.machine_config.instructor_pin:
            require_instructor_pin(self.context, self._login, self._remove_password)
            return
        instructions = self.tr(
            "They can reset your picture password in the class list, under “For instructors”."
        )
        self.navigator.show_message(self.tr("Ask an adult"), instructions)

    def _remove_password(self) -> None:
        self._complete_sign_in(self._login.set_password(self._profile, None))
        self.navigator.show_toast(
            self.tr("The picture password is gone. Choose a new one in Settings.")
        )

    def _complete_sign_in(self, profile: Profile) -> None:
        self.navigator.pop_page()
        self._on_success(profile)


class NewPasswordPage(PicturePad):
    def __init__(self, context: AppContext, login: LoginService) -> None:
        super().__init__(context, login)
        self._first_entry: list[str] = []

    def build_content(self) -> None:
        self.set_title(self.tr("Your picture password"))
        if self._first_entry:
            prompt = self.tr("Now pick the same three again")
        else:
            prompt = self.tr("Pick three pictures, and remember their order")
        self.add_keypad(self.context.learner.profile.picture, prompt)

    def submit_password(self, pictures: list[str]) -> None:
        context = self.context
        if pictures == self._first_entry:
            context.learner.set_profile(self._login.set_password(context.learner.profile, pictures))
            context.navigator.pop_page()
            context.navigator.show_toast(self.tr("Your picture password is set."))
            return
        is_mismatch = bool(self._first_entry)
        self._first_entry = [] if is_mismatch else pictures
        self.rebuild_content()
        if is_mismatch:
            self.show_error(self.tr("Those were not the same. Let's start again."))
        else:
            announce_text(self, self.tr("Now pick the same three again"))
