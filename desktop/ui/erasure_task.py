"""Profile deletion and erasure tasks. They rewrite the store and its backups, which can be slow."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QTimer

from desktop.common.progress import Progress
from desktop.config.data_directory import STORE_NAME
from desktop.session import Profile
from desktop.storage.erasure import get_purge_marker_path, purge_progress_callback
from desktop.storage.maintenance.managed_store import MAX_SMALL_STORE_BYTES
from desktop.ui.context import AppContext, AppPage
from desktop.ui.navigation import Screen
from desktop.ui.tasks import CancelledError
from desktop.ui.widgets import STRETCH, Button, Column, Label, Panel, Row, isolate_bidi


class _BlankScreen(Screen):
    """An empty screen that covers the previous page during an erasure, so that the erased data is
    not displayed again before the caller navigates to another page.
    """

    def on_enter(self) -> None:
        QTimer.singleShot(0, self, self._close_if_visible)

    def _close_if_visible(self) -> None:
        if self.isVisible():
            self.navigator.pop_page()


def run_erasure(
    context: AppContext, job: Callable[[], object], on_done: Callable[[], object]
) -> None:
    """Run the erasure `job`, then call `on_done`. The job runs on a worker thread if the store is
    larger than `MAX_SMALL_STORE_BYTES`.

    Cancelling does not undo the erasure. It defers purging the erased records from the store file
    and its backups until the application closes.
    """
    store_path = context.directory / STORE_NAME
    if store_path.stat().st_size <= MAX_SMALL_STORE_BYTES:
        job()
        on_done()
        return

    def run_with_progress(progress: Progress) -> None:
        def should_continue(fraction: float) -> bool:
            try:
                progress(fraction)
            except CancelledError:
                return False
            return True

        purge_progress_callback.set(should_continue)
        job()

    def handle_completion(_: None) -> None:
        on_done()
        if get_purge_marker_path(store_path).exists():
            context.navigator.show_toast(
                QCoreApplication.translate(
                    "Erasing", "Erased. The backups will be cleared when Keenly closes."
                )
            )

    title = QCoreApplication.translate("Erasing", "Erasing, from the backups too…")
    context.navigator.push_page(_BlankScreen(context.navigator))
    context.tasks.run_task(title, run_with_progress, handle_completion)


def offer_to_delete(context: AppContext, profile: Profile, on_done: Callable[[], object]) -> None:
    """Ask whether to remove `profile` locally or erase it everywhere, then call `on_done`."""
    context.navigator.push_page(DeletionPage(context, profile, on_done))


class DeletionPage(AppPage):
    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, profile: Profile, on_done: Callable[[], object]
    ) -> None:
        super().__init__(context)
        self._profile, self._on_deleted = profile, on_done

    def build_content(self) -> None:
        self.set_title(
            self.tr("Delete {name}?").format(name=isolate_bidi(self._profile.name)),
            self.tr("Neither choice can be undone."),
        )
        remove_text = self.tr(
            "The profile and its work leave this computer and its backups. Copies on other "
            "computers and USB sticks stay. Work that was saved nowhere else is lost."
        )
        erase_text = self.tr(
            "The profile and its work are erased here, and from the class's shared folder. Every "
            "other computer erases them too, when it combines this computer's records."
        )
        for label, text, action in (
            (self.tr("Remove from this computer"), remove_text, self._remove_locally),
            (self.tr("Erase everywhere"), erase_text, self._erase_everywhere),
        ):
            button = Button(label, action, "danger", "trash")
            button.setAccessibleDescription(text)
            self.body.add(Panel(Column(Row(button, STRETCH), Label(text), gap=8, margin=(22, 16))))
        self.body.add(STRETCH)
        self.default_focus = Button(self.tr("Keep the profile"), self.go_back, "primary")
        self.footer.add(self.default_focus)

    def _remove_locally(self) -> None:
        # Emit `signed_out` before the deletion, so that the profile's records are synced to the USB
        # drive while they still exist.
        self.context.learner.signed_out.emit()
        self._run_deletion(self.context.profiles.remove_profile)

    def _erase_everywhere(self) -> None:
        self._run_deletion(self.context.profiles.delete_profile)

    def _run_deletion(self, delete_profile: Callable[[Profile], None]) -> None:
        self.navigator.pop_page()
        run_erasure(self.context, partial(delete_profile, self._profile), self._on_deleted)
