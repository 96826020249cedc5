"""User-created courses: storage in the data directory, editable drafts, and export."""

from resources.library.library import Library
from resources.library.stored import StoredCourse

__all__ = ["Library", "StoredCourse"]
