"""Automatic sync of the current learner's bundle to their USB drive, until they sign out."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from desktop.common.progress import Progress
from desktop.features.transfer.service import TransferService
from desktop.session import Profile
from desktop.ui.context import AppContext
from desktop.ui.file_dialogs import choose_directory, choose_file, find_usb_drive
from desktop.ui.routes import SignInRoute
from desktop.ui.tasks import (
    CancelledError,
    ProgressToken,
    run_in_background,
)
from desktop.ui.widgets import isolate_bidi
from keenly_common.errors import UserError

# Without a change of the change token, the bundle is saved every `_SYNC_INTERVAL_SECONDS`. Writes
# are infrequent, so that unplugging the drive rarely interrupts one.
_SYNC_INTERVAL_SECONDS = 60


class UsbSync(QObject):
    """Saves the current learner's bundle to their USB drive periodically, on sign-out, and when
    their profile, session outcomes, consents or erasure markers change.
    """

    def __init__(self, context: AppContext, transfer: TransferService) -> None:
        super().__init__(context.navigator.window())
        self._context, self._transfer = context, transfer
        self._sync_target: tuple[str, Path] | None = None
        self._save_future: Future[None] | None = None
        # A user-initiated save cancels the background save through `_background_progress`, then
        # acquires `_save_lock`.
        self._background_progress, self._save_lock = ProgressToken(), threading.Lock()
        self._change_token: object = None
        self._file_signature: tuple[int, int] | None = None
        self._saved_at, self._is_failing = 0.0, False
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._poll_changes)
        context.learner.signed_out.connect(self._finish_sync)

    @property
    def is_active(self) -> bool:
        return self._sync_target is not None

    def choose_directory(self) -> None:
        """Ask for a directory, save the current learner's bundle in it and start syncing."""
        from desktop.features.transfer.usb_drive import get_bundle_path

        context, current_profile = self._context, self._context.learner.profile
        if not (
            directory := choose_directory(
                context.navigator.window(), self.tr("Choose your USB stick"), find_usb_drive()
            )
        ):
            return
        path = get_bundle_path(directory, current_profile)
        self._background_progress.cancelled.set()
        self._change_token = None

        def save_bundle(progress: Progress) -> Profile:
            with self._save_lock:
                self._file_signature = self._transfer.export_usb_bundle(
                    current_profile.id, path, None, progress
                )
            return context.profiles.load_profile(current_profile.id)

        def handle_saved(profile: Profile) -> None:
            context.learner.set_profile(profile)
            self._start_sync(profile, path)
            context.navigator.current_page.on_enter()
            context.navigator.show_toast(
                self.tr("Your work is in {name}.").format(name=isolate_bidi(path.name))
            )

        self._run_drive_task(self.tr("Saving to your stick…"), save_bundle, handle_saved)

    def choose_file(self, on_sign_in: Callable[[Profile], object]) -> None:
        """Ask for a bundle, merge it, sign its learner in, call `on_sign_in` and start syncing."""
        from desktop.sync.bundle import BUNDLE_SUFFIX

        title = self.tr("Choose your file on the USB stick")
        if not (
            path := choose_file(
                self._context.navigator.window(), title, f"*{BUNDLE_SUFFIX}", find_usb_drive()
            )
        ):
            return

        def complete_sign_in(profile: Profile) -> None:
            on_sign_in(profile)
            self._start_sync(profile, path)

        self._run_drive_task(
            self.tr("Reading your stick…"),
            partial(self._transfer.import_usb_bundle, path),
            lambda profile: self._context.navigator.push_page(
                SignInRoute(profile, complete_sign_in)
            ),
        )

    def _run_drive_task(
        self,
        title: str,
        job: Callable[[Progress], Profile],
        on_success: Callable[[Profile], object],
    ) -> None:
        from desktop.features.transfer.usb_drive import ErasedLearnerError, NotSingleLearnerError

        def run_job(progress: Progress) -> Profile:
            try:
                return job(progress)
            except NotSingleLearnerError:
                message = self.tr("This file is not one student's own. Give it to your instructor.")
            except ErasedLearnerError:
                message = self.tr(
                    "This profile was deleted on this computer, so it cannot come back."
                )
            raise UserError(message)

        self._context.tasks.run_task(title, run_job, on_success)

    def _start_sync(self, profile: Profile, path: Path) -> None:
        self._sync_target, self._change_token, self._is_failing = (profile.id, path), None, False
        self._timer.start()

    def _poll_changes(self) -> None:
        if (
            not self._sync_target
            or self._save_lock.locked()
            or (self._save_future and not self._save_future.done())
        ):
            return
        if future := self._save_future:
            self._save_future = None
            with suppress(CancelledError):
                self._report_failure(future.result)
        try:
            change_token = self._transfer.get_change_token(self._sync_target[0])
        except OSError:  # The lesson page reports store errors and offers a retry.
            return
        if (
            change_token != self._change_token
            or time.monotonic() - self._saved_at > _SYNC_INTERVAL_SECONDS
        ):
            self._change_token, self._saved_at = change_token, time.monotonic()
            self._background_progress = ProgressToken()
            self._save_future = run_in_background(
                partial(self._save_bundle, *self._sync_target, self._background_progress)
            )

    def _save_bundle(self, learner_id: str, path: Path, progress: Progress) -> None:
        with self._save_lock:
            self._file_signature = self._transfer.export_usb_bundle(
                learner_id, path, self._file_signature, progress
            )

    def _report_failure(self, save: Callable[[], None]) -> None:
        """Call `save`, and notify the learner of the first failure since the last success."""
        try:
            save()
            self._is_failing = False
        except OSError, UserError:
            if not self._is_failing:
                self._context.navigator.show_toast(
                    self.tr("Your stick can't be reached. Your work is safe on this computer.")
                )
            self._is_failing = True

    def _finish_sync(self) -> None:
        if not (sync_target := self._sync_target):
            return
        self._timer.stop()
        self._background_progress.cancelled.set()
        pending_save, self._save_future = self._save_future, None
        self._sync_target, self._is_failing = None, False

        def save_bundle(progress: Progress) -> None:
            wait([pending_save] if pending_save else [])
            self._save_bundle(*sync_target, progress)

        title = self.tr("Saving to your stick…")
        try:
            self._report_failure(partial(self._context.tasks.run_blocking_task, title, save_bundle))
        except CancelledError:
            self._context.navigator.show_toast(
                self.tr("Your stick is not up to date. Your work is safe on this computer.")
            )
