"""The registry of export formats, shared by the command line and the GUI.

A format's module is imported only when it is used, so that `keenly --help` starts quickly.
"""

import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from desktop.common.progress import Progress, ignore_progress
from keenly_common.outputs import Content, Recognizer, check_replaceable, is_stream, write_output
from keenly_common.temporary import temporary_directory
from keenly_common.translation import QT_TRANSLATE_NOOP

if TYPE_CHECKING:
    from desktop.export.query import ExportFilter, ExportQuery
    from desktop.storage.store import Store


@dataclass(frozen=True)
class Exporter:
    """An export format. `id` is its `--format` value, and `label` is its name in the GUI.

    The module `desktop.export.formats.<module_name>` defines `write_files` and `get_recognizers`.
    If `owns_directory` is true, the output file names depend on the data, and the module also
    defines `find_owned_files`.
    """

    id: str
    label: str
    module_name: str
    owns_directory: bool = False

    def write_files(self, query: ExportQuery, directory: Path, progress: Progress) -> None:
        """Write the records of `query` into the empty `directory`."""
        self._import_module().write_files(query, directory, progress)

    def get_recognizers(self) -> dict[str, Recognizer]:
        """Map the relative path of each file that is always written to its recognizer."""
        return dict(self._import_module().get_recognizers())

    def find_owned_files(self, query: ExportQuery, directory: Path) -> list[Path]:
        """Return the files in `directory` that an export of `query` supersedes and whose names
        depend on the data. The list is empty unless `owns_directory` is true.
        """
        if not self.owns_directory:
            return []
        return list(self._import_module().find_owned_files(query, directory))

    def _import_module(self) -> ModuleType:
        return import_module(f"desktop.export.formats.{self.module_name}")


EXPORTERS = {
    exporter.id: exporter
    for exporter in (
        Exporter(
            "csv", QT_TRANSLATE_NOOP("Exporter", "CSV files with a codebook (Psych-DS)"), "psych_ds"
        ),
        Exporter("xlsx", QT_TRANSLATE_NOOP("Exporter", "Spreadsheet (Excel)"), "spreadsheet"),
        Exporter("trials", QT_TRANSLATE_NOOP("Exporter", "Trials, for fitting models"), "trials"),
        Exporter("datashop", "DataShop", "datashop"),
        Exporter("bids", "BIDS", "bids", owns_directory=True),
        Exporter("xapi", "xAPI", "xapi"),
    )
}
DEFAULT_FORMAT_ID = "csv"


def export_records(
    store: Store,
    output_directory: Path,
    format_id: str,
    export_filter: ExportFilter,
    progress: Progress = ignore_progress,
) -> int:
    """Write the records that match `export_filter` to `output_directory` in the format `format_id`.

    Returns the session count. An earlier export is replaced only after the new one is complete.
    Raises `ProtectedFileError` if a file would be replaced that must be kept.
    """
    from desktop.export.query import ExportQuery

    exporter, query = EXPORTERS[format_id], ExportQuery(store, export_filter)
    session_count = query.count_sessions()
    recognizers = exporter.get_recognizers()
    targets = {output_directory / name: recognize for name, recognize in recognizers.items()}
    for path, recognize in targets.items():
        check_replaceable(path, recognize, is_empty=not session_count)
    owned_files = exporter.find_owned_files(query, output_directory)

    with temporary_directory(output_directory) as staging_directory:
        exporter.write_files(query, staging_directory, progress)
        # The exported files can have no data rows even if `session_count` is positive, because a
        # session may have no answers.
        if all(
            recognize(staging_directory / name) is Content.EMPTY
            for name, recognize in recognizers.items()
        ):
            for path, recognize in targets.items():
                check_replaceable(path, recognize, is_empty=True)
        names = {
            path.relative_to(staging_directory)
            for path in staging_directory.rglob("*")
            if path.is_file()
        }
        for name in names:
            _move_file(staging_directory / name, output_directory / name)
    # Delete the files of learners who were in the earlier export and are not in this one.
    for name in {path.relative_to(output_directory) for path in owned_files} - names:
        (output_directory / name).unlink()
        with suppress(OSError):
            for parent in name.parents[:-1]:
                (output_directory / parent).rmdir()
    return session_count


def _move_file(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    is_on_other_device = target.parent.stat().st_dev != path.parent.stat().st_dev
    try:
        if target.is_symlink() or is_stream(target) or is_on_other_device:
            with write_output(target) as temporary_path:
                shutil.copyfile(path, temporary_path)
        else:
            path.replace(target)
    except PermissionError as error:
        # Only Windows prevents the replacement of an open file.
        hint = " Is it open in another program?" if sys.platform == "win32" else ""
        raise OSError(f"{target} could not be replaced: {error.strerror}.{hint}") from error
