"""Builds the licences directory: an index of every component, and each component's notices."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.shell import ROOT

_NOTICE = re.compile(r"licen[cs]e|copying|notice|^ofl", re.IGNORECASE)
_PREFACE = """\
Keenly is under the MIT licence (LICENSE). CREDITS.md names those whose pictures, data and ideas it
uses. It comes with the software listed below, unchanged but for unused files being left out. Each
one's notices are in the folder of its name, and the licences that they refer to are in `common`.

Qt, PySide6 and Shiboken6 are used under the LGPL, version 3. They and the other libraries under
the LGPL are separate files in `runtime`, which you may replace with builds of your own. Qt's source
is at https://download.qt.io, and the notices of the libraries inside it, FFmpeg and ICU among them,
are at https://doc.qt.io/qt-6/licenses-used-in-qt.html. The source of every other part is published,
under the version given, at the origin named.
"""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str
    origin: str
    texts: Sequence[Path]


def list_wheel_components(packages: Path) -> Iterator[Component]:
    """Yield a component for each third-party distribution installed in `packages`."""
    for wheel in distributions(path=[str(packages)]):
        if wheel.name == "keenly":
            continue
        # Search all of `wheel.files`, because some wheels store their licence notices outside the
        # .dist-info directory.
        texts = [
            packages / file
            for file in wheel.files or ()
            if (_NOTICE.search(file.name) or "licenses" in file.parts)
            and file.suffix != ".py"
            and (packages / file).is_file()
        ]
        yield Component(
            wheel.name, wheel.version, _get_licence_name(wheel), _get_origin(wheel), texts
        )


def create_index(directory: Path) -> None:
    """Create the licence index and the common licence texts in `directory`."""
    shutil.copytree(Path(__file__).with_name("licence_texts"), directory / "common")
    for name in ("LICENSE", "CREDITS.md"):
        shutil.copy(ROOT / name, directory)
    (directory / "README.txt").write_text(_PREFACE, encoding="utf-8")


def add_components(directory: Path, components: Sequence[Component]) -> None:
    """Append `components` to the index in `directory`, and copy their notices."""
    with (directory / "README.txt").open("a", encoding="utf-8") as index:
        for component in sorted(components, key=lambda component: component.name.lower()):
            index.write(
                f"\n{component.name} {component.version}\n"
                f"    {component.licence}\n    {component.origin}\n"
            )
            for text in component.texts:
                _copy_notice(text, directory / component.name)


def _copy_notice(text: Path, directory: Path) -> None:
    """Copy `text` into `directory`, prefixing parent names until the file name is unique."""
    directory.mkdir(exist_ok=True)
    name = text.name
    for parent in text.parents:
        if not (directory / name).exists():
            break
        name = f"{parent.name}-{name}"
    shutil.copyfile(text, directory / name)


def _get_origin(wheel: Distribution) -> str:
    links = wheel.metadata.get_all("Project-URL", [])
    preferred = [
        link for link in links if link.lower().startswith(("source", "repo", "home", "code"))
    ]
    candidates = [
        *preferred,
        *wheel.metadata.get_all("Home-page", []),
        *links,
        "its Python package",
    ]
    return str(candidates[0]).rpartition(", ")[2]


def _get_licence_name(wheel: Distribution) -> str:
    fields = wheel.metadata
    classifiers = [
        classifier
        for classifier in fields.get_all("Classifier", [])
        if classifier.startswith("License")
    ]
    names = [
        *fields.get_all("License-Expression", []),
        *(
            licence
            for licence in fields.get_all("License", [])
            if len(licence) < 80 and licence != "UNKNOWN"
        ),
        *(classifier.rpartition(" :: ")[2] for classifier in classifiers),
    ]
    return str(names[0]) if names else "See its notices"
