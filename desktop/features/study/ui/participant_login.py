"""The pages for entering a participant number and giving consent."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, QTimer

from desktop.features.study.design import Study
from desktop.features.study.markers import MarkerStream
from desktop.features.study.participant import Participant
from desktop.features.study.service import StudyService
from desktop.features.study.ui.participant_home import ParticipantHomePage, format_participant_title
from desktop.ui.components import create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.voice_page import wait_for_voice
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Column,
    Field,
    Label,
    Panel,
    announce_text,
    centre_widget,
    isolate_bidi,
)
from keenly_common.errors import UserError


class ParticipantLoginPage(AppPage):
    """Asks for the participant number. Entering this page signs out the previous participant."""

    MAX_CONTENT_WIDTH = 640

    def __init__(
        self, context: AppContext, studies: StudyService, study: Study, is_pilot: bool = False
    ) -> None:
        # Open the event marker stream before any login, so that external recording software can
        # connect before the first participant starts.
        markers = MarkerStream(study.marker_scope) if study.has_markers else None
        super().__init__(context)
        self._studies, self._study, self._is_pilot, self._markers = (
            studies,
            study,
            is_pilot,
            markers,
        )
        if markers:
            timer = QTimer(self, interval=1000)
            timer.timeout.connect(self._update_status)
            timer.start()

    def on_enter(self) -> None:
        self.context.learner.set_profile(None)
        self.context.learner.set_language(self._study.language)
        self.rebuild_content()
        with suppress(UserError):  # the course may have been deleted since
            self.context.devices.prepare_voice(
                self.context.courses.get_course(self._study.lesson_selection.course).language
            )

    def build_content(self) -> None:
        self.set_title(isolate_bidi(self._study.name))
        question = self.tr("What is your participant number?")
        self.default_focus = self.field = Field(question)
        self.field.setProperty("role", "answer")
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.setInputMethodHints(Qt.InputMethodHint.ImhDigitsOnly)
        self.field.setMaxLength(20)
        self.field.submitted.connect(self._submit_number)
        self._error_label = Label(style="error", centred=True)
        self._status_label = Label(style="small", centred=True)
        form = Column(
            centre_widget(create_mascot("hello", 96)),
            Label(question, "heading", centred=True),
            self.field,
            self._error_label,
            centre_widget(Button(self.tr("Continue"), self._submit_number, "primary", "next")),
            gap=10,
            margin=(48, 20),
        )
        self.body.add(STRETCH, Panel(form), self._status_label, STRETCH)
        self._update_status()

    def _update_status(self) -> None:
        """Show the pilot, camera and marker status for the experimenter."""
        notes = []
        if self._is_pilot:
            notes.append(self.tr("Pilot: these records are left out of the results."))
        if not self.context.devices.camera.is_allowed and self._study.uses_camera:
            notes.append(self.tr("The study uses the camera, but it is off on this computer."))
        if self._markers:
            notes.append(self._describe_scope(self._markers))
            if self._markers.is_recorded:
                notes.append(self.tr("The markers are being recorded."))
            else:
                notes.append(self.tr("No recorder is listening to the markers yet."))
        self._status_label.setText("\n".join(notes))

    def _describe_scope(self, markers: MarkerStream) -> str:
        if markers.scope == "network":
            return self.tr("The markers are open to other computers on the network.")
        if markers.is_loopback_only:
            return self.tr("The markers stay on this computer.")
        return self.tr(
            "The markers are hidden from other computers, "
            "but only a firewall stops one that knows this computer's address."
        )

    def _submit_number(self) -> None:
        participant = self._studies.find_participant(self._study, self.field.text(), self._is_pilot)
        if not participant:
            self._show_error(self.tr("Type the number that you were given, such as 12."))
            return
        needs_voice = participant.needs_sound and not self._can_play_recordings(participant)
        language = (
            participant.course.language if needs_voice and self.context.machine_config.sound else ""
        )
        wait_for_voice(self.context, language, partial(self._sign_in, participant))

    def _sign_in(self, participant: Participant) -> None:
        if message := self._get_login_error(participant):
            self._show_error(message)
        elif participant.has_consented:
            self._open_home_page(participant, self.navigator.push_page)
        else:
            on_consent = partial(self._open_home_page, participant, self.navigator.replace_page)
            self.navigator.push_page(ConsentPage(self.context, participant, on_consent))

    def _get_login_error(self, participant: Participant) -> str:
        if participant.has_withdrawn:
            return self.tr("This number has left the study. Ask the researcher for a new one.")
        if participant.has_changed_arm:
            return self.tr("The study has changed since you began. Please tell the researcher.")
        if participant.needs_sound and not self._can_play_words(participant):
            return self.tr("This computer can't say the words aloud. Please tell the researcher.")
        return ""

    def _can_play_recordings(self, participant: Participant) -> bool:
        return participant.has_recordings and self.context.devices.sound.can_play_clips

    def _can_play_words(self, participant: Participant) -> bool:
        sound = self.context.devices.sound
        return self.context.machine_config.sound and (
            self._can_play_recordings(participant)
            or (sound.voice.can_speak(participant.course.language) and sound.has_output)
        )

    def _show_error(self, message: str) -> None:
        self._error_label.setText(message)
        announce_text(self, message)
        self.field.selectAll()
        self.field.setFocus()

    def _open_home_page(
        self, participant: Participant, show: Callable[[ParticipantHomePage], None]
    ) -> None:
        self.context.learner.set_profile(participant.profile)
        show(ParticipantHomePage(self.context, participant, self._markers))


class ConsentPage(AppPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, participant: Participant, on_consent: Callable[[], None]
    ) -> None:
        super().__init__(context)
        self._participant, self._on_consent = participant, on_consent

    def build_content(self) -> None:
        text = self._participant.study.consent
        self.set_title(
            self.tr("Would you like to take part?"), format_participant_title(self._participant)
        )
        self.body.add(Panel(Column(Label(text), margin=(28, 22))), STRETCH)
        # Focus the consent text instead of a button, so that an accidental Enter neither grants nor
        # refuses consent. Both buttons have the same style, to avoid biasing the choice.
        self.scroller.enable_keyboard_scrolling(text)
        self.default_focus = self.scroller
        self.footer.add(
            Button(self.tr("No, thanks"), self.go_back, icon="cross"),
            Button(self.tr("Yes, I agree"), self._record_consent, icon="check"),
        )

    def _record_consent(self) -> None:
        self._participant.record_consent()
        self._on_consent()
