"""The machine-wide configuration file. An invalid file is rejected, never partly applied."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from platformdirs import site_data_path

TEMPLATE_PATH = Path(__file__).with_name("lab.toml")


@dataclass(frozen=True)
class MachineConfig:
    """The settings of lab.toml. The defaults apply to an unmanaged computer."""

    file: Path | None = None
    data_directory: Path | None = None
    # `built_in_courses` holds the ids of the enabled built-in courses, or None to enable all.
    built_in_courses: frozenset[str] | None = None
    course_files: tuple[Path, ...] = ()
    class_list: Path | None = None
    assignments: Path | None = None
    study: Path | None = None
    full_screen: bool = False
    sound: bool = True
    camera: bool = True
    keep_readings_days: int | None = None
    instructor_pin: str | None = None

    @property
    def is_managed(self) -> bool:
        return self.file is not None

    def is_course_enabled(self, course_id: str) -> bool:
        """Return whether the built-in course `course_id` is available on this computer."""
        return self.built_in_courses is None or course_id in self.built_in_courses


def get_system_config_path() -> Path:
    """Return the platform's path for lab.toml, which may not exist."""
    if sys.platform == "win32":
        return site_data_path("Keenly", appauthor=False) / "lab.toml"
    if sys.platform == "darwin":
        return Path("/Library/Application Support/Keenly/lab.toml")
    return Path("/etc/keenly/lab.toml")


def find_config_path() -> Path | None:
    """Return the path of the system-wide lab.toml if it exists, otherwise the path in the
    environment variable `KEENLY_LAB`, or None if that is unset.
    """
    path = get_system_config_path()
    if path.is_symlink() or path.exists():
        return path
    override = os.environ.get("KEENLY_LAB")
    return Path(override).absolute() if override else None


def load_machine_config() -> MachineConfig:
    """Return this computer's configuration. Raises `UserError` or `OSError` for a bad file."""
    return read_machine_config(path) if (path := find_config_path()) else MachineConfig()


def read_machine_config(path: Path) -> MachineConfig:
    """Parse the lab.toml at `path`. Raises a `UserError` with the line number."""
    from desktop.config.lab_schema import LabSchema, expand_path, resolve_courses
    from desktop.config.schema import decode_table
    from desktop.config.toml_file import read_toml

    values = decode_table(table := read_toml(path), LabSchema)

    def resolve_path(key: str, text: str | None) -> Path | None:
        return path.parent / expand_path(table, key, text) if text else None

    text = values.data_directory
    directory = expand_path(table, "data_folder", text) if text else None
    if directory and not directory.is_absolute():
        message = f'data_folder must be a whole path, such as "~/Keenly", but it gives {directory}.'
        raise table.create_error("data_folder", message)
    ids, files = (None, ()) if values.courses is None else resolve_courses(table, values.courses)
    return MachineConfig(
        file=path,
        data_directory=directory,
        built_in_courses=ids,
        course_files=files,
        class_list=resolve_path("class_list", values.class_list),
        assignments=resolve_path("assignments", values.assignments),
        study=resolve_path("study", values.study),
        full_screen=values.full_screen,
        sound=values.sound,
        camera=values.camera,
        keep_readings_days=values.keep_readings_days,
        instructor_pin=values.instructor_pin,
    )
