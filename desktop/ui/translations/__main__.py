"""Extracts the interface strings into .ts files, and compiles them to .qm files."""

import subprocess
import sysconfig
from pathlib import Path

from desktop.ui.translations import TRANSLATIONS_DIRECTORY


def _run_qt_tool(tool: str, *arguments: str | Path) -> None:
    program = Path(sysconfig.get_path("scripts")) / f"pyside6-{tool}"
    subprocess.run([program, "-silent", *arguments], check=True)


def update_catalogue(catalogue: Path) -> None:
    """Update the .ts file `catalogue` from the source, and compile it."""
    # English is the source language, so its catalogue holds only plural forms.
    plural_options = ["-pluralonly"] if catalogue.stem.endswith("_en") else []
    checkout = TRANSLATIONS_DIRECTORY.parents[2]
    sources = [
        *sorted(checkout.glob("desktop/**/*.py")),
        checkout / "resources/importers/errors.py",
    ]
    _run_qt_tool(
        "lupdate", *plural_options, "-no-obsolete", "-locations", "none", *sources, "-ts", catalogue
    )
    _run_qt_tool("lrelease", catalogue)


if __name__ == "__main__":
    for catalogue_path in TRANSLATIONS_DIRECTORY.glob("*.ts"):
        update_catalogue(catalogue_path)
