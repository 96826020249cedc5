"""The target systems, and the build directories."""

import shutil
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from installer.checkout.environment import PYTHON_VERSION
from installer.shell import ROOT, SetupError

# The OpenCV and pylsl wheels determine the minimum versions of macOS (15.0) and glibc (2.35).
MIN_MACOS_VERSION = "15.0"
MIN_GLIBC_VERSION = "2.35"

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION: str = PROJECT["version"]
DIST = ROOT / "dist"
CACHE = user_cache_path("keenly-installer", appauthor=False)


@dataclass(frozen=True)
class Target:
    """A system's conda and uv platform names, and the paths inside its runtime directory."""

    conda: str
    wheels: str
    python: str = f"bin/python{PYTHON_VERSION}"
    library: str = f"lib/python{PYTHON_VERSION}"
    extensions: str = f"lib/python{PYTHON_VERSION}/lib-dynload"
    path_file: str = f"bin/python{PYTHON_VERSION}._pth"

    @property
    def packages(self) -> str:
        return f"{self.library}/site-packages"


LINUX = Target("linux-64", f"x86_64-manylinux_{MIN_GLIBC_VERSION.replace('.', '_')}")
MACOS = Target("osx-arm64", "aarch64-apple-darwin")
WINDOWS = Target(
    "win-64",
    "x86_64-pc-windows-msvc",
    python="python.exe",
    library="Lib",
    extensions="DLLs",
    path_file=f"python{PYTHON_VERSION.replace('.', '')}._pth",
)


def get_host_target() -> Target:
    """Return the target that matches the running system."""
    return {"win32": WINDOWS, "darwin": MACOS}.get(sys.platform, LINUX)


def create_build_directory(name: str) -> Path:
    """Create and return the empty build directory `name`, deleting any previous contents."""
    directory = ROOT / "build" / "installer" / name
    if directory.exists():
        shutil.rmtree(directory)
    directory.mkdir(parents=True)
    return directory


def require_tools(*names: str) -> None:
    """Raise `SetupError` unless each executable in `names` is on the PATH."""
    if missing := [name for name in names if not shutil.which(name)]:
        raise SetupError(f"This needs {', '.join(missing)} on the PATH: see docs/contributing.md.")


def require_built(installer: Path, system: str) -> None:
    """Raise `SetupError` unless `installer` has been built."""
    if not installer.exists():
        raise SetupError(f"There is no {installer}. Run: python3 -m installer build {system}")
