"""Bundles the system libraries that Qt needs to open a window, for machines that lack them.

Each library has its own directory, so that the launcher can add only the missing ones to
LD_LIBRARY_PATH.
"""

import platform
import re
import shutil
import subprocess
from pathlib import Path

from installer.bundle.licences import Component
from installer.shell import SetupError

_WINDOW = ("QtWidgets.abi3.so", "Qt/plugins/platforms/libqxcb.so")
_ON_EVERY_SYSTEM = {"libc6", "libgcc-s1", "libstdc++6"}


def add_fallback_libraries(pyside: Path, directory: Path) -> list[Component]:
    """Copy the system libraries that `pyside` links to into `directory`, and return their
    components.
    """
    ldd_output = _capture_output("ldd", *(str(pyside / name) for name in _WINDOW))
    if missing := re.findall(r"(\S+) => not found", ldd_output):
        raise SetupError(f"This machine lacks {', '.join(sorted(set(missing)))}.")
    libraries = {Path(path) for path in re.findall(r"=> (/.*) \(0x", ldd_output)}
    owners = set()
    for library in libraries:
        if not library.is_relative_to(pyside.parent) and (owner := _find_owning_package(library)):
            owners.add(owner)
            (directory / library.name).mkdir(parents=True)
            shutil.copy(library, directory / library.name)
    # Copy libxkbcommon into the directory of libxkbcommon-x11, because the two libraries share
    # private structures and must have the same version.
    shutil.copy(
        directory / "libxkbcommon.so.0/libxkbcommon.so.0", directory / "libxkbcommon-x11.so.0"
    )
    return [_describe_package(package) for package in owners]


def _find_owning_package(library: Path) -> str | None:
    package = _capture_output("dpkg-query", "-S", f"*/x86_64-linux-gnu/{library.name}").partition(
        ":"
    )[0]
    return None if package in _ON_EVERY_SYSTEM else package


def _describe_package(package: str) -> Component:
    version = _capture_output("dpkg-query", "-W", "-f", "${Version}", f"{package}:amd64")
    origin = platform.freedesktop_os_release()["PRETTY_NAME"]
    notice = Path("/usr/share/doc", package, "copyright")
    return Component(package, version, "See its notices", origin, [notice])


def _capture_output(*command: str) -> str:
    return subprocess.check_output(command, text=True)
