"""Builds the Windows installer with NSIS, on Linux or on Windows."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from installer.bundle import interpreter
from installer.bundle.assembly import assemble_bundle, measure_kibibytes
from installer.bundle.icons import write_icon
from installer.bundle.targets import DIST, VERSION, WINDOWS, create_build_directory, require_tools
from installer.shell import print_status, run_command

SCRIPT = Path(__file__).with_name("keenly.nsi")
SETUP = DIST / f"keenly-{VERSION}-windows-x64-setup.exe"


def build_installers() -> list[Path]:
    """Build the Windows installer, and return its path."""
    require_tools("micromamba", "makensis")
    bundle = create_build_directory("windows")
    assemble_bundle(WINDOWS, bundle)
    write_icon(bundle / "runtime" / "keenly.ico")
    (bundle / "keenly.exe").write_bytes(_build_launcher())
    print_status("Packing...")
    compile_installer(bundle, SETUP)
    return [SETUP]


def compile_installer(bundle: Path, setup: Path) -> None:
    """Compile the NSIS script, packing `bundle` into the executable `setup`."""
    values = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "OUTPUT": setup,
        "KIBIBYTES": measure_kibibytes(bundle),
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    run_command("makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, SCRIPT)


def _build_launcher() -> bytes:
    """Return keenly.exe as pip builds it: a launcher, a shebang line and a zipped script."""
    pip = interpreter.download_packages(WINDOWS)["pip"].directory
    [launcher] = pip.rglob("distlib/t64.exe")
    script = BytesIO()
    with ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "from desktop.cli import main\n\nmain()\n")
    return launcher.read_bytes() + b"#!<launcher_dir>\\runtime\\python.exe\r\n" + script.getvalue()
