"""The system packages that Linux must supply. Qt's Windows and macOS wheels are self-contained."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from installer.shell import SetupError, print_status, run_command


@dataclass(frozen=True)
class SystemPackage:
    """A system package, with its name in each distribution family."""

    debian: str
    rpm: str
    arch: str
    is_installed: Callable[[], object]


def _can_load_library(soname: str) -> bool:
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True


def define_library(soname: str, debian: str, arch: str) -> SystemPackage:
    """Return the package that provides the shared library `soname`."""
    return SystemPackage(debian, f"{soname}()(64bit)", arch, partial(_can_load_library, soname))


def _has_voices() -> bool:
    directories = ("lib*/speech-dispatcher*", "lib/*/speech-dispatcher*")
    return any(any(Path("/usr").glob(f"{directory}/**/sd_espeak-ng")) for directory in directories)


WINDOW = (
    define_library("libEGL.so.1", "libegl1", "libglvnd"),
    define_library("libGL.so.1", "libgl1", "libglvnd"),
    define_library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    define_library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    define_library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    define_library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    define_library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    define_library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    define_library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    define_library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    define_library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
)
SOUND = (
    define_library("libpulse.so.0", "libpulse0", "libpulse"),
    define_library("libva-drm.so.2", "libva-drm2", "libva"),
    define_library("libva-x11.so.2", "libva-x11-2", "libva"),
    define_library("libXrandr.so.2", "libxrandr2", "libxrandr"),
)
SPEECH = (
    SystemPackage("speech-dispatcher", "speech-dispatcher", "speech-dispatcher", _has_voices),
    SystemPackage(
        "speech-dispatcher-espeak-ng", "speech-dispatcher-espeak-ng", "espeak-ng", _has_voices
    ),
)
XVFB = SystemPackage("xvfb", "/usr/bin/Xvfb", "xorg-server-xvfb", partial(shutil.which, "Xvfb"))
# Debian ships the standard library's `ensurepip` module, which `venv` needs, in a separate package.
VENV_MODULE = SystemPackage(
    "python{}.{}-venv".format(*sys.version_info),
    "python3-pip",
    "python",
    partial(importlib.util.find_spec, "ensurepip"),
)


def require_packages(
    required: Sequence[SystemPackage], optional: Sequence[SystemPackage] = ()
) -> None:
    """Install missing packages when running as root on Debian; otherwise report the install
    command.

    Raise `SetupError` if a `required` package stays missing. A missing `optional` one is only
    reported.
    """
    if sys.platform != "linux":
        return
    missing = [package for package in (*required, *optional) if not package.is_installed()]
    if not missing:
        return
    message = f"Some system packages are missing. {get_install_hint(missing)}"
    try:
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            raise SetupError(message)
        _install_packages(missing, message)
    except SetupError:
        if any(package in required for package in missing):
            raise
        print_status(f"{message}\nGoing on without them.")


def get_install_hint(missing: Sequence[SystemPackage]) -> str:
    """Return the command that installs the `missing` packages on this system."""
    managers = {
        "apt-get": (
            "apt-get update && sudo apt-get install",
            [package.debian for package in missing],
        ),
        "dnf": ("dnf install", [package.rpm for package in missing]),
        "zypper": ("zypper install", [package.rpm for package in missing]),
        "pacman": ("pacman -S --needed", [package.arch for package in missing]),
    }
    for manager, (command, names) in managers.items():
        if shutil.which(manager):
            return f"To install them:\n\n    sudo {command} {shlex.join(dict.fromkeys(names))}\n"
    return f"Debian calls them: {' '.join(package.debian for package in missing)}"


def _install_packages(missing: Sequence[SystemPackage], error_message: str) -> None:
    names = [package.debian for package in missing]
    print_status(f"Installing system packages: {' '.join(names)}")
    apt = ("apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120")
    unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    run_command(*apt, "update", error_message=error_message)
    run_command(
        *apt,
        "install",
        "-y",
        "--no-install-recommends",
        *names,
        env=unattended,
        error_message=error_message,
    )
