"""Creates `Services` and registers the callbacks of the feature packages. This module does not
import Qt, and imports each feature package lazily.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from desktop.common.clock import Clock
from desktop.exercises.registry import load_exercise_logic
from desktop.session import Profile, Services
from desktop.storage.store import Store

if TYPE_CHECKING:
    from teacher import Policy, StudentModel


def create_services(store: Store, clock: Clock | None = None) -> Services:
    """Create the services of `store`, with the features' callbacks registered."""
    return register_callbacks(Services.from_store(store, clock))


def open_services(
    directory: Path | None = None,
    *,
    model: StudentModel | None = None,
    policy: Policy | None = None,
    clock: Clock | None = None,
) -> Services:
    """Call `Services.open` with `directory`, `model`, `policy` and `clock`, and return the result
    with the feature packages' callbacks registered.
    """
    return register_callbacks(Services.open(directory, model=model, policy=policy, clock=clock))


def register_callbacks(services: Services) -> Services:
    """Register the exercise loader and the erasure callbacks on `services`, and return it."""

    def on_profile_deleted(_profile: Profile) -> None:
        from desktop.features.classroom.service import ClassroomService

        ClassroomService(services).retract_results()

    def on_readings_erased(profile: Profile) -> None:
        from desktop.features.classroom.service import ClassroomService

        ClassroomService(services).clean_results(profile)

    services.profiles.on_profile_deleted.append(on_profile_deleted)
    services.profiles.on_readings_erased.append(on_readings_erased)
    services.sessions.load_exercise_logic = load_exercise_logic
    return services
