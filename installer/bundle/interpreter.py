"""Bundles conda-forge's Python, which is relocatable because it uses relative library paths.

Files are copied from the downloaded packages. Installing them with conda would embed the build
machine's paths in them, and would not work for another operating system.
"""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from installer.bundle.licences import Component
from installer.bundle.targets import CACHE, MIN_MACOS_VERSION, WINDOWS, Target
from installer.bundle.trimming import remove_matching
from installer.checkout.environment import PYTHON_VERSION
from installer.shell import SetupError

# `_LIBRARIES` names the conda packages that Python's extension modules link to, excluding Tk,
# terminal libraries and build tools.
_LIBRARIES = {
    "bzip2",
    "libexpat",
    "libffi",
    "liblzma",
    "libmpdec",
    "libsqlite",
    "libuuid",
    "libzlib",
    "openssl",
    "zstd",
}
_MICROSOFT_RUNTIMES = {"ucrt", "vc14_runtime", "vcomp14"}
_UNUSED_MODULES = ("config-*", "ensurepip", "idlelib", "test", "tkinter", "turtle*")
_UNUSED_EXTENSIONS = ("_curses*", "_test*", "_tkinter.*", "readline.*", "xx*")


class Package(NamedTuple):
    version: str
    licence: str
    directory: Path


@cache
def download_packages(target: Target) -> dict[str, Package]:
    """Download Python and its dependencies for `target` into the cache, and return them by name."""
    root = CACHE / "conda"
    command = ["micromamba", "create", "--download-only", "--yes", "--quiet", "--json"]
    command += ["--root-prefix", str(root), "--name", "unused", "--platform", target.conda]
    command += [
        "--override-channels",
        "--channel",
        "conda-forge",
        f"python={PYTHON_VERSION}",
        "pip",
    ]
    variables = {"CONDA_OVERRIDE_OSX": MIN_MACOS_VERSION, "CONDA_PKGS_DIRS": str(root / "pkgs")}
    result = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE)
    if result.returncode:
        raise SetupError(f"micromamba could not get Python {PYTHON_VERSION} for {target.conda}.")
    unpacked = {}
    for record in root.glob("pkgs/**/info/repodata_record.json"):
        unpacked[json.loads(record.read_bytes())["sha256"]] = record.parents[1]
    return {
        package["name"]: Package(
            package["version"], package["license"], unpacked[package["sha256"]]
        )
        for package in json.loads(result.stdout)["actions"]["LINK"]
    }


def install_python(target: Target, runtime: Path) -> list[Component]:
    """Copy Python for `target` into `runtime`, and return its components for the licence index."""
    packages = download_packages(target)
    names = ["python", *sorted((_LIBRARIES | _MICROSOFT_RUNTIMES) & packages.keys())]
    _copy_python(packages["python"].directory, target, runtime)
    components = []
    for name in names:
        version, licence, directory = packages[name]
        _copy_libraries(directory, target, runtime)
        texts = [path for path in directory.glob("info/licenses/*") if path.is_file()]
        components.append(Component(name, version, licence, "conda-forge", texts))
    isolate_python(target, runtime)
    return components


def isolate_python(target: Target, runtime: Path) -> None:
    """Write a ._pth file, so that the bundled Python ignores PYTHONPATH and user site-packages."""
    file = runtime / target.path_file
    directories = (target.library, target.extensions, target.packages)
    lines = [os.path.relpath(runtime / directory, file.parent) for directory in directories]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _copy_python(package: Path, target: Target, runtime: Path) -> None:
    for directory in (target.library, target.extensions):
        shutil.copytree(package / directory, runtime / directory, dirs_exist_ok=True)
    (runtime / target.python).parent.mkdir(exist_ok=True)
    for program in (target.python, "pythonw.exe") if target is WINDOWS else (target.python,):
        shutil.copy(package / program, runtime / program)
    remove_matching(runtime / target.library, "**/__pycache__", *_UNUSED_MODULES)
    # Also remove the `_wmi` extension: its queries crash Wine, and the `platform` module works
    # without it.
    remove_matching(runtime / target.extensions, "_wmi.*", *_UNUSED_EXTENSIONS)


def _copy_libraries(package: Path, target: Target, runtime: Path) -> None:
    if target is WINDOWS:
        # Copy the DLLs into the directory of python.exe, which Windows searches. Unlike a conda
        # environment, the bundle does not add Library\bin to PATH.
        for library in (*package.glob("*.dll"), *package.glob("Library/bin/*.dll")):
            shutil.copy(library, runtime)
        return
    for library in (*package.glob("lib/*.so*"), *package.glob("lib/*.dylib")):
        if not library.name.startswith("libpython"):
            shutil.copy(library, runtime / "lib", follow_symlinks=False)
