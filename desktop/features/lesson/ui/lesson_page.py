"""The lesson page, which displays the runner's view state and forwards input to the runner."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent

from desktop.exercises.registry import load_view_class
from desktop.features.lesson.ui.belief_panel import BeliefPanel
from desktop.features.lesson.ui.interstitials import (
    CueView,
    FailedTestView,
    OverlayView,
    PauseView,
    ResultView,
    SaveErrorView,
    TestStartView,
    TimeUpView,
)
from desktop.features.lesson.ui.preference_page import PreferencePage
from desktop.features.lesson.ui.teach_view import TeachView
from desktop.features.lesson.ui.toolbar import Toolbar
from desktop.session import view_states
from desktop.session.protocols import Response
from desktop.session.runner import Runner
from desktop.ui.context import AppContext
from desktop.ui.error_messages import describe_error
from desktop.ui.exercise_view import LessonView, QuestionView
from desktop.ui.navigation import Screen
from desktop.ui.routes import LessonRoute
from desktop.ui.widgets import Button, Column, Row, isolate_bidi, set_tab_order
from resources import Course, Picture, select_translation

# The lesson pauses after 180 seconds without input, so that a longer absence is not counted as
# lesson time.
_IDLE_TIMEOUT_SECONDS = 180


class LessonPage(Screen):
    """Displays the session of `runner`. It implements `LessonHost`."""

    shows_camera = True

    def __init__(self, context: AppContext, runner: Runner) -> None:
        super().__init__(context.navigator)
        self.context, self.runner = context, runner
        self._sound, self._camera = context.devices.sound, context.devices.camera
        self.snapshot = runner.snapshot
        self._playing_recording: str | None = None
        self._failed_recordings: set[str] = set()
        self._displayed_state: view_states.ViewState | None = None
        # `_overlay` is the pause or save-error view that is displayed instead of `self.view` while
        # the session timer is stopped.
        self._overlay: OverlayView | None = None
        self._idle_seconds = 0
        self._content_layout = Column()
        self.view = LessonView(self)
        self.belief_panel = BeliefPanel(runner.snapshot.word_count)
        self.belief_panel.hide()
        lesson_title = select_translation(runner.snapshot.lesson_titles, context.learner.language)
        self.setAccessibleName(
            self.tr("Review") if runner.is_review else isolate_bidi(lesson_title)
        )
        self.toolbar = Toolbar(self, self.accessibleName())
        content_row = Row().add(self._content_layout, stretch=1).add(self.belief_panel)
        self.setLayout(Column(self.toolbar, gap=8, margin=(16, 8)).add(content_row, stretch=1))
        self._content_layout.add(self.view)
        # The runner detects system sleep from gaps between this timer's ticks.
        self._tick_timer = QTimer(self, interval=1000, timerType=Qt.TimerType.VeryCoarseTimer)
        self._tick_timer.timeout.connect(self._on_tick)
        self._camera.changed.connect(self._update_camera_status)
        self._sound.voice.listed.connect(self._on_voices_loaded)
        self._sound.output_changed.connect(self._on_audio_changed)
        self._sound.failed.connect(
            self._handle_playback_failure, Qt.ConnectionType.QueuedConnection
        )

    def create_preference_buttons(self, *, icon_only: bool = False) -> list[Button]:
        """Return a list with the button that opens the preference page, or an empty list if
        preferences are disabled.
        """
        if not self.runner.preference_tracker.is_enabled:
            return []
        return [
            Button(
                self.tr("Tell the tutor"), self._open_preference_page, "quiet", "speech", icon_only
            )
        ]

    def _open_preference_page(self) -> None:
        self.navigator.push_page(PreferencePage(self.context, self.runner))

    def on_enter(self) -> None:
        """Attach the camera, display the current view state and restore the focus."""
        self.connect_camera()
        self._update_camera_status()
        self._sync_view()
        self.set_focus_widget((self._overlay or self.view).first_focus)

    def on_close(self) -> None:
        """Stop audio playback and detach the runner."""
        self._sound.stop_playback()
        self.runner.leave_session()

    def close_page(self) -> None:
        """Return to the previous page. An unfinished session can be resumed later."""
        self.navigator.pop_page()

    def get_next_review(self) -> tuple[int, Course] | None:
        """Return the number of words still due for review today and the course of the next review
        session, or None if no review session follows this one.
        """
        # In a study, the participant's home page selects the next session.
        if not self.runner.is_review or self.runner.config.is_study:
            return None
        home = self.context.courses.get_home_summary(self.context.learner.profile)
        if home.next_activity and home.next_activity.kind == "review":
            return home.due_count, home.next_activity.course
        return None

    def start_next_review(self, course: Course) -> None:
        """Close this page and start the next review round of `course`."""
        self.close_page()
        self.navigator.push_page(LessonRoute(course, None))

    @property
    def _is_finished(self) -> bool:
        return isinstance(self.runner.screen, view_states.ResultState)

    def apply_input(self, send_input: Callable[[], object]) -> None:
        """Call `send_input` and update the view. If it raises OSError, show the retry overlay."""
        self._idle_seconds = 0
        try:
            send_input()
        except OSError as error:
            self._show_overlay(SaveErrorView(self, describe_error(error), send_input))
        self._sync_view()

    def retry_input(self, send_input: Callable[[], object]) -> None:
        """Remove the overlay and call `send_input` again."""
        self.resume_session()
        self.apply_input(send_input)

    def _on_tick(self) -> None:
        self.runner.record_tick()
        self._idle_seconds += 1
        if self._idle_seconds >= _IDLE_TIMEOUT_SECONDS:
            self._show_overlay(PauseView(self))

    def submit_response(self, response: Response) -> None:
        """Submit `response` to the current question."""
        self.apply_input(partial(self.runner.submit_response, response))

    def advance_screen(self) -> None:
        """Advance from a screen that takes no response."""
        self.apply_input(self.runner.advance_screen)

    def record_paint(self, view: LessonView) -> None:
        """Start the runner's timer if `view` is the current view."""
        if view is self.view:
            self.runner.record_paint()

    def _sync_view(self) -> None:
        if self.runner.screen is self._displayed_state or self._overlay:
            return
        if (word := self._listening_word) and not self.can_speak_word(word):
            self.runner.apply_audio_fallback()
        self._displayed_state = self.runner.screen
        self.setFocus()  # Otherwise Qt moves the focus to the toolbar when the view is removed.
        self._content_layout.delete_items()
        self.view = self._create_view(self._displayed_state)
        self._show_view(self.view)
        self.view.on_show()
        self.toolbar.meter.animate_to(self.runner.progress)
        self.update_belief_panel()
        if self._is_finished:
            self._tick_timer.stop()
            self.toolbar.pause_button.hide()
            self._camera.stop_capture()
            self._update_camera_status()

    def _show_view(self, view: LessonView) -> None:
        if self._content_layout.indexOf(view) < 0:
            self._content_layout.add(view)
        view.show()
        set_tab_order(self)
        self.set_focus_widget(view.first_focus)

    def _create_view(self, screen: view_states.ViewState) -> LessonView:
        match screen:
            case view_states.TeachState():
                return TeachView(self, screen)
            case view_states.QuestionState():
                return load_view_class(screen.exercise_type)(self, screen, None)
            case view_states.FeedbackState():
                return load_view_class(screen.question.exercise_type)(self, screen.question, screen)
            case view_states.CueState():
                return CueView(self, screen)
            case view_states.TestStartState():
                return TestStartView(self, screen)
            case view_states.FailedTestState():
                return FailedTestView(self, screen)
            case view_states.ResultState(outcome="time_up") if self.runner.config.is_study:
                return TimeUpView(self)
            case view_states.ResultState():
                return ResultView(self, screen)
        assert_never(screen)

    def load_picture(self, picture: Picture) -> bytes | str:
        """Return the image data of `picture`, or the text of a text card."""
        return self.context.assets.load_picture(picture)

    def describe_picture(self, picture: Picture) -> str:
        """Return the screen reader text of `picture`, in the learner's language."""
        snapshot = self.snapshot
        if picture.kind == "text" or picture not in snapshot.pictures:
            return picture.source if picture.kind == "text" else ""
        probabilities = snapshot.concept_probabilities[snapshot.pictures.index(picture)]
        main_concepts = (
            concept
            for concept, probability in probabilities.items()
            if probability >= max(probabilities.values()) / 2
        )
        return ", ".join(
            snapshot.entries[concept].get_meaning(self.context.learner.language)
            for concept in main_concepts
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.text().isdecimal():
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and not self._overlay:
            self.view.on_digit_key(int(event.text()))

    def go_back(self) -> None:
        """Handle Escape by closing a finished session, activating the overlay's default button, or
        pausing.
        """
        if self._is_finished:
            self.close_page()
        elif self._overlay:
            self._overlay.first_focus.click()
        else:
            self._show_overlay(PauseView(self))

    def _show_overlay(self, overlay: OverlayView) -> None:
        self._stop_timer()
        self._remove_overlay()
        self.view.hide()
        self._overlay = overlay
        self._show_view(overlay)

    def _remove_overlay(self) -> None:
        self.setFocus()
        if self._overlay:
            self._content_layout.delete_widget(self._overlay)
            self._overlay = None

    def resume_session(self) -> None:
        """Remove the overlay, if there is one, and restart the timer."""
        if self._overlay:
            self._camera.record_input()
            self._remove_overlay()
            self._show_view(self.view)
            self._start_timer()
            self._sync_view()

    def _stop_timer(self) -> None:
        self._tick_timer.stop()
        self.runner.pause_session()
        self._sound.stop_playback()

    def _start_timer(self) -> None:
        if not self._overlay and not self._is_finished:
            self._idle_seconds = 0
            self.runner.resume_session()
            self._tick_timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_timer()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._start_timer()

    def update_belief_panel(self) -> None:
        """Show and update the belief panel if its toolbar button is checked, otherwise hide it."""
        self.belief_panel.setVisible(self.toolbar.belief_button.isChecked())
        if self.toolbar.belief_button.isChecked():
            self.belief_panel.update_beliefs(self.runner.beliefs, self.runner.screen)

    @property
    def _listening_word(self) -> view_states.LessonWord | None:
        """The current word if the screen is a listening question, otherwise None."""
        screen = self.runner.screen
        if isinstance(screen, view_states.QuestionState) and screen.spec.is_listening:
            return screen.word
        return None

    def _load_recording(self, word: view_states.LessonWord) -> bytes:
        """Return the audio recording of `word`, or `b""` if it has no playable recording."""
        recording = word.entry.recording
        is_playable = recording not in self._failed_recordings
        if recording and is_playable and self._sound.can_play_clips:
            return self.context.assets.load_media(recording)
        return b""

    def can_speak_word(self, word: view_states.LessonWord) -> bool:
        """Return whether sound is on and `word` has a playable recording or can be synthesized."""
        if self.context.learner.is_muted:
            return False
        return (self.runner.capabilities.has_voice and self._sound.has_output) or bool(
            self._load_recording(word)
        )

    def can_speak_all_words(self) -> bool:
        """Return whether every word of the lesson can be spoken."""
        return all(self.can_speak_word(word) for word, _ in self.runner.beliefs.words)

    def speak_word(self, word: view_states.LessonWord) -> None:
        """Play the recording of `word`, or synthesize it. Do nothing if neither is possible."""
        if not self.can_speak_word(word):
            return
        if clip := self._load_recording(word):
            self._playing_recording = word.entry.recording
            self._sound.play_clip(clip)
        else:
            self._playing_recording = None
            self._sound.speak_entry(word.entry, self.snapshot.language)

    def _handle_playback_failure(self) -> None:
        """Fall back to speech synthesis if a recording failed, or to text if synthesis failed."""
        if self._playing_recording:
            self._failed_recordings.add(self._playing_recording)
            self._playing_recording = None
            self._on_audio_changed()
        elif self._listening_word:
            self._apply_audio_change(self.runner.apply_audio_fallback)

    def toggle_sound(self) -> None:
        """Invert the learner's mute setting, and apply it to the runner and the view."""
        is_muted = not self.context.learner.profile.settings.muted
        self.context.learner.change_settings(muted=is_muted)
        self._sound.stop_playback()
        self.toolbar.update_mute_button()
        self._apply_audio_change(lambda: self.runner.set_sound_enabled(not is_muted))
        if not is_muted and self.snapshot.language:
            self._sound.voice.start_loading()

    def _on_voices_loaded(self) -> None:
        """Enable speech synthesis if a voice for the lesson's language has become available."""
        if not self.runner.capabilities.has_voice and self._sound.voice.can_speak(
            self.snapshot.language
        ):
            self.runner.enable_voice()
            self._on_audio_changed()

    def _on_audio_changed(self) -> None:
        if not self._is_finished:
            self._apply_audio_change(lambda: None)

    def _apply_audio_change(self, send_input: Callable[[], object]) -> None:
        if not (isinstance(self.view, QuestionView) and self.view.has_editable_input):
            self._displayed_state = None  # Rebuild the view to add or remove listen buttons.
        if self.navigator.current_page is self:
            self.apply_input(send_input)

    def connect_camera(self) -> None:
        """Start the camera if it is allowed, otherwise stop it, and pass it to the runner."""
        if self._is_camera_allowed:
            self.context.devices.start_camera()
        else:
            self._camera.stop_capture()
        self.runner.set_camera(self._camera.active_camera)

    @property
    def _is_camera_allowed(self) -> bool:
        return (
            self._camera.is_allowed and self.runner.config.camera != "off" and not self._is_finished
        )

    def record_typing(self) -> None:
        """Reset the idle timeout, and report a keystroke to the camera."""
        self._idle_seconds = 0
        self._camera.record_input(typing=True)

    def _update_camera_status(self) -> None:
        self.toolbar.update_camera_status(is_allowed=self._is_camera_allowed)
