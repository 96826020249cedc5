"""The participant's home page: progress, the next step and withdrawal."""

from collections.abc import Callable
from datetime import datetime, time
from functools import partial

from PySide6.QtCore import QCoreApplication, QDate, QLocale, QTime, QTimer

from desktop.features.study.markers import MarkerStream
from desktop.features.study.participant import Participant, Phase, StudyStep
from desktop.ui.components import create_banner, create_mascot, create_stat_panel
from desktop.ui.context import AppContext, AppPage
from desktop.ui.erasure_task import run_erasure
from desktop.ui.routes import CameraRoute, SessionRoute
from desktop.ui.voice_page import wait_for_voice
from desktop.ui.widgets import STRETCH, Button, Row, isolate_bidi
from keenly_common.errors import UserError


def format_participant_title(participant: Participant) -> str:
    """Return the translated page title for `participant`."""
    if participant.purpose == "pilot":
        title = QCoreApplication.translate("Study", "Pilot participant {number}")
    else:
        title = QCoreApplication.translate("Study", "Participant {number}")
    return title.format(number=participant.number)


class ParticipantHomePage(AppPage):
    """Shows the participant's next step. It never shows the arm, to preserve blinding."""

    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, participant: Participant, markers: MarkerStream | None
    ) -> None:
        super().__init__(context)
        self._participant, self._markers = participant, markers
        self._next_step: StudyStep | datetime | None = None
        # Poll the clock, because the delayed test can open while this page is shown.
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._refresh_if_test_opened)
        self._timer.start()

    def build_content(self) -> None:
        participant = self._participant
        self._next_step = participant.get_next_step()
        self.set_title(format_participant_title(participant), isolate_bidi(participant.study.name))
        self.body.add(STRETCH)
        if isinstance(self._next_step, StudyStep):
            self._add_step_banner(self._next_step)
        else:
            self._add_completion_banner(self._next_step)
        if len(participant.get_remaining_steps()) > 1:
            self.body.add(self._create_phase_row())
        self.body.add(STRETCH, STRETCH)
        if participant.can_skip_to_delayed_test:
            label = self.tr("I did the lesson on another computer")
            self.footer.add(Button(label, self._confirm_delayed_test, "quiet", "clock"))
        self.footer.add(
            Button(self.tr("Leave the study"), self._confirm_withdrawal, "quiet", "cross")
        )

    def _get_phase_label(self, phase: Phase) -> str:
        return {
            "pretest": self.tr("First test"),
            "lesson": self.tr("Lesson"),
            "review": self.tr("Review"),
            "delayed": self.tr("Later test"),
        }[phase]

    def _add_step_banner(self, step: StudyStep) -> None:
        detail = {
            "pretest": self.tr("It shows whether you know any of the words already."),
            "lesson": self.tr("Learn the words until you pass the test, or the time is up."),
            "review": self.tr("Go over the words that are due today."),
            "delayed": self.tr("It shows which words you still remember."),
        }[step.phase]
        self.default_focus = start = Button(
            self.tr("Start"), partial(self._start_step, step), "sun", "play"
        )
        start.setAccessibleDescription(f"{self._get_phase_label(step.phase)}. {detail}")
        self.body.add(
            create_banner(
                create_mascot("hello", 96), self._get_phase_label(step.phase), detail, start
            )
        )

    def _add_completion_banner(self, opening_time: datetime | None) -> None:
        title, detail = self.tr("Thank you!"), self.tr("You have finished the study.")
        if opening_time:
            locale, day = QLocale(), QDate(opening_time.year, opening_time.month, opening_time.day)
            when = locale.toString(day, QLocale.FormatType.LongFormat)
            if opening_time.time() != time():
                hour = QTime(opening_time.hour, opening_time.minute).addSecs(
                    60 * bool(opening_time.second)
                )
                when += ", " + locale.toString(hour, QLocale.FormatType.ShortFormat)
            title = self.tr("That's all for now")
            detail = self.tr("The later test opens on {when}. Keep your number.").format(when=when)
        self.default_focus = done = Button(self.tr("Done"), self.go_back, "sun", "check")
        done.setAccessibleDescription(f"{title} {detail}")
        self.body.add(create_banner(create_mascot("cheer", 96), title, detail, done))

    def _create_phase_row(self) -> Row:
        row = Row(gap=14)
        for phase, remaining in self._participant.get_remaining_steps().items():
            if not remaining:
                icon, state = "check", self.tr("Finished")
            elif self._next_step == remaining[0]:
                icon, state = "play", self.tr("Now")
            else:
                icon, state = "clock", self.tr("Still to come")
            row.add(create_stat_panel(icon, self._get_phase_label(phase), state), stretch=1)
        return row

    def _refresh_if_test_opened(self) -> None:
        is_due = (
            isinstance(self._next_step, datetime) and self.context.clock.now() >= self._next_step
        )
        if is_due and self.navigator.current_page is self:
            self.rebuild_content()

    def _start_step(self, step: StudyStep) -> None:
        language = "" if self.context.learner.is_muted else self._participant.course.language
        wait_for_voice(self.context, language, partial(self._request_camera_consent, step))

    def _request_camera_consent(self, step: StudyStep) -> None:
        context = self.context
        if self._participant.needs_camera_consent and context.devices.camera.is_allowed:
            start_session = partial(self._open_session, step, context.navigator.replace_page)
            context.navigator.push_page(CameraRoute(start_session, self._participant.config))
        else:
            self._open_session(step, context.navigator.push_page)

    def _open_session(self, step: StudyStep, show: Callable[[SessionRoute], None]) -> None:
        has_voice = self.context.devices.sound.voice.can_speak(self._participant.course.language)
        try:
            runner = self._participant.start_step(step, can_speak=has_voice)
        except UserError as error:
            self.navigator.show_toast(str(error))
            return
        if self._markers:
            self._markers.attach_runner(runner)
        show(SessionRoute(runner))

    def _confirm_delayed_test(self) -> None:
        first = self._participant.get_remaining_steps()["delayed"][0]
        self.navigator.ask_question(
            self.tr("Go straight to the later test?"),
            self.tr("Only do this if you finished the lesson, and were told to come back now."),
            [
                (self.tr("Take the later test"), partial(self._start_step, first)),
                (self.tr("Cancel"), None),
            ],
        )

    def _confirm_withdrawal(self) -> None:
        self.navigator.show_warning(
            self.tr("Leave the study?"),
            self.tr(
                "All your answers will be erased, and your number can't be used again. If you also "
                "used another computer, tell the researcher, so that they are erased there too."
            ),
            [(self.tr("Leave and erase"), self._withdraw_participant), (self.tr("Stay"), None)],
        )

    def _withdraw_participant(self) -> None:
        context = self.context
        done = self.tr("You have left the study, and your answers are erased from this computer.")
        context.navigator.pop_page()
        run_erasure(
            context, self._participant.withdraw_consent, lambda: context.navigator.show_toast(done)
        )
