"""Text search over profiles."""

from collections.abc import Iterable

from desktop.session import Profile
from keenly_common.text import normalize_text


def search_profiles(profiles: Iterable[Profile], query: str) -> list[Profile]:
    """Return the `profiles` whose name or class contains each word of `query`.

    Case and diacritics are ignored.
    """
    if not (words := normalize_text(query, strip_diacritics=True).split()):
        return list(profiles)
    matches = []
    for profile in profiles:
        text = normalize_text(f"{profile.name} {profile.class_name or ''}", strip_diacritics=True)
        if all(word in text for word in words):
            matches.append(profile)
    return matches
