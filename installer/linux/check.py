"""Tests the portable archive and the .deb in a minimal Debian chroot without a network."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from installer.bundle.smoke_checks import (
    IMPORT_EVERYTHING,
    assert_check,
    assert_export_has_readings,
    create_test_video,
)
from installer.bundle.targets import (
    CACHE,
    LINUX,
    create_build_directory,
    require_built,
    require_tools,
)
from installer.checkout.launch import start_private_display
from installer.linux.build import ARCHIVE, DEB
from installer.shell import SetupError, print_status, run_command

SUITE = "bookworm"
MAX_INSTALLER_BYTES = 350_000_000
USB_DIRECTORY = "/media/Clé USB de l'école"
HOME = "/home/zoé"
LEARNER_USER = "1000:1000"
# The script `_ENTER` creates the chroot's mounts and runs one command in it. It runs under
# `unshare`, so the mounts are removed when the command exits.
_ENTER = """
root=$1 user=$2 stick=$3; shift 3
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
[ "$user" = 0:0 ] || mount --bind -o ro "$root$stick" "$root$stick"
exec chroot --userspec="$user" "$root" env -i -C "$@"
"""


@dataclass(frozen=True)
class Chroot:
    root: Path
    display: str

    def resolve_path(self, inside: str) -> Path:
        """Return the host path of the chroot's path `inside`."""
        return self.root / inside.lstrip("/")

    def run_command(self, *command: str, user: str = LEARNER_USER, must_pass: bool = True) -> str:
        """Run `command` as `user` and return its output. With `must_pass`, a failure raises
        `SetupError`.
        """
        unshare = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child"]
        enter = ["sh", "-ec", _ENTER, "sh", str(self.root), user, USB_DIRECTORY, HOME]
        variables = [f"HOME={HOME}", f"DISPLAY={self.display}", "LANG=C.UTF-8"]
        variables.append("PATH=/usr/sbin:/usr/bin:/sbin:/bin")
        result = subprocess.run(
            [*unshare, *enter, *variables, *command], capture_output=True, text=True
        )
        if must_pass and result.returncode:
            raise SetupError(f"FAILED  {' '.join(command)}\n{result.stdout}{result.stderr}")
        return result.stdout

    def run_as_root(self, *command: str) -> None:
        self.run_command(*command, user="0:0")


def check_installers(video: Path | None) -> None:
    """Test both installers, with `video` or a generated one as the camera. Requires root."""
    if os.geteuid() != 0:
        raise SetupError("This check makes a chroot, so it must be run as root.")
    require_tools("debootstrap", "unshare", "Xvfb")
    for installer in (ARCHIVE, DEB):
        require_built(installer, "linux")
        size = installer.stat().st_size
        assert_check(
            size < MAX_INSTALLER_BYTES, f"{installer.name} is {size / 1e6:.0f} MB, under 350"
        )
    with start_private_display() as screen:
        machine = Chroot(_create_debian_root(), screen["DISPLAY"])
        _populate_root(machine, video or create_test_video(machine.root.parent))
        _check_archive(machine)
        _check_deb(machine)
    shutil.rmtree(machine.root)


def _create_debian_root() -> Path:
    pristine = CACHE / f"debian-{SUITE}"
    if not pristine.exists():
        print_status("Making a minimal Debian, once...")
        # Run debootstrap under `CACHE`, because it fails on a path that contains a space, which the
        # checkout's path may.
        unfinished = pristine.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        run_command(
            "debootstrap", "--variant=minbase", SUITE, unfinished, stdout=subprocess.DEVNULL
        )
        unfinished.rename(pristine)
    root = create_build_directory("linux-check") / "root"
    run_command("cp", "-a", pristine, root)
    return root


