"""Edits a learner's teaching preferences, with undo."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from desktop.session import Profile
from desktop.session.preferences import PreferenceSource
from desktop.session.services import ProfileService
from teacher.preferences import Preferences

if TYPE_CHECKING:
    from desktop.session.runner import Runner
    from teacher.preferences.learners import ParseResult


class PreferenceEditor:
    """Edits the preferences of `profile`, within the session of `runner` if one is given.

    Raises ValueError if that session has preferences disabled.
    """

    def __init__(
        self, profiles: ProfileService, profile: Profile, runner: Runner | None = None
    ) -> None:
        if runner and not runner.preference_tracker.is_enabled:
            raise ValueError("The session of `runner` has preferences disabled.")
        self._profiles, self._runner = profiles, runner
        self.profile = profiles.load_profile(profile.id)
        self._undo_stack: list[Preferences] = []

    @property
    def preferences(self) -> Preferences:
        if self._runner:
            return self._runner.preference_tracker.preferences
        return Preferences.from_dict(self.profile.settings.wishes)

    @property
    def accepts_utterances(self) -> bool:
        """Whether free text can be parsed, which requires an English profile and a session."""
        return self._runner is not None and self.profile.language == "en"

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    def apply_utterance(self, utterance: str) -> ParseResult:
        """Parse the free text `utterance`, log it and apply the preferences that it expresses.

        Unrecognised text changes no weight. Raise ValueError if `accepts_utterances` is false.
        """
        from teacher.preferences.learners import DEFAULT_PREFERENCE_LEARNER, PREFERENCE_LEARNERS

        if not (self._runner and self.accepts_utterances):
            raise ValueError("Parsing `utterance` requires an English profile and a session.")
        previous = self.preferences
        parse_result = PREFERENCE_LEARNERS[DEFAULT_PREFERENCE_LEARNER](
            utterance, self._runner.preference_tracker.recent_steps, previous
        )
        self._save_preferences(
            "remark",
            parse_result.preferences,
            utterance,
            [reference.kind for reference in parse_result.references],
        )
        if parse_result.references:
            self._undo_stack.append(previous)
        return parse_result

    def set_weight(self, feature: str, weight: float) -> None:
        """Set the preference for `feature` to `weight`."""
        previous = self.preferences
        self._save_preferences("control", previous.with_weight(feature, weight))
        self._undo_stack.append(previous)

    def undo_change(self) -> None:
        """Revert the most recent change, if there is one."""
        if self._undo_stack:
            self._save_preferences("undo", self._undo_stack[-1])
            self._undo_stack.pop()

    def _save_preferences(
        self,
        source: PreferenceSource,
        preferences: Preferences,
        utterance: str | None = None,
        phrases: Sequence[str] = (),
    ) -> None:
        if runner := self._runner:
            runner.preference_tracker.log_change(
                runner.log_annotation, source, preferences, utterance, phrases
            )
        if not runner or runner.config.carry_over:
            profile = self._profiles.load_profile(self.profile.id)
            settings = replace(profile.settings, wishes=preferences.to_dict())
            self.profile = self._profiles.save_profile(replace(profile, settings=settings))
