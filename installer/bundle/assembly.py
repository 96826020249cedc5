"""Assembles the files that an installer contains. Any host can assemble for any target."""

import os
import shutil
from pathlib import Path

from installer.bundle import interpreter, licences
from installer.bundle.targets import (
    MIN_MACOS_VERSION,
    Target,
    create_build_directory,
    get_host_target,
)
from installer.bundle.trimming import trim_packages
from installer.checkout.environment import CONSTRAINTS, PYTHON_VERSION, install_uv
from installer.shell import ROOT, print_status, run_command

LAB_TEMPLATE = ROOT / "desktop" / "config" / "lab.toml"


def assemble_bundle(target: Target, bundle: Path) -> None:
    """Fill the directory `bundle` with the `runtime`, `licences` and `docs` directories for
    `target`, and with the configuration template `lab.example.toml`.
    """
    runtime = bundle / "runtime"
    packages = runtime / target.packages
    print_status(f"Getting Python {PYTHON_VERSION} and the packages for {target.conda}...")
    components = interpreter.install_python(target, runtime)
    _install_wheels(target, packages)
    trim_packages(packages)
    licences.create_index(bundle / "licences")
    licences.add_components(
        bundle / "licences", [*components, *licences.list_wheel_components(packages)]
    )
    print_status("Compiling, so that Keenly starts quickly from a read-only folder...")
    _compile_bytecode(runtime / target.library)
    shutil.copytree(ROOT / "docs", bundle / "docs")
    shutil.copy(LAB_TEMPLATE, bundle / "lab.example.toml")


def set_modes(directory: Path) -> None:
    """Make everything in `directory` world-readable and owner-writable, regardless of the umask."""
    for path in (directory, *directory.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)


def measure_kibibytes(directory: Path) -> int:
    """Return the total size of the files in `directory`, in KiB."""
    return sum(path.lstat().st_size for path in directory.rglob("*")) // 1024


def _install_wheels(target: Target, packages: Path) -> None:
    wheels = create_build_directory("wheel")
    run_command(install_uv(), "build", "--quiet", "--wheel", "--out-dir", wheels)
    [wheel] = wheels.glob("*.whl")
    run_command(
        *(install_uv(), "pip", "install", "--quiet", "--target", packages, "--link-mode", "copy"),
        *("--python-version", PYTHON_VERSION, "--python-platform", target.wheels),
        *("--constraint", CONSTRAINTS, f"keenly[markers] @ {wheel.as_uri()}"),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MIN_MACOS_VERSION},
    )


def _compile_bytecode(library: Path) -> None:
    """Compile the modules in `library` to unchecked hash-based bytecode.

    Timestamp-based bytecode would become invalid, because copying changes modification times.
    """
    compiler = create_build_directory("compiler")
    interpreter.install_python(get_host_target(), compiler)
    run_command(
        *(
            compiler / get_host_target().python,
            "-W",
            "ignore",
            "-m",
            "compileall",
            "-q",
            "-f",
            "-j",
            "0",
        ),
        *("--invalidation-mode", "unchecked-hash", "-s", library, library),
    )