def _populate_root(machine: Chroot, video: Path) -> None:
    for directory in (USB_DIRECTORY, HOME, "/tmp/.X11-unix", "/dev/shm"):
        machine.resolve_path(directory).mkdir(parents=True, exist_ok=True)
    for file in (ARCHIVE, DEB):
        shutil.copyfile(file, machine.resolve_path(USB_DIRECTORY) / file.name)
    shutil.copyfile(video, machine.resolve_path(f"{USB_DIRECTORY}/vidéo"))
    machine.run_as_root("useradd", "--uid", "1000", "--home-dir", HOME, "zoe")
    machine.run_as_root("tar", "-xzf", f"{USB_DIRECTORY}/{ARCHIVE.name}", "-C", USB_DIRECTORY)
    machine.run_as_root("chown", "-R", LEARNER_USER, USB_DIRECTORY, HOME)
    assert_check(not list(machine.root.glob("usr/bin/python*")), "the machine has no Python")
    assert_check(
        machine.run_command("cat", "/proc/net/route").count("\n") <= 1, "it has no network"
    )
    writable = machine.run_command("find", USB_DIRECTORY, "-maxdepth", "2", "-writable")
    assert_check(not writable, f"an ordinary user cannot write to {USB_DIRECTORY}")


def _check_archive(machine: Chroot) -> None:
    keenly = f"{USB_DIRECTORY}/keenly/keenly"
    _take_lesson(machine, keenly, "archive")
    machine.run_command(keenly, "report", "--include-demos", "-o", "report.html")
    assert_check(
        "<svg" in machine.resolve_path(f"{HOME}/report.html").read_text(),
        "the report has its charts",
    )
    assert_check(
        not _is_camera_forbidden(machine, keenly), "a student's own copy may offer the camera"
    )
    machine.run_as_root("chown", "0:0", f"{USB_DIRECTORY}/keenly")
    assert_check(_is_camera_forbidden(machine, keenly), "a copy that root owns forbids the camera")
    machine.run_command(f"{USB_DIRECTORY}/keenly/add-to-menu")
    entry = machine.resolve_path(f"{HOME}/.local/share/applications/keenly.desktop")
    assert_check(keenly in entry.read_text(encoding="utf-8"), "add-to-menu makes a menu entry")
    machine.run_command("rm", "-r", ".local")


def _check_deb(machine: Chroot) -> None:
    install = ("dpkg", "--install", f"{USB_DIRECTORY}/{DEB.name}")
    machine.run_as_root(*install)
    menu = ("applications/keenly.desktop", "icons/hicolor/scalable/apps/keenly.svg")
    assert_check(
        all(machine.resolve_path(f"/usr/share/{name}").exists() for name in menu),
        "menu entry and icon",
    )
    assert_check(
        _is_camera_forbidden(machine, "keenly"), "after dpkg --install the camera is forbidden"
    )
    _take_lesson(machine, "keenly", "deb")
    library_path = ":".join(
        f"/{directory.relative_to(machine.root)}"
        for directory in machine.resolve_path("/opt/keenly/runtime/fallback").iterdir()
    )
    python = f"/opt/keenly/runtime/{LINUX.python}"
    machine.run_command(f"LD_LIBRARY_PATH={library_path}", python, "-c", IMPORT_EVERYTHING)
    print_status("ok      every part of Keenly imports")
    lab = machine.resolve_path("/etc/keenly/lab.toml")
    lab.write_text("camera = true\n")
    machine.run_as_root(*install)
    assert_check(
        not _is_camera_forbidden(machine, "keenly"), "the administrator's yes survives an upgrade"
    )
    machine.run_as_root("dpkg", "--purge", "keenly")
    assert_check(
        not machine.resolve_path("/opt/keenly").exists(), "dpkg --purge removes the program"
    )
    store = machine.resolve_path(f"{HOME}/.local/share/Keenly/keenly.db")
    assert_check(store.exists() and lab.exists(), "and keeps the records and the lab file")


def _take_lesson(machine: Chroot, keenly: str, name: str) -> None:
    output = machine.run_command(
        keenly, "demo", "--fast", "--camera", f"{USB_DIRECTORY}/vidéo"
    ).strip()
    assert_check("student passed" in output, f"the {name}'s demo, in a real window: {output}")
    machine.run_command(keenly, "export", name, "--include-demos")
    assert_export_has_readings(machine.resolve_path(f"{HOME}/{name}"))


def _is_camera_forbidden(machine: Chroot, keenly: str) -> bool:
    findings = machine.run_command(keenly, "doctor", must_pass=False)
    if "Camera" not in findings:
        raise SetupError(f"FAILED  keenly doctor\n{findings}")
    return "Off in this lab" in findings
