"""Queries for learner profiles, settings and consents."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal

from desktop.storage.repositories.profile_fields import increment_field_versions
from desktop.storage.serialization import (
    StoredAs,
    deserialize_record,
    serialize_record,
)
from desktop.storage.store import Store, format_timestamp
from keenly_common.errors import UserError

# `Goal` duplicates `teacher.Form`, because importing `teacher` would slow startup.
Goal = Literal["recognise", "hear", "spell"]

MAX_NAME_LENGTH = 60
PICTURES = "🦊🐼🐸🦁🐙🦄🐢🦋🐳🦖🚀⚽🎸🌻🍉🌈"


@dataclass(frozen=True)
class Settings:
    """A learner's settings, stored as JSON. `minutes` is the time limit of a session."""

    goal: Annotated[Goal, StoredAs("goal")] = "recognise"
    cues: Annotated[bool, StoredAs("cues")] = True
    muted: Annotated[bool, StoredAs("muted")] = False
    minutes: Annotated[float, StoredAs("minutes")] = 15
    daily_reviews: Annotated[int, StoredAs("daily_reviews")] = 30
    theme: Annotated[str, StoredAs("theme")] = "system"
    text_scale: Annotated[float, StoredAs("text_scale")] = 1.0
    # `camera` is the id of the selected camera device.
    camera: Annotated[str, StoredAs("camera")] = ""
    # `wishes` holds the learner's serialized teaching preferences, which persist across sessions.
    wishes: Annotated[dict[str, Any], StoredAs("wishes")] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.minutes > 0 or self.daily_reviews < 0:
            raise UserError("A sitting needs some time, and daily reviews cannot be negative.")


@dataclass(frozen=True)
class Profile:
    """A learner's profile.

    `consent` is whether the learner allows camera use, or None if they have not been asked.
    `locked` is true if the profile has a password.
    """

    id: str
    name: str
    picture: str
    language: str = "en"
    settings: Settings = field(default_factory=Settings)
    consent: bool | None = None
    demo: bool = False
    class_name: str | None = None
    locked: bool = False


# `CAMERA_CONSENT` is an SQL expression for a learner's camera consent. It is false if any refusal
# is not superseded, so neither clock skew nor a merge can reinstate a withdrawn consent.
CAMERA_CONSENT = """(SELECT min(granted) FROM consents
    WHERE learner = learners.id AND subject = 'camera' AND NOT superseded)"""


def list_profiles(store: Store) -> list[Profile]:
    """Return the profiles sorted by name, excluding demos, participants and merged duplicates."""
    profiles = _select_profiles(store, "NOT demo AND study IS NULL AND joined_to IS NULL")
    return sorted(profiles, key=lambda profile: profile.name.casefold())


def load_profile(store: Store, learner_id: str) -> Profile:
    """Return the profile of `learner_id`. Raise `UserError` if it does not exist."""
    profiles = _select_profiles(store, "id = ?", learner_id)
    if not profiles:
        raise UserError("This profile has been deleted.")
    return profiles[0]


def _select_profiles(store: Store, condition: str, *parameters: str) -> list[Profile]:
    rows = store.fetch_rows(
        f"SELECT id, name, picture, language, settings, {CAMERA_CONSENT}, demo, class_name, "
        f"password NOT NULL FROM learners WHERE {condition}",
        parameters,
    )
    return [
        Profile(
            learner_id,
            name,
            picture,
            language,
            deserialize_record(Settings, json.loads(settings)),
            None if granted is None else bool(granted),
            bool(demo),
            class_name,
            bool(locked),
        )
        for learner_id, name, picture, language, settings, granted, demo, class_name, locked in rows
    ]


def create_profile(
    store: Store,
    name: str,
    picture: str,
    language: str,
    now: datetime,
    *,
    demo: bool = False,
    learner_id: str | None = None,
    pseudonym: str | None = None,
    class_name: str | None = None,
    study: str | None = None,
) -> Profile:
    """Insert and return a profile. `learner_id` and `pseudonym` default to random values.

    Raise `UserError` if `name` is empty or longer than `MAX_NAME_LENGTH`.
    """
    profile = Profile(
        learner_id or os.urandom(16).hex(), name, picture, language, class_name=class_name
    )
    # The pseudonym is independent of the id, which can be derived from a roster entry.
    pseudonym = pseudonym or f"L{os.urandom(6).hex()}"
    row = {"id": profile.id, "pseudonym": pseudonym, "demo": demo, "study": study}
    store.insert_row(
        "learners", {**row, **_serialize_profile(profile), "updated": format_timestamp(now)}
    )
    return load_profile(store, profile.id)


def save_profile(store: Store, profile: Profile, now: datetime) -> Profile:
    """Save `profile`, except its consent and password. Raise `UserError` for an invalid name."""
    return edit_profile(store, profile.id, _serialize_profile(profile), now)


def edit_profile(
    store: Store, learner_id: str, columns: Mapping[str, object], now: datetime
) -> Profile:
    """Update `columns` of `learner_id`, and increment the version of each changed field.

    The `updated` column is used to detect changes, so it increases on every edit, even if `now` is
    earlier than its current value.
    """
    with store.open_transaction():
        for row in store.fetch_dicts("SELECT * FROM learners WHERE id = ?", (learner_id,)):
            changes = {
                **columns,
                "field_versions": increment_field_versions(row, {**row, **columns}),
            }
            store.execute(
                f"""UPDATE learners SET {", ".join(f"{name} = :{name}" for name in changes)},
                updated = max(:now,
                    coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', updated, '+0.001 seconds'), ''))
                WHERE id = :id""",
                {**changes, "now": format_timestamp(now), "id": learner_id},
            )
    return load_profile(store, learner_id)


def _serialize_profile(profile: Profile) -> dict[str, object]:
    name = " ".join(profile.name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"A name needs between 1 and {MAX_NAME_LENGTH} characters.")
    return {
        "name": name,
        "picture": profile.picture,
        "language": profile.language,
        "settings": json.dumps(serialize_record(profile.settings), sort_keys=True),
        "class_name": profile.class_name,
    }


def record_consent(
    store: Store, learner_id: str, granted: bool, now: datetime, subject: str = "camera"
) -> Profile:
    """Record whether `learner_id` `granted` consent to `subject`, superseding earlier choices."""
    row = {
        "learner": learner_id,
        "subject": subject,
        "time": format_timestamp(now),
        "granted": granted,
    }
    with store.open_transaction():
        store.execute(
            "UPDATE consents SET superseded = 1 WHERE learner = :learner AND subject = :subject",
            row,
        )
        store.execute(
            "INSERT INTO consents (learner, subject, number, time, granted) "
            "SELECT :learner, :subject, coalesce(max(number), 0) + 1, :time, :granted "
            "FROM consents WHERE learner = :learner",
            row,
        )
    return load_profile(store, learner_id)
