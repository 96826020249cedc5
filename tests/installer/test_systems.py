"""Runs each operating system's install and launch scripts with a stub Python interpreter. The built
installers are tested separately, by `installer check`.
"""

import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from desktop.config.machine_config import read_machine_config
from installer.bundle.assembly import LAB_TEMPLATE, set_modes
from installer.bundle.icons import write_icon
from installer.bundle.targets import LINUX, MACOS
from installer.linux import build as linux
from installer.macos import build as macos
from installer.windows import build as windows

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX scripts")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs GNU's tools")
SPECIAL_CHARACTERS_NAME = 'Clé de l\'école $HOME 100% "a" `b`'


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def capture_output(*command, **settings):
    return subprocess.check_output(command, env=os.environ | settings, text=True).splitlines()


@pytest.fixture
def set_user_id(tmp_path, monkeypatch):
    """Return a function that puts a stub `id` command on PATH, which prints the given user id."""
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    return lambda user: write_script(tmp_path / "tools" / "id", f"echo {user}")


@pytest.fixture
def bundle(tmp_path):
    directory = tmp_path / SPECIAL_CHARACTERS_NAME
    write_script(
        directory / "runtime" / LINUX.python, 'printf "%s\\n" "$LD_LIBRARY_PATH" "$KEENLY_LAB" "$@"'
    )
    for name in ("libc.so.6", "libabsent.so.1"):
        (directory / "runtime" / "fallback" / name).mkdir(parents=True)
    shutil.copy(LAB_TEMPLATE, directory / "lab.example.toml")
    linux.add_launchers(directory)
    return directory


def test_installed_lab_file_disables_the_camera():
    assert not read_machine_config(LAB_TEMPLATE).camera


@linux_only
def test_launcher_uses_bundled_libraries_only_if_missing_from_system(bundle, tmp_path):
    (tmp_path / "link").symlink_to(bundle / "keenly")
    lines = capture_output(tmp_path / "link", "import", "mes mots.csv", "", LD_LIBRARY_PATH="")
    fallback_path = str(bundle / "runtime/fallback/libabsent.so.1")
    assert lines == [fallback_path, "", "-m", "desktop.cli", "import", "mes mots.csv", ""]


@linux_only
def test_installation_owned_by_another_account_disables_the_camera(bundle, set_user_id):
    set_user_id(os.getuid() + 1)
    assert capture_output(bundle / "keenly")[1] == str(bundle / "lab.example.toml")


@linux_only
def test_menu_entry_escapes_special_characters_in_path(bundle, set_user_id, tmp_path):
    set_user_id(1000)
    capture_output(bundle / "add-to-menu", XDG_DATA_HOME=str(tmp_path / "share"))
    entry = (tmp_path / "share/applications/keenly.desktop").read_text("utf-8").splitlines()
    [command] = [line.removeprefix("Exec=") for line in entry if line.startswith("Exec=")]
    unescaped = command.replace("\\\\", "\\").replace("%%", "%")
    assert capture_output("sh", "-c", f"{unescaped} hello")[-1] == "hello"
    assert (tmp_path / "share/icons/hicolor/scalable/apps/keenly.svg").is_file()


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs dpkg")
def test_deb_dependencies_are_satisfiable_offline(tmp_path):
    root, deb = tmp_path / "root", tmp_path / "keenly.deb"
    linux.add_package_files(root)
    set_modes(root)
    capture_output("dpkg-deb", "--root-owner-group", "--build", root, deb)
    assert capture_output("dpkg-deb", "--field", deb, "Depends") == ["libc6 (>= 2.35), libstdc++6"]
    assert any("keenly.desktop" in line for line in capture_output("dpkg-deb", "--contents", deb))


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_windows_script_compiles(tmp_path):
    bundle = tmp_path / "bundle"
    (bundle / "runtime").mkdir(parents=True)
    write_icon(bundle / "runtime" / "keenly.ico")
    shutil.copy(LAB_TEMPLATE, bundle / "lab.example.toml")
    windows.compile_installer(bundle, tmp_path / "setup.exe")
    assert (tmp_path / "setup.exe").read_bytes().startswith(b"MZ")


@pytest.fixture
def app(tmp_path):
    directory = tmp_path / "Applications é" / "Keenly.app"
    write_script(
        directory / "Contents/Resources/runtime" / MACOS.python, 'printf "%s\\n" "$0" "$@"'
    )
    shutil.copy(LAB_TEMPLATE, directory / "Contents/Resources/lab.example.toml")
    macos.write_app_metadata(directory)
    return directory


def test_the_mac_app_declares_camera_use(app):
    info = plistlib.loads((app / "Contents/Info.plist").read_bytes())
    assert "No picture is saved" in info["NSCameraUsageDescription"]
    assert macos.ENTITLEMENTS["com.apple.security.device.camera"]
    assert (app / "Contents/Resources" / info["CFBundleIconFile"]).is_file()


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_mac_launcher_execs_the_bundled_python(app, tmp_path):
    if sys.platform != "darwin":
        (tmp_path / "mach-o").mkdir()
        (tmp_path / "mach-o" / "dyld.h").write_text(
            '#define _NSGetExecutablePath(to, room) ((void)room, !realpath("/proc/self/exe", to))'
        )
    program = app / "Contents/MacOS/keenly"
    capture_output(
        "cc",
        "-Wall",
        "-Werror",
        "-I",
        tmp_path,
        macos.PACKAGE_DIRECTORY / "launcher.c",
        "-o",
        program,
    )
    python = str(program.resolve().with_name("python"))
    assert capture_output(program, "demo", "a b") == [python, "-m", "desktop.cli", "demo", "a b"]


def test_a_mac_install_for_all_users_writes_the_lab_file_once(app, set_user_id, tmp_path):
    lab = tmp_path / "Library/Application Support/Keenly/lab.toml"
    install = (macos.PACKAGE_DIRECTORY / "scripts/postinstall", "keenly.pkg", app.parent, tmp_path)
    set_user_id(501)
    capture_output(*install)
    assert not lab.exists()
    set_user_id(0)
    capture_output(*install)
    assert not read_machine_config(lab).camera
    lab.write_text("camera = true")
    capture_output(*install)
    assert read_machine_config(lab).camera
