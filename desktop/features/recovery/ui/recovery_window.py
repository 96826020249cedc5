"""Recovery when the store cannot be opened: retry, select another directory or restore a backup."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QDate, QEvent, QEventLoop, QLocale, Qt, Signal
from PySide6.QtGui import QCloseEvent

from desktop.config.data_directory import STORE_NAME
from desktop.storage.backups import Backup
from desktop.storage.errors import RESTORABLE_ERROR_CODES, StoreError, StoreErrorCode
from desktop.storage.maintenance.managed_store import ManagedStore
from desktop.storage.maintenance.restore import find_latest_valid_backup, restore_backup
from desktop.ui.components import create_mascot
from desktop.ui.error_messages import describe_error
from desktop.ui.file_dialogs import choose_directory
from desktop.ui.page import Page
from desktop.ui.stack_window import StackWindow
from desktop.ui.translations import Translator, get_system_language
from desktop.ui.widgets import STRETCH, Button, Label, Row, announce_text, centre_widget
from keenly_common.errors import UserError

StoreOpener = Callable[[Path | None], ManagedStore]


def run_recovery(error: Exception, open_store: StoreOpener) -> ManagedStore | None:
    """Show `error` until `open_store` succeeds. Return the store, or None if the user cancels."""
    window, loop = RecoveryWindow(error, open_store), QEventLoop()
    window.closed.connect(loop.quit)
    window.show()
    loop.exec()
    store = window.store
    # Delete the window now, to remove its translators before the main window installs its own.
    window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return store


class RecoveryWindow(StackWindow):
    closed = Signal()

    def __init__(self, error: Exception, open_store: StoreOpener) -> None:
        super().__init__()
        self.store: ManagedStore | None = None
        self._open_store = open_store
        self._directory: Path | None = None
        Translator(self).install_language(get_system_language())
        self.push_page(RecoveryPage(self, error))

    def retry_open(self, prepare: Callable[[], object] = lambda: None) -> None:
        """Call `prepare` and open the store. Close the window on success, or show the error."""
        try:
            prepare()
            self.store = self._open_store(self._directory)
        except (OSError, UserError) as error:
            self.replace_page(RecoveryPage(self, error))
            self.show_toast(self.tr("That didn't work"))
        else:
            self.close()

    def choose_directory(self) -> None:
        """Ask for another data directory, and open the store in it."""
        if selected := choose_directory(self, self.tr("Choose another folder")):
            # Use a "Keenly" subdirectory of `selected`, so that its permissions can be restricted,
            # unless `selected` is already a Keenly data directory.
            is_data_directory = selected.name == "Keenly" or (selected / STORE_NAME).exists()
            self._directory = selected if is_data_directory else selected / "Keenly"
            self.retry_open()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()


class RecoveryPage(Page):
    MAX_CONTENT_WIDTH = 800
    navigator: RecoveryWindow

    def __init__(self, navigator: RecoveryWindow, error: Exception) -> None:
        super().__init__(navigator)
        self._error = error

    def build_content(self) -> None:
        window, error = self.navigator, self._error
        buttons = [Button(self.tr("Try again"), window.retry_open, "primary", "repeat")]
        if not isinstance(error, StoreError):
            title = self.tr("This computer's settings need mending")
            advice = self.tr("Show this to whoever looks after the computer.")
        elif error.code in (StoreErrorCode.IN_USE, StoreErrorCode.BUSY):
            title = self.tr("Keenly is already open")
            advice = self.tr("Carry on there, or close it and try again.")
        elif error.code in RESTORABLE_ERROR_CODES:
            title = self.tr("The records cannot be opened")
            advice, buttons = self._offer_backup(error)
        else:
            title = self.tr("Keenly cannot save here")
            advice = self.tr("If you choose another folder, choose the same one next time.")
            buttons.append(Button(self.tr("Choose another folder"), window.choose_directory))
        close_button = Button(self.tr("Close"), window.close)
        # Focus Close, so that an accidental Enter does not restore a backup.
        offers_backup = isinstance(error, StoreError) and error.code in RESTORABLE_ERROR_CODES
        self.default_focus = close_button if offers_backup else buttons[0]
        self.setAccessibleName(title)
        self.body.add(
            STRETCH, centre_widget(create_mascot("oops", 130)), Label(title, "title", centred=True)
        )
        self.body.add(
            Label(describe_error(error), centred=True), Label(advice, "strong", centred=True)
        )
        self.body.add(Row(STRETCH, *buttons, close_button, STRETCH, gap=4, margin=(0, 8)), STRETCH)
        announce_text(self, f"{title}. {describe_error(error)} {advice}")

    def _offer_backup(self, error: StoreError) -> tuple[str, list[Button]]:
        try:
            backup = find_latest_valid_backup(error.path)
        except OSError as backup_error:
            return describe_error(backup_error), [
                Button(self.tr("Try again"), self.navigator.retry_open)
            ]
        quarantine_text = (
            "" if error.code is StoreErrorCode.GONE else self.tr("This file is kept, set aside.")
        )
        reset_button = Button(
            self.tr("Start with no records"), partial(self._confirm_reset, error.path)
        )
        if backup is None:
            return " ".join((self.tr("There is no good backup."), quarantine_text)), [reset_button]
        day = QLocale().toString(
            QDate.fromString(backup.day, Qt.DateFormat.ISODate), QLocale.FormatType.LongFormat
        )
        offer = self.tr("You can go on from the backup of {day}, without any later work.")
        restore_button = Button(
            self.tr("Use the backup"), partial(self._restore_backup, error.path, backup), "primary"
        )
        consent_text = self.tr("Each student will be asked about the camera again.")
        return f"{offer.format(day=day)} {consent_text} {quarantine_text}", [
            restore_button,
            reset_button,
        ]

    def _confirm_reset(self, path: Path) -> None:
        self.navigator.show_warning(
            self.tr("Start with no records?"),
            self.tr("Every student here will begin again from nothing."),
            [
                (self.tr("Start with no records"), partial(self._restore_backup, path, None)),
                (self.tr("Cancel"), None),
            ],
        )

    def _restore_backup(self, path: Path, backup: Backup | None) -> None:
        self.navigator.retry_open(partial(restore_backup, path, backup))
