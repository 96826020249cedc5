"""Checks the instructor's PIN and picture passwords, with a lockout after repeated failures.

The login page imports this module, so the hashing modules, which load slowly, are imported on use.
"""

import time
from collections import Counter
from collections.abc import Callable
from typing import Literal

from desktop.session import Profile, Services

MAX_FAILED_ATTEMPTS = 5
LOCKOUT_SECONDS = 30

type LoginResult = Literal["accepted", "rejected", "locked_out"]


class LoginService:
    """Verifies PINs and passwords, and counts failed attempts. All pages share one instance, so
    that reopening a page does not reset a lockout.
    """

    def __init__(self, services: Services) -> None:
        self._services = services
        self._failure_counts: Counter[str] = Counter()
        self._lockout_deadlines: dict[str, float] = {}

    def check_pin(self, pin: str) -> LoginResult:
        """Check `pin` against the hash in lab.toml."""
        from desktop.common.hashing import verify_secret

        pin_hash = self._services.machine_config.instructor_pin or ""
        return self._check_attempt("pin", lambda: verify_secret(pin, pin_hash))

    def check_password(self, profile: Profile, pictures: list[str]) -> LoginResult:
        """Check `pictures` against the picture password of `profile`."""
        from desktop.storage.repositories import passwords

        store = self._services.store
        return self._check_attempt(
            profile.id, lambda: passwords.verify_password(store, profile.id, pictures)
        )

    def set_password(self, profile: Profile, pictures: list[str] | None) -> Profile:
        """Set the password of `profile` to `pictures` (None removes it), and return the profile."""
        from desktop.storage.repositories import passwords

        services = self._services
        return passwords.set_password(services.store, profile.id, pictures, services.clock.now())

    def _check_attempt(self, key: str, is_correct: Callable[[], bool]) -> LoginResult:
        if time.monotonic() >= self._lockout_deadlines.get(key, 0.0):
            if is_correct():
                del self._failure_counts[key]
                return "accepted"
            self._failure_counts[key] += 1
            if self._failure_counts[key] % MAX_FAILED_ATTEMPTS:
                return "rejected"
            self._lockout_deadlines[key] = time.monotonic() + LOCKOUT_SECONDS
        return "locked_out"
