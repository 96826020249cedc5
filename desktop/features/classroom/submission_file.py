"""Writes a submission file: a bundle with only the data that `desktop.storage.tables` marks as
`COURSEWORK`.

Events are renumbered and made contiguous in time, so the file does not reveal the cues, pauses and
annotations that were between them.
"""

from collections.abc import Collection
from pathlib import Path

from desktop.features.classroom import repository
from desktop.storage.store import Store
from desktop.sync.bundle import create_bundle
from desktop.sync.profile_merging import get_merged_profile_groups


def save_submission(
    store: Store,
    path: Path,
    learner_id: str,
    course_ids: Collection[str],
    previous: Store | None = None,
) -> None:
    """Save the coursework of `learner_id` in `course_ids` from `store` to `path`.

    All sessions of the earlier submission `previous` are kept, so that results are not lost when an
    assignment ends or `store` no longer has them.
    """
    learner_ids = list(get_merged_profile_groups(store).get(learner_id, [learner_id]))
    with repository.attach_previous(store, previous), create_bundle(store, path):
        repository.copy_coursework(store, "main", learner_ids, course_ids)
        if previous:
            repository.copy_coursework(store, "previous", learner_ids, None)
