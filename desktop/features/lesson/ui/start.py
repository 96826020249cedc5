"""Starts a session, after waiting for speech voices to load and asking for camera consent."""

from collections.abc import Callable

from desktop.ui.context import AppContext
from desktop.ui.routes import CameraRoute, LessonAssignment, Route, SessionRoute
from desktop.ui.voice_page import wait_for_voice
from keenly_common.errors import UserError
from resources import Course
from teacher.core.exercise_spec import EXERCISE_SPECS


def start_lesson(
    context: AppContext,
    course: Course,
    lesson_id: str | None,
    assignment: LessonAssignment | None = None,
) -> None:
    """Start the lesson `lesson_id` of `course`, or a review session if `lesson_id` is None.

    If `assignment` is given, the session uses its configuration and counts towards it.
    """
    navigator, profile = context.navigator, context.learner.profile

    def open_session(navigate: Callable[[Route], None]) -> None:
        try:
            runner = context.sessions.start_session(
                profile,
                course,
                lesson_id,
                can_speak=context.devices.sound.voice.can_speak(course.language),
                config=assignment.session_config if assignment else None,
                assignment_key=assignment.key if assignment else None,
            )
        except UserError as error:
            navigator.show_toast(str(error))
        else:
            navigate(SessionRoute(runner))

    def open_after_consent() -> None:
        if context.learner.profile.consent is None and context.devices.camera.is_available:
            navigator.push_page(CameraRoute(lambda: open_session(navigator.replace_page)))
        else:
            open_session(navigator.push_page)

    # Wait for a text-to-speech voice, because without one listening questions fall back to text.
    goal = EXERCISE_SPECS[assignment.lesson_selection.goal if assignment else profile.settings.goal]
    language = "" if context.learner.is_muted else course.language
    wait_for_voice(context, language, open_after_consent, can_skip=not goal.is_listening)
