"""The study operations that the UI pages call.

The login page imports this module at startup, so slow imports are deferred to first use.
"""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from desktop.session import Services
from keenly_common.files import write_atomically

if TYPE_CHECKING:
    from desktop.features.study.design import Study
    from desktop.features.study.participant import Participant


class StudyService:
    """The study files installed on this computer, and their participants."""

    def __init__(self, services: Services) -> None:
        self._services, self._directory = services, services.directory / "studies"

    def list_study_files(self) -> list[Path]:
        """Return the study file configured in lab.toml, then the files installed by `add_study`."""
        return [
            *filter(None, [self._services.machine_config.study]),
            *sorted(self._directory.glob("*.toml")),
        ]

    def load_study(self, path: Path) -> Study:
        """Read the study file at `path`. Raise UserError if it is invalid."""
        from desktop.features.study.design import read_study

        return read_study(path, self._services.courses.library)

    def add_study(self, path: Path) -> None:
        """Validate and install the file at `path`, replacing a study of the same name."""
        import hashlib

        name = hashlib.sha256(self.load_study(path).name.encode()).hexdigest()[:12]
        with write_atomically(self._directory / f"{name}.toml") as temporary_path:
            shutil.copyfile(path, temporary_path)

    def find_participant(self, study: Study, text: str, is_pilot: bool) -> Participant | None:
        """Return the participant of `study` whose number is in `text`, such as "P017" or "17".

        Return None if `text` is not a number from 1 to `MAX_PARTICIPANT_NUMBER`.
        """
        from desktop.features.study.participant import MAX_PARTICIPANT_NUMBER, Participant

        digits = text.strip().lstrip("Pp#")
        if not digits.isdecimal() or not 1 <= int(digits) <= MAX_PARTICIPANT_NUMBER:
            return None
        return Participant(self._services, study, int(digits), "pilot" if is_pilot else "learning")
