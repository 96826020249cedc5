"""The instructor's PIN prompt. Authorisation is never cached, so each access requires the PIN."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLineEdit

from desktop.features.profiles.login_service import LoginResult, LoginService
from desktop.ui.context import AppContext, AppPage
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Field,
    Icon,
    Label,
    Panel,
    Row,
    announce_text,
)


def describe_login_failure(result: LoginResult, rejection_message: str) -> str:
    """Return the lockout message if `result` is a lockout, otherwise `rejection_message`."""
    if result != "locked_out":
        return rejection_message
    return QCoreApplication.translate(
        "Attempts", "Too many tries. Wait half a minute, then try again."
    )


def require_instructor_pin(
    context: AppContext, login: LoginService, on_success: Callable[[], object]
) -> None:
    """Call `on_success` after `login` accepts the PIN, or immediately if none is configured."""
    if context.machine_config.instructor_pin:
        context.navigator.push_page(PinPage(context, login, on_success))
    else:
        on_success()


class PinPage(AppPage):
    MAX_CONTENT_WIDTH = 620

    def __init__(
        self, context: AppContext, login: LoginService, on_success: Callable[[], object]
    ) -> None:
        super().__init__(context)
        self._login, self._on_success = login, on_success

    def build_content(self) -> None:
        title, name = self.tr("This is for your instructor"), self.tr("Instructor's PIN")
        self.setAccessibleName(title)
        self._field = self.default_focus = Field(name)
        self._field.setEchoMode(QLineEdit.EchoMode.Password)
        self._field.submitted.connect(self._check_pin)
        self._error_label = Label(style="error")
        buttons = Row(
            STRETCH,
            Button(self.tr("Unlock"), self._check_pin, "primary", "check"),
            Button(self.tr("Cancel"), self.go_back),
            gap=4,
        )
        heading = Row(Icon("lock", 56), gap=16).add(Label(title, "title"), stretch=1)
        entry = Column(Label(name, "strong"), self._field, self._error_label, gap=6)
        self.body.add(STRETCH, Panel(Column(heading, entry, buttons, gap=16, margin=28)), STRETCH)

    def _check_pin(self) -> None:
        pin, rejection_message = self._field.text(), self.tr("That is not the PIN.")
        self._field.clear()
        if (result := self._login.check_pin(pin)) != "accepted":
            message = describe_login_failure(result, rejection_message)
            self._error_label.setText(message)
            announce_text(self, message)
            self._field.setFocus()
        else:
            self.navigator.pop_page()
            self._on_success()
