"""File dialogs. Each returns None or an empty list if it is cancelled."""

import re
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDir, QStandardPaths, QStorageInfo
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.ui.stack_window import StackWindow
from keenly_common.outputs import ProtectedStoreError, is_store

TOML_FILTER = "TOML (*.toml *.txt)"
_USB_FILE_SYSTEMS = {b"vfat", b"exfat", b"fat", b"fat32", b"msdos"}


def find_usb_drive() -> Path | None:
    """Return the root of the last mounted FAT or exFAT volume, or None if there is none."""
    roots = [
        volume.rootPath()
        for volume in QStorageInfo.mountedVolumes()
        if bytes(volume.fileSystemType().data()).lower() in _USB_FILE_SYSTEMS
        and not volume.rootPath().startswith(("/boot", "/efi"))
    ]
    return Path(roots[-1]) if roots else None


def _get_default_directory() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return documents if Path(documents).is_dir() else QDir.homePath()


def choose_file(
    parent: QWidget, title: str, name_filter: str = "", start_directory: Path | None = None
) -> Path | None:
    """Ask for an existing file that matches `name_filter`, beginning in `start_directory`."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start_directory or ""), name_filter)
    return Path(name) if name else None


def choose_files(parent: QWidget, title: str, name_filter: str = "") -> list[Path]:
    """Ask for existing files that match `name_filter`."""
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", name_filter)[0]]


def choose_directory(
    parent: QWidget, title: str, start_directory: Path | None = None
) -> Path | None:
    """Ask for an existing directory, beginning in `start_directory` or the documents directory."""
    name = QFileDialog.getExistingDirectory(
        parent, title, str(start_directory or _get_default_directory())
    )
    return Path(name) if name else None


def choose_new_file(
    parent: QWidget, title: str, name: str, directory: Path | None = None
) -> Path | None:
    """Ask for an output path, starting in `directory` with the default file name `name`.

    The dialog asks before overwriting a file. If the selected path is a Keenly store, show an error
    and return None.
    """
    suggested = Path(re.sub(r'[\\/:*?"<>|]', " ", name).strip())
    dialog = QFileDialog(
        parent, title, str(directory or _get_default_directory()), f"*{suggested.suffix}"
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    names = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    if not names:
        return None
    if is_store(path := Path(names[0])):
        cast("StackWindow", parent.window()).show_error(ProtectedStoreError(path))
        return None
    return path


def get_dropped_files(event: QDropEvent) -> list[Path]:
    """Return the local files that `event` carries."""
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
