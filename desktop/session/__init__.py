"""Sessions, and the profile, course and session services. This package imports no Qt."""

from desktop.session.services import Services
from desktop.storage.repositories.profiles import Profile, Settings
from desktop.storage.store import StoreError

__all__ = ["Profile", "Services", "Settings", "StoreError"]
