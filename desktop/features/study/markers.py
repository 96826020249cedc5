"""Lab Streaming Layer markers, to synchronize a session with an EEG or eye-tracker recording."""

import json
import platform
from typing import Any, ClassVar
from xml.etree import ElementTree

from desktop.features.study.marker_scope import MarkerScope, bind_to_loopback, build_machine_config
from desktop.session import view_states
from desktop.session.runner import Runner
from desktop.session.state import format_word_key
from desktop.storage.repositories.events import Event
from keenly_common.errors import UserError

STREAM_NAME = "Keenly"
_EVENT_NAMES = {
    view_states.TeachState: "teach",
    view_states.QuestionState: "ask",
    view_states.FeedbackState: "feedback",
    view_states.CueState: "cue",
    view_states.TestStartState: "test_start",
    view_states.FailedTestState: "not_passed",
    view_states.ResultState: "end",
}


class MarkerStream:
    """A Lab Streaming Layer (LSL) outlet of JSON markers, timestamped with the LSL clock.

    LSL has no authentication, so markers contain no name, typed text or camera reading.
    `is_loopback_only` is true if the outlet's ports reject connections from other hosts.
    """

    # `_configured_scope` is the scope of the first stream in this process. Later streams must use
    # the same scope, because liblsl reads its configuration only once.
    _configured_scope: ClassVar[MarkerScope | None] = None

    def __init__(self, scope: MarkerScope) -> None:
        try:
            import pylsl
        except (ImportError, RuntimeError) as error:
            raise UserError(
                "This study sends markers, which needs pylsl: install keenly[markers]."
            ) from error
        if MarkerStream._configured_scope not in (None, scope):
            raise UserError(
                "Another study has sent markers with a different scope. "
                "Close Keenly and open it again to run this one."
            )
        if scope == "machine":
            pylsl.set_config_content(build_machine_config())
        MarkerStream._configured_scope = self.scope = scope
        # A stable source id lets a recorder reconnect after a restart.
        source = f"keenly-{platform.node()}"
        info = pylsl.StreamInfo(STREAM_NAME, "Markers", 1, pylsl.IRREGULAR_RATE, "string", source)
        self._clock, self._outlet = pylsl.local_clock, pylsl.StreamOutlet(info)
        self.is_loopback_only = scope == "machine" and bind_to_loopback(*self._get_ports())

    def _get_ports(self) -> tuple[int, int]:
        """Return the outlet's TCP data port and its UDP service port."""
        info = ElementTree.fromstring(self._outlet.get_info().as_xml())
        return int(info.findtext("v4data_port", "0")), int(info.findtext("v4service_port", "0"))

    @property
    def is_recorded(self) -> bool:
        return bool(self._outlet.have_consumers())

    def attach_runner(self, runner: Runner) -> None:
        """Send a marker for each screen that `runner` paints and each response that it records."""
        runner.on_paint = lambda: self._send_screen_marker(runner)
        runner.on_response = lambda event: self._send_response_marker(runner, event)

    def _send_screen_marker(self, runner: Runner) -> None:
        now, screen = self._clock(), runner.screen
        name, fields = _EVENT_NAMES[type(screen)], dict[str, Any]()
        match screen:
            case view_states.TeachState(word=word):
                fields = {
                    "word": format_word_key(
                        runner.snapshot, runner.snapshot.entries.index(word.entry)
                    )
                }
            case view_states.QuestionState() | view_states.FeedbackState():
                ask = runner.question.ask
                name = "test" if runner.question.is_test else name
                fields = {"word": format_word_key(runner.snapshot, ask.word), "form": ask.form}
            case view_states.CueState(kind=kind):
                fields = {"cue": kind}
            case view_states.ResultState(outcome=outcome):
                fields = {"outcome": outcome}
        self._send_marker(runner, now, name, fields)

    def _send_response_marker(self, runner: Runner, event: Event) -> None:
        fields = {"sequence": event.sequence, "correct": event.correct}
        self._send_marker(runner, self._clock(), "response", fields)

    def _send_marker(self, runner: Runner, time: float, name: str, fields: dict[str, Any]) -> None:
        session = runner.session
        session_fields = {
            "session": session.id,
            "participant": session.participant,
            "phase": session.kind,
        }
        text = json.dumps({"event": name, **session_fields, "step": runner.step, **fields})
        self._outlet.push_sample([text], time)
