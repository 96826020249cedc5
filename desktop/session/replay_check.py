"""Selection of sessions to replay, and comparison of their rebuilt and logged beliefs."""

from collections.abc import Callable
from typing import Literal

from desktop.common.error_log import log_error
from desktop.session.replay import NotReplayableError, ReplayStep, replay_session
from desktop.storage.erasure.expiry import has_expired_readings
from desktop.storage.erasure.retention import Retention
from desktop.storage.repositories.session_history import list_sessions_by_start
from desktop.storage.repositories.sessions import Session
from desktop.storage.store import Store
from keenly_common.errors import UserError


def select_sessions(store: Store, id_prefixes: list[str], study: str | None) -> list[Session]:
    """Return the sessions of `study` whose ids start with one of `id_prefixes`, oldest first.

    An empty filter selects all. Raises `UserError` if `study` or a prefix matches no session.
    """
    sessions = [
        session
        for session in list_sessions_by_start(store)
        if study is None or (session.study or "").casefold() == study.casefold()
    ]
    if not sessions:
        raise UserError(f"There are no {'such ' if study else ''}sessions in {store.path.parent}.")
    for prefix in id_prefixes:
        if not any(session.id.startswith(prefix.lower()) for session in sessions):
            raise UserError(f"No session's id begins with {prefix}.")
    prefixes = tuple(map(str.lower, id_prefixes or [""]))
    return [session for session in sessions if session.id.startswith(prefixes)]


def compare_beliefs(
    store: Store,
    session: Session,
    tolerance: float,
    retention: Retention,
    on_step: Callable[[ReplayStep], None] | None = None,
) -> tuple[Literal["matches", "differs", "skipped"], str]:
    """Replay `session` until a belief differs by over `tolerance`. Return a status and details.

    A session whose readings have expired under `retention` is skipped.
    """
    if has_expired_readings(store, session.id, retention):
        return "skipped", "its readings are past keep_readings_days"
    step_count, max_difference = 0, 0.0
    try:
        for step in replay_session(store, session):
            if on_step:
                on_step(step)
            difference, name = step.max_difference
            if not difference <= tolerance:
                return "differs", (
                    f"at event {step.event.sequence}, {name} was logged as "
                    f"{step.logged.get(name)} and is rebuilt as {step.rebuilt[name]:.6f}"
                )
            step_count, max_difference = step_count + 1, max(max_difference, difference)
    except NotReplayableError as error:
        return "skipped", str(error)
    except (ValueError, LookupError) as error:
        # Replay raises these errors only for an edited event log or a bug, so write `error` to the
        # error log.
        log_error(error, store.path.parent)
        return "differs", f"the log cannot be followed: {error}"
    return "matches", f"{step_count:,} screens, largest difference {max_difference:.1e}"
