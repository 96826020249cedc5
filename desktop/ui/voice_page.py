"""The page that delays a session until the system voices are listed."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication

from desktop.ui.components import create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.tasks import PollingMeter
from desktop.ui.widgets import STRETCH, Button, Column, Label, Panel, Row

# Wait at most `VOICE_TIMEOUT_SECONDS` for the list of voices, so that an unresponsive speech
# service cannot block lessons.
VOICE_TIMEOUT_SECONDS = 10.0


def _get_title() -> str:
    return QCoreApplication.translate("Window", "Finding a voice…")


def _get_timeout_fraction(context: AppContext) -> float:
    """Return the elapsed fraction of `VOICE_TIMEOUT_SECONDS`, or 1 if the voices are listed."""
    voice = context.devices.sound.voice
    if voice.ready.is_set():
        return 1.0
    return min(1.0, (time.monotonic() - (voice.loading_started_at or 0.0)) / VOICE_TIMEOUT_SECONDS)


def wait_for_voice(
    context: AppContext, language: str, on_ready: Callable[[], object], *, can_skip: bool = False
) -> None:
    """Call `on_ready` once the voices are listed or the timeout expires, unless the user cancels.

    If `language` is empty, call `on_ready` immediately. `can_skip` adds a button that ends the wait
    early.
    """
    voice = context.devices.sound.voice
    if not language or voice.ready.is_set():
        on_ready()
        return
    if not voice.is_threaded:
        context.navigator.show_toast(_get_title())
        context.navigator.window().repaint()
    voice.start_loading()
    if _get_timeout_fraction(context) < 1:
        context.navigator.push_page(VoiceWaitPage(context, on_ready, can_skip))
    else:
        on_ready()


class VoiceWaitPage(AppPage):
    MAX_CONTENT_WIDTH = 640

    def __init__(self, context: AppContext, on_ready: Callable[[], object], can_skip: bool) -> None:
        super().__init__(context)
        self._on_ready, self._can_skip = on_ready, can_skip
        self._is_closed = False

    def build_content(self) -> None:
        self.setAccessibleName(_get_title())
        explanation = Label(
            self.tr("It will say the words aloud. This takes a few seconds."), "muted"
        )
        lines = Column(STRETCH, Label(_get_title(), "title"), explanation, STRETCH, gap=2)
        get_fraction = partial(_get_timeout_fraction, self.context)
        meter = PollingMeter(
            _get_title(), get_fraction, lambda: get_fraction() >= 1, self._finish_waiting
        )
        buttons = Row(STRETCH, Button(self.tr("Cancel"), self.go_back), gap=4)
        if self._can_skip:
            self.default_focus = Button(
                self.tr("Don't wait"), self._finish_waiting, "primary", "play"
            )
            buttons.add(self.default_focus)
        top = Row(create_mascot("hello", 72), gap=16).add(lines, stretch=1)
        self.body.add(STRETCH, Panel(Column(top, meter, buttons, gap=20, margin=28)), STRETCH)

    def on_close(self) -> None:
        self._is_closed = True

    def _finish_waiting(self) -> None:
        if not self._is_closed and self.navigator.current_page is self:
            self.navigator.pop_page()
            self._on_ready()
