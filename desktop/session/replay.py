"""Recomputes a session's beliefs from its log, for comparison with the stored beliefs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from desktop.session.config import BUILTIN_TEACHER
from desktop.session.state import SessionState
from desktop.storage.repositories import events, sessions
from desktop.storage.repositories.events import BeliefSnapshot, Event
from desktop.storage.repositories.sessions import LearnerEstimate, Session
from desktop.storage.store import Store
from keenly_common.errors import UserError
from teacher import MODEL_VERSION, Ask, Summary
from teacher.registry import TEACHER_REGISTRY


class NotReplayableError(UserError):
    """The session cannot be replayed: its model version differs, or it has no stored beliefs."""


@dataclass(frozen=True)
class ReplayStep:
    """The logged and recomputed belief values of one event, by column name."""

    event: Event
    logged: dict[str, float]
    rebuilt: dict[str, float]

    @property
    def max_difference(self) -> tuple[float, str]:
        """The largest absolute difference, and the name of the value that has it."""
        return max(
            (abs(value - self.logged.get(name, float("inf"))), name)
            for name, value in self.rebuilt.items()
        )


def replay_session(store: Store, session: Session) -> Iterator[ReplayStep]:
    """Yield a comparison for each event of `session` that has a belief in `store`.

    Raise NotReplayableError if the model version differs or no beliefs are stored.
    """
    if session.model_version != MODEL_VERSION:
        raise NotReplayableError(
            f"it used model version {session.model_version}, and this Keenly has {MODEL_VERSION}"
        )
    if not (beliefs := events.load_beliefs(store, session.id)):
        raise NotReplayableError("it has no beliefs: no step was taken, or they were erased")
    # In a session with a plugin teacher, the built-in teacher computes the logged beliefs, so
    # replay uses `BUILTIN_TEACHER` and does not load the plugin.
    session = (
        session
        if session.teacher in TEACHER_REGISTRY
        else replace(session, teacher=BUILTIN_TEACHER)
    )
    prior = sessions.load_estimate(store, session, "start") or LearnerEstimate(None, {})
    state = SessionState(store, session, prior)
    for event, reading in events.load_events(store, session):
        if logged := beliefs.get(event.sequence):
            yield ReplayStep(
                event, _flatten_belief(logged, logged.p_correct), _rebuild_values(state, event)
            )
        state.apply_event(event, reading)


def _rebuild_values(state: SessionState, event: Event) -> dict[str, float]:
    summary, p_correct = state.teacher.summary(), None
    if event.word is not None and event.form:
        ask = Ask(event.word, event.pictures, bool(event.feedback), event.form)
        p_correct = state.teacher.predict_correct(ask)
    return _flatten_belief(summary, p_correct)


def _flatten_belief(belief: BeliefSnapshot | Summary, p_correct: float | None) -> dict[str, float]:
    values = {
        "p_correct": p_correct,
        "attention": belief.attention,
        "pass_chance": belief.pass_chance,
        "uncertainty": belief.uncertainty,
        **{f"knowledge_{word}": probability for word, probability in enumerate(belief.knowledge)},
    }
    return {name: value for name, value in values.items() if value is not None}
