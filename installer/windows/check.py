"""Tests the Windows installer and the command line under Wine.

The graphical interface is not tested, because Wine 8 cannot load Qt.
"""

import csv
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from installer.bundle.smoke_checks import assert_check, create_test_video
from installer.bundle.targets import create_build_directory, require_built, require_tools
from installer.checkout.launch import start_private_display
from installer.shell import SetupError, print_status, run_command
from installer.windows.build import SETUP

KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Keenly"
USER_DIRECTORY = r"C:\Mes outils\Keenly é"
SHARED_DIRECTORY = r"C:\Program Files\Keenly"
IN_USE, DIRECTORY_NOT_EMPTY = 32, 145
# `_DLL_OVERRIDES` prefers the bundled C runtime DLLs, because numpy fails with Wine's own. It also
# disables the Wine components that would open dialogs or add menu entries to the host.
_DLL_OVERRIDES = (
    "ucrtbase,concrt140,msvcp140,msvcp140_1,vcruntime140,vcruntime140_1=n,b;"
    "mscoree,mshtml,winedbg.exe,winemenubuilder.exe="
)
_LINKER = "x86_64-w64-mingw32-ld"
# Python extensions written in Rust import bcryptprimitives.dll, which Wine 8 lacks.
# `_RANDOM_LIBRARY` is the module definition of a replacement DLL that exports `ProcessPrng`.
_RANDOM_LIBRARY = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
_OPEN_STORE = """
from desktop.config.data_directory import STORE_NAME, get_data_directory
from desktop.storage.store import Store
Store(get_data_directory() / STORE_NAME).close()
"""


