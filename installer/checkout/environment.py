"""Creates the checkout's `.venv`, and installs the versions pinned in constraints.txt with uv."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from installer.checkout import system
from installer.shell import ROOT, print_status, run_command

UV_REQUIREMENT = "uv==0.14.1"
PYTHON_VERSION = (ROOT / ".python-version").read_text(encoding="ascii").strip()
VENV = ROOT / ".venv"
CONSTRAINTS = "constraints.txt"

_DOWNLOAD_ERROR = (
    "The packages could not be installed, for the reason above. Set-up needs the internet once.\n"
    "docs/installing.md lists the systems that Keenly runs on, and its offline installers."
)
_MISSING_PYTHON_ERROR = (
    f"Keenly needs Python {PYTHON_VERSION}, because onnxruntime has no build for a later one.\n"
    "It was not found, and could not be downloaded. Install it and run this again."
)


def get_executable_path(environment: Path, name: str) -> Path:
    """Return the path of the executable `name` in the virtual `environment`."""
    return environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def install_uv() -> Path:
    """Install uv in its own virtual environment if it is missing, and return its path."""
    environment = ROOT / "build" / UV_REQUIREMENT.replace("==", "-")
    if not get_executable_path(environment, "uv").exists():
        system.require_packages([system.VENV_MODULE])
        print_status("Getting uv, which installs the packages...")
        run_command(sys.executable, "-m", "venv", "--clear", environment)
        pip = (
            get_executable_path(environment, "python"),
            "-m",
            "pip",
            "--disable-pip-version-check",
        )
        run_command(*pip, "install", "--quiet", UV_REQUIREMENT, error_message=_DOWNLOAD_ERROR)
    return get_executable_path(environment, "uv")


def prepare_environment(*, developing: bool) -> Path:
    """Create or update `.venv`, and return the path of its Python executable.

    If `developing` is true, also install the extras and the `dev` dependency group. Packages are
    reinstalled only when pyproject.toml, constraints.txt or the checkout's path changes.
    """
    python = get_executable_path(VENV, "python")
    # A development install includes the runtime packages, so either stamp file is sufficient when
    # `developing` is false.
    marker_paths = [VENV / "keenly-dev.stamp"] + ([] if developing else [VENV / "keenly.stamp"])
    fingerprint = _compute_fingerprint()
    if python.exists() and any(
        path.exists() and path.read_text() == fingerprint for path in marker_paths
    ):
        return python
    if python.exists() and (version := _get_version(python)) != PYTHON_VERSION:
        # Rename the old `.venv` instead of deleting it, because it may contain packages that the
        # user installed.
        old_environment = VENV.rename(VENV.with_name(f".venv-{version}"))
        print_status(
            f"{VENV} held Python {version}. It is now {old_environment}, which you may delete."
        )
    if not python.exists():
        # Pass `--clear`, because a `.venv` that has no Python executable may still contain packages
        # built for another Python version.
        run_command(
            install_uv(),
            "venv",
            "--quiet",
            "--clear",
            "--python",
            PYTHON_VERSION,
            VENV,
            error_message=_MISSING_PYTHON_ERROR,
        )
    print_status("Installing Keenly's packages. The first time, this downloads a few hundred MB...")
    extra_arguments = (
        ["-r", "pyproject.toml", "--all-extras", "--group", "dev"] if developing else []
    )
    install = (install_uv(), "pip", "install", "--python", python, "-c", CONSTRAINTS)
    run_command(*install, "-e", ".", *extra_arguments, error_message=_DOWNLOAD_ERROR)
    marker_paths[-1].write_text(fingerprint)
    return python


def _get_version(python: Path) -> str:
    script = "import sys; print(*sys.version_info[:2], sep='.')"
    return subprocess.run([python, "-c", script], stdout=subprocess.PIPE, text=True).stdout.strip()


def _compute_fingerprint() -> str:
    """Return a SHA-256 hash of pyproject.toml, constraints.txt and the checkout's path.

    The path is included because the editable install refers to it.
    """
    contents = [(ROOT / name).read_bytes() for name in ("pyproject.toml", CONSTRAINTS)]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *contents])).hexdigest()
