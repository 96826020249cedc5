"""Logs changes in a learner's answering strategy, learning plateaus and flags for instructors.

These events do not use camera readings, so instructors may see them.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from desktop.storage.repositories.events import Event
from desktop.storage.repositories.session_summaries import load_latest_flags
from desktop.storage.repositories.sessions import Session
from desktop.storage.store import Store
from resources import ChoiceQuestion
from teacher import Lesson
from teacher.core.exercise_spec import EXERCISE_SPECS, ResponseMode
from teacher.strategy import Flag, FlagDetector, Shift, StrategyResponse, StrategyTracker

STRATEGY_EVENT_KINDS = ("shift", "plateau", "flags")


class StrategyMonitor:
    """Detects strategy changes and queues an annotation event for each.

    Replaying a session detects the same changes again. Each annotation read from the log therefore
    removes one from the queue, so that none is logged twice.
    """

    def __init__(self, session: Session, lesson: Lesson) -> None:
        self._is_enabled = session.strategy_tracking_enabled
        self._tracker = StrategyTracker()
        self._flagger = FlagDetector(lesson.needed, session.time_limit)
        self._seconds = 0.0
        self._pending_annotations: list[tuple[str, dict[str, Any]]] = []

    def apply_event(self, event: Event, get_test_question: Callable[[], ChoiceQuestion]) -> None:
        """Update the detectors with `event`.

        For a test event, `get_test_question` returns its question.
        """
        if event.kind != "cue":
            self._seconds += event.seconds
        if event.kind in STRATEGY_EVENT_KINDS:
            del self._pending_annotations[:1]
        elif self._is_enabled and event.kind in ("ask", "test"):
            choices = get_test_question().concepts if event.kind == "test" else event.pictures
            self._add_response(_create_response(event, choices))

    def flush_annotations(self, annotate: Callable[..., None]) -> None:
        """Write the pending annotations with `annotate`.

        If `annotate` raises `OSError`, the unwritten annotations stay queued for the next step.
        """
        with suppress(OSError):
            for kind, detail in list(self._pending_annotations):
                annotate(kind, detail=detail)

    def _add_response(self, response: StrategyResponse) -> None:
        if finding := self._tracker.add_response(response):
            kind = "shift" if isinstance(finding, Shift) else "plateau"
            self._pending_annotations.append((kind, finding.to_dict()))
        previous_flags = self._flagger.flags
        self._flagger.add_response(response, self._seconds)
        if self._flagger.flags != previous_flags:
            self._pending_annotations.append(("flags", {"flags": list(self._flagger.flags)}))


def is_choice_exercise(exercise_type: str) -> bool:
    """Return whether `exercise_type` is answered by selecting one of several choices."""
    return EXERCISE_SPECS[exercise_type].response is ResponseMode.CHOICE


def _create_response(event: Event, choices: tuple[int, ...]) -> StrategyResponse:
    assert event.step is not None and event.word is not None
    is_choice = is_choice_exercise(str(event.form))
    return StrategyResponse(
        event.step,
        event.word,
        bool(event.correct),
        event.response_seconds,
        choice_count=len(choices) * is_choice,
        key=choices.index(event.answer) if is_choice and event.answer in choices else None,
        skipped=event.answer is None and event.typed is None,
    )


def load_current_flags(store: Store, session_id: str) -> tuple[Flag, ...]:
    """Return the latest flags of `session_id` in `store`. A passed session has none."""
    return tuple(map(Flag, load_latest_flags(store, session_id)))
