"""The page for exceptions that no other page handles."""

from desktop.common.error_log import log_error
from desktop.ui.components import create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.error_messages import describe_error
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Label,
    Row,
    announce_text,
    centre_widget,
    isolate_bidi,
)
from keenly_common.errors import UserError


def show_error_page(context: AppContext, error: BaseException) -> None:
    """Show the error page for `error`, and log it unless it is a UserError or an OSError."""
    # The user can fix a UserError or an OSError, so its message is shown instead of logged.
    cause = describe_error(error) if isinstance(error, UserError | OSError) else ""
    log_path = None if cause else log_error(error, context.directory)
    navigator = context.navigator
    if navigator.window().isVisible():
        is_repeated = isinstance(navigator.current_page, ErrorPage)
        show_page = navigator.replace_page if is_repeated else navigator.push_page
        show_page(ErrorPage(context, cause, str(log_path or "")))


class ErrorPage(AppPage):
    MAX_CONTENT_WIDTH = 720

    def __init__(self, context: AppContext, cause: str, log_path: str) -> None:
        super().__init__(context)
        self._cause, self._log_path = cause, log_path

    def build_content(self) -> None:
        if self._cause:
            title, text = self.tr("That didn't work"), self._cause
        else:
            title = self.tr("Something went wrong")
            text = self.tr("It's not your fault, and the answers that you gave are saved.")
        self.setAccessibleName(title)
        self.body.add(STRETCH, centre_widget(create_mascot("oops", 140)))
        self.body.add(Label(title, "title", centred=True), Label(text, "caption", centred=True))
        self.default_focus = back_button = Button(
            self.tr("Go back"), self.go_back, "primary", "back"
        )
        restart_button = Button(
            self.tr("Go to the first screen"), self.navigator.pop_to_root, icon="people"
        )
        self.body.add(Row(STRETCH, back_button, restart_button, STRETCH, gap=4, margin=(0, 8)))
        if self._log_path:
            log_message = self.tr(
                "For whoever looks after this computer: the details are in {file}."
            )
            self.body.add(
                Label(log_message.format(file=isolate_bidi(self._log_path)), "small", centred=True)
            )
        self.body.add(STRETCH)
        announce_text(self, f"{title}. {text}")