@dataclass(frozen=True)
class Wine:
    prefix: Path
    display: str

    @property
    def variables(self) -> dict[str, str]:
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("KEENLY")
        }
        wine = {
            "WINEPREFIX": str(self.prefix),
            "WINEDLLOVERRIDES": _DLL_OVERRIDES,
            "WINEDEBUG": "-all",
        }
        return inherited | wine | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}

    def resolve_path(self, windows_path: str) -> Path:
        return self.prefix / "drive_c" / windows_path[3:].replace("\\", "/")

    def try_command(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["wine", *command],
            env=self.variables,
            cwd=self.prefix.parent,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def run_command(self, *command: str | Path) -> str:
        result = self.try_command(*command)
        if result.returncode:
            raise SetupError(
                f"FAILED  {command}: {result.returncode}\n{result.stdout}{result.stderr}"
            )
        return result.stdout

    def is_registered(self, hive: str) -> bool:
        return not self.try_command("reg", "query", rf"{hive}\{KEY}").returncode

    def run_installer(self, *switches: str) -> int:
        # Split `switches` at spaces, because NSIS does not accept a quoted /D path and Wine quotes
        # any argument that contains a space.
        return self.try_command(SETUP, "/S", *" ".join(switches).split()).returncode

    def run_uninstaller(self, directory: str) -> int:
        """Uninstall Keenly from `directory`, and return the uninstaller's exit code.

        The NSIS switch `_?=` makes the uninstaller run synchronously.
        """
        copy = shutil.copy(
            self.resolve_path(directory) / "Uninstall Keenly.exe", self.prefix.parent
        )
        return self.try_command(copy, "/S", *f"_?={directory}".split()).returncode


def check_installers(video: Path | None) -> None:
    """Test the installer, with `video` or a generated one for `keenly sense`."""
    require_tools("wine", "wineserver", "Xvfb", _LINKER)
    require_built(SETUP, "windows")
    directory = create_build_directory("windows-check")
    with start_private_display() as screen:
        wine = Wine(directory / "wine", screen["DISPLAY"])
        try:
            print_status("Making a new Windows under Wine...")
            wine.run_command("winecfg", "-v", "win10")
            _install_random_library(wine)
            _check_user_install(wine, video or create_test_video(directory))
            _check_machine_install(wine)
        finally:
            subprocess.call(["wineserver", "--kill"], env=wine.variables)
    shutil.rmtree(directory)


def _install_random_library(wine: Wine) -> None:
    definition = wine.prefix.parent / "bcryptprimitives.def"
    definition.write_text(_RANDOM_LIBRARY, encoding="ascii")
    library = wine.resolve_path(r"C:\windows\system32\bcryptprimitives.dll")
    if not library.exists():
        run_command(_LINKER, "--shared", "--entry", "0", "-o", library, definition)


def _check_user_install(wine: Wine, video: Path) -> None:
    foreign_directory = wine.resolve_path(r"C:\Theirs\docs")
    foreign_directory.mkdir(parents=True)
    exit_code = wine.run_installer("/CurrentUser", r"/D=C:\Theirs")
    assert_check(
        exit_code == DIRECTORY_NOT_EMPTY and foreign_directory.exists(),
        "another program's directory is refused",
    )
    assert_check(
        not wine.run_installer("/CurrentUser", f"/D={USER_DIRECTORY}"),
        f"/S installs in {USER_DIRECTORY}",
    )
    assert_check(
        wine.is_registered("HKCU") and not wine.is_registered("HKLM"), "for this account alone"
    )
    assert_check(not wine.resolve_path(r"C:\ProgramData\Keenly").exists(), "with no lab file")
    _check_commands(wine, rf"{USER_DIRECTORY}\keenly.exe", video)
    wine.run_command(rf"{USER_DIRECTORY}\runtime\python.exe", "-c", _OPEN_STORE)
    notes = wine.resolve_path(USER_DIRECTORY) / "notes.txt"
    notes.touch()
    assert_check(
        not wine.run_uninstaller(USER_DIRECTORY) and not wine.is_registered("HKCU"),
        "it uninstalls silently",
    )
    assert_check(list(notes.parent.iterdir()) == [notes], "leaving only the user's own file")


def _check_commands(wine: Wine, keenly: str, video: Path) -> None:
    work_directory = wine.prefix.parent
    (work_directory / "words é.csv").write_text(
        "word,meaning\nperro,dog\n猫,cat\nniña,girl\n", "utf-8"
    )
    words = wine.run_command(keenly, "import", "words é.csv", "--dry-run")
    assert_check("猫\tcat" in words, "keenly.exe reads a word list")
    wine.run_command(keenly, "import", "words é.csv")
    assert_check(
        _find_data_files(wine, "courses/*.db"), "and keeps it in the account's own data directory"
    )
    wine.run_command(keenly, "sense", "Z:" + str(video), "-o", "readings.csv")
    with (work_directory / "readings.csv").open(encoding="utf-8", newline="") as file:
        readings = [row for row in csv.DictReader(file) if row["engagement"]]
    assert_check(readings, f"keenly sense gives {len(readings)} readings of a video")


def _check_machine_install(wine: Wine) -> None:
    python = rf"{SHARED_DIRECTORY}\runtime\python.exe"
    allowed = (
        python,
        "-c",
        "from desktop.config import load_machine_config; print(load_machine_config().camera)",
    )
    menu = wine.resolve_path(r"C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Keenly.lnk")
    assert_check(not wine.run_installer("/AllUsers"), "/S /AllUsers installs")
    assert_check(
        wine.is_registered("HKLM") and menu.exists(), "in Program Files and everyone's Start menu"
    )
    assert_check(wine.run_command(*allowed).strip() == "False", "the camera is forbidden")
    lab = wine.resolve_path(r"C:\ProgramData\Keenly\lab.toml")
    lab.write_text("camera = true\n")
    waiting = ["wine", python, "-c", "print(flush=True); input()"]
    pipe = subprocess.PIPE
    with subprocess.Popen(waiting, env=wine.variables, stdin=pipe, stdout=pipe, stderr=pipe) as app:
        assert app.stdout
        app.stdout.readline()
        codes = {wine.run_installer("/AllUsers"), wine.run_uninstaller(SHARED_DIRECTORY)}
        app.communicate(b"\n")
    assert_check(codes == {IN_USE}, "a copy in use is neither replaced nor removed")
    assert_check(not wine.run_installer("/AllUsers"), "it installs over itself")
    assert_check(
        wine.run_command(*allowed).strip() == "True", "and the administrator's yes survives"
    )
    assert_check(not wine.run_uninstaller(SHARED_DIRECTORY), "it uninstalls silently")
    is_removed = not (
        wine.resolve_path(SHARED_DIRECTORY).exists() or menu.exists() or wine.is_registered("HKLM")
    )
    assert_check(is_removed, "removing the program and its menu entry")
    is_data_preserved = (
        _find_data_files(wine, "keenly.db")
        and _find_data_files(wine, "courses/*.db")
        and lab.exists()
    )
    assert_check(is_data_preserved, "and keeping the records, the courses and the lab file")


def _find_data_files(wine: Wine, pattern: str) -> list[Path]:
    return list(wine.resolve_path(r"C:\users").glob(f"*/AppData/Local/Keenly/{pattern}"))
