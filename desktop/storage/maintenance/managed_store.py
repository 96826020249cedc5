"""The application's store, with locking, integrity checks, backups and expiry of readings."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from desktop.config import MachineConfig
from desktop.config.data_directory import STORE_NAME, prepare_directory
from desktop.storage import erasure
from desktop.storage.backups import (
    create_backup,
    list_backups,
    list_quarantined_files,
    remove_temporary_copies,
)
from desktop.storage.checks import check_file
from desktop.storage.errors import StoreError, StoreErrorCode, translate_file_errors
from desktop.storage.maintenance.lock import AppLock
from desktop.storage.store import Store

# A store of at most `MAX_SMALL_STORE_BYTES` is integrity-checked at every launch and backed up on
# close. A larger store is checked during its daily backup, on a background thread.
MAX_SMALL_STORE_BYTES = 8_000_000
# The daily backup starts after `_BACKUP_DELAY_SECONDS`, so that it does not slow startup.
_BACKUP_DELAY_SECONDS = 5.0
# The background backup sleeps for `_BACKUP_PAUSE_SECONDS` between copy steps. That is several times
# the duration of a step, so a commit rarely waits for the backup.
_BACKUP_PAUSE_SECONDS = 0.002


def check_store_before_opening(path: Path) -> None:
    """Raise `StoreError` if the store at `path` is corrupt, or is missing but has backups."""
    size_bytes = path.stat().st_size if path.exists() else 0
    if not size_bytes:
        if list_backups(path):
            raise StoreError(StoreErrorCode.GONE, path)
    elif size_bytes <= MAX_SMALL_STORE_BYTES or _get_corruption_marker_path(path).exists():
        check_file(path, allow_empty=not list_backups(path))


def _get_corruption_marker_path(path: Path) -> Path:
    """Return the marker file that forces a full integrity check of `path` at the next launch."""
    return path.with_suffix(".suspect")


class ManagedStore(Store):
    """A `Store` that holds the application lock, runs backups and applies the retention period."""

    def __init__(
        self, directory: Path, lab: MachineConfig, get_now: Callable[[], datetime]
    ) -> None:
        path = directory / STORE_NAME
        self.lab, self._get_now = lab, get_now
        self._is_damaged = self._is_closed = False
        self._backup_thread: threading.Thread | None = None
        self._cancel_event = threading.Event()
        with ExitStack() as cleanup, translate_file_errors(path):
            prepare_directory(directory)
            self._app_lock = AppLock(directory)
            cleanup.callback(self._app_lock.release_lock)
            remove_temporary_copies(path)
            check_store_before_opening(path)
            _get_corruption_marker_path(path).unlink(missing_ok=True)
            super().__init__(path)
            cleanup.callback(super().close)
            self._apply_retention(should_purge=self._is_small())
            self._initial_revision = self._get_change_counters()
            cleanup.pop_all()
        self._start_backup()

    @contextmanager
    def pause_backups(self) -> Iterator[None]:
        """Cancel any running backup, and restart it when the `with` block exits."""
        was_running = self._stop_backup()
        try:
            yield
        finally:
            if was_running and not self._is_closed:
                self._start_backup()

    def close(self) -> None:
        """Apply retention, back up a small store if needed, close it and release the lock."""
        if self._is_closed:
            return
        self._is_closed = True
        self._stop_backup()
        # Ignore `OSError`: all answers are committed, and the next launch repeats these tasks.
        with ExitStack() as cleanup, suppress(OSError):
            cleanup.callback(lambda: self._app_lock.release_lock())
            cleanup.callback(super().close)
            if not self._is_damaged:
                self._apply_retention(should_purge=True)
                has_changed = self._get_change_counters() != self._initial_revision
                if self._is_small() and (has_changed or self._is_backup_due()):
                    self._create_backup(lambda: False)

    def _apply_retention(self, *, should_purge: bool) -> None:
        if (days := self.lab.keep_readings_days) is not None:
            erasure.expire_readings(self, days, self._get_now())
            for quarantined_path in list_quarantined_files(self.path):
                # Vacuum a large quarantined file only on close, so that it does not delay launch.
                with suppress(OSError):
                    if self._is_closed or quarantined_path.stat().st_size <= MAX_SMALL_STORE_BYTES:
                        erasure.expire_quarantined_readings(quarantined_path, days, self._get_now())
        if should_purge and erasure.get_purge_marker_path(self.path).exists():
            # A full disk or locked backup must not prevent launch. The purge remains pending.
            with suppress(OSError):
                erasure.purge_deleted_data(self)

    def _is_small(self) -> bool:
        return self.path.stat().st_size <= MAX_SMALL_STORE_BYTES

    def _get_change_counters(self) -> tuple[int, int]:
        """Return the change counters of this connection and of all other connections."""
        return self._connection.total_changes, self.fetch_value("PRAGMA data_version")

    def _is_backup_due(self) -> bool:
        latest_backups = list_backups(self.path)[:1]
        return not latest_backups or latest_backups[0].day != self._get_now().date().isoformat()

    def _start_backup(self) -> None:
        self._cancel_event.clear()
        self._backup_thread = threading.Thread(
            target=self._run_daily_backup, name="backup", daemon=True
        )
        self._backup_thread.start()

    def _stop_backup(self) -> bool:
        """Cancel and join the backup thread. Return whether it was running."""
        if not (self._backup_thread and self._backup_thread.is_alive()):
            return False
        self._cancel_event.set()
        self._backup_thread.join()
        return True

    def _run_daily_backup(self) -> None:
        # Ignore an `OSError` from the backup, because `keenly doctor` reports outdated backups.
        with suppress(OSError):
            if not self._cancel_event.wait(_BACKUP_DELAY_SECONDS) and self._is_backup_due():
                self._create_backup(self._cancel_event.is_set, _BACKUP_PAUSE_SECONDS)

    def _create_backup(self, is_cancelled: Callable[[], bool], pause_seconds: float = 0.0) -> None:
        # Skip an empty store, so that its backup does not rotate out an older one.
        if self.fetch_value("SELECT 1 FROM learners LIMIT 1"):
            today = self._get_now().date()
            try:
                create_backup(
                    self._connection,
                    self.path,
                    today,
                    is_cancelled=is_cancelled,
                    pause_seconds=pause_seconds,
                )
            except StoreError as error:
                self._record_error(error.code)
                raise

    def _record_error(self, code: StoreErrorCode) -> None:
        super()._record_error(code)
        if code is StoreErrorCode.DAMAGED:
            self._is_damaged = True
            with suppress(OSError):
                _get_corruption_marker_path(self.path).touch()

    def _ensure_connected(self) -> None:
        if self._is_damaged:
            raise StoreError(StoreErrorCode.DAMAGED, self.path)
        super()._ensure_connected()

    def _reopen_connection(self) -> None:
        # Acquire the application lock again: unmounting the drive released it, and another process
        # may now hold it.
        self._app_lock.release_lock()
        self._app_lock = AppLock(self.path.parent)
        super()._reopen_connection()
