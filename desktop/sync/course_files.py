"""Installation of a course file that arrives with a lab's settings or on a USB drive."""

from pathlib import Path

from desktop.common.progress import Progress, ignore_progress, scale_progress
from resources.library import Library


def install_course(library: Library, path: Path, progress: Progress = ignore_progress) -> None:
    """Import the course file at `path` and save it in `library`."""
    from resources.library.importing import prepare_import

    draft = prepare_import([path], progress=scale_progress(progress, 0, 0.7), library=library).draft
    library.save_course(draft, scale_progress(progress, 0.7, 1))
