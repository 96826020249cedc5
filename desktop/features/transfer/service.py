"""The operations behind the USB sync, merge and export pages.

The settings page loads this module, so merging and exporting are imported on first use.
"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from desktop.common.progress import Progress
from desktop.export import query, registry
from desktop.features.transfer import repository
from desktop.session import Services
from desktop.storage.erasure.retention import Retention
from desktop.storage.repositories.profiles import Profile
from desktop.storage.store import Store

if TYPE_CHECKING:
    from desktop.features.transfer.usb_drive import FileSignature
    from desktop.sync.changes import Erasures
    from desktop.sync.merge import MergeResult


class FilterChoices(NamedTuple):
    """The values that an export can be filtered by. A learner is a (pseudonym, name) pair."""

    study_names: list[str]
    class_names: list[str]
    learners: list[tuple[str, str]]
    days: list[str]


class TransferService:
    """Saves, merges and exports learner records.

    Each method with a `progress` parameter opens its own database connection, so that it can run on
    a worker thread.
    """

    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store

    def save_records(self, path: Path, progress: Progress) -> None:
        """Write all learners' records, without expired readings, to a bundle at `path`."""
        from desktop.sync.bundle import save_bundle

        with self._open_store() as store:
            save_bundle(store, path, retention=self._get_retention(), progress=progress)

    def preview_merge(self, directory: Path, progress: Progress) -> Erasures:
        """Return what merging the record files under `directory` would erase."""
        from desktop.sync.preview import preview_erasures

        with self._open_store() as store:
            return preview_erasures(store, [directory], progress)

    def merge_directory(self, directory: Path, progress: Progress) -> MergeResult:
        """Merge the record files under `directory` into the store."""
        from desktop.sync.merge import merge_files

        with self._open_store() as store:
            return merge_files(store, [directory], progress)

    def count_duplicate_names(self) -> int:
        """Return the number of names that more than one profile has."""
        from desktop.sync.profile_merging import find_duplicate_names

        return len(find_duplicate_names(self._store))

    def merge_duplicate(self, primary_id: str, duplicate_id: str) -> None:
        """Merge profile `duplicate_id` into `primary_id`. Raise `UserError` if that is invalid."""
        from desktop.sync.profile_merging import merge_profiles

        merge_profiles(self._store, primary_id, duplicate_id)

    def summarize_sessions(self, learner_id: str) -> tuple[int, str | None]:
        """Return the session count of `learner_id`, and the ISO date of the latest session."""
        return repository.summarize_sessions(self._store, learner_id)

    def import_usb_bundle(self, path: Path, progress: Progress) -> Profile:
        """Merge the single-learner bundle at `path`, and return that learner's profile."""
        from desktop.features.transfer.usb_drive import import_from_drive

        with self._open_store() as store:
            return import_from_drive(store, path, progress)

    def export_usb_bundle(
        self, learner_id: str, path: Path, signature: FileSignature, progress: Progress
    ) -> FileSignature:
        """Sync `learner_id` to the bundle at `path`, and return the file's new signature.

        `signature` is the file's (modification time, size) after the previous sync, or None.
        """
        from desktop.features.transfer.usb_drive import export_to_drive

        with self._open_store() as store:
            return export_to_drive(
                store, learner_id, path, signature, progress, self._get_retention()
            )

    def get_change_token(self, learner_id: str) -> object:
        """Return a token that changes when the bundle of `learner_id` needs an immediate sync."""
        return repository.get_change_token(self._store, learner_id)

    def get_filter_choices(self) -> FilterChoices:
        """Return the values in the store that an export can be filtered by."""
        store = self._store
        return FilterChoices(
            query.list_studies(store),
            query.list_classes(store),
            query.list_learners(store),
            query.list_session_dates(store),
        )

    def count_selected_sessions(self, selection: query.ExportFilter) -> int:
        """Return the number of sessions that `selection` includes."""
        return query.ExportQuery(self._store, selection).count_sessions()

    def export_records(
        self, directory: Path, format_id: str, selection: query.ExportFilter, progress: Progress
    ) -> None:
        """Export the records in `selection` to `directory`, with the exporter `format_id`."""
        with self._open_store() as store:
            registry.export_records(store, directory, format_id, selection, progress)

    def write_report(self, path: Path, selection: query.ExportFilter, progress: Progress) -> None:
        """Write the HTML report of the records in `selection` to `path`."""
        from desktop.analysis.report.page import write_report

        with self._open_store() as store:
            write_report(store, path, selection, progress)

    def _open_store(self) -> Store:
        return Store.open_existing(self._store.path)

    def _get_retention(self) -> Retention:
        return Retention(
            self._services.machine_config.keep_readings_days, self._services.clock.now()
        )
