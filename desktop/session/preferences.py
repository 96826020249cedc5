"""A learner's teaching preferences. They are stored in the profile and logged in each session."""

from collections.abc import Callable, Sequence
from typing import Literal

from desktop.storage.repositories.events import ACTION_KINDS, Event
from desktop.storage.repositories.profiles import Profile
from teacher import Teacher
from teacher.preferences import Preferences, RecentSteps

PREFERENCE_EVENT_KIND = "wish"
PreferenceSource = Literal["remark", "control", "undo", "carried"]
AnnotationWriter = Callable[..., None]


class PreferenceTracker:
    """The preferences and recent steps of one session, derived from its event log."""

    def __init__(self, teacher: Teacher, is_enabled: bool) -> None:
        self.is_enabled, self._teacher = is_enabled, teacher
        self.preferences, self.recent_steps = Preferences(), RecentSteps()

    def apply_event(self, event: Event) -> None:
        """Update the preferences or the recent steps with the committed `event`."""
        if event.kind == PREFERENCE_EVENT_KIND and event.detail:
            self.preferences = Preferences.from_dict(event.detail["belief"])
            self._teacher.prefer(event.detail["weights"])
        elif event.kind in ACTION_KINDS:
            is_incorrect = event.correct is not None and not event.correct
            self.recent_steps.add_step(event.form or event.kind, event.word, is_incorrect)

    def load_from_profile(self, profile: Profile, annotate: AnnotationWriter) -> None:
        """Log the preferences of `profile` with `annotate`, if they differ from the session's."""
        stored_preferences = Preferences.from_dict(profile.settings.wishes)
        if self.is_enabled and stored_preferences.to_dict() != self.preferences.to_dict():
            self.log_change(annotate, "carried", stored_preferences)

    def log_change(
        self,
        annotate: AnnotationWriter,
        source: PreferenceSource,
        preferences: Preferences,
        utterance: str | None = None,
        phrases: Sequence[str] = (),
    ) -> None:
        """Log an event with `annotate` that sets the learner's preferences to `preferences`.

        `source` is the cause of the change. `utterance` is the text that the learner typed, and
        `phrases` are the phrase types that the parser recognized in it.
        """
        detail = {
            "source": source,
            "weights": preferences.get_weights(),
            "change": preferences.compute_change(self.preferences),
            "phrases": list(phrases),
            "belief": preferences.to_dict(),
        }
        annotate(PREFERENCE_EVENT_KIND, typed=utterance, detail=detail)
