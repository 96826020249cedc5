import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from installer.checkout import environment, launch, system
from installer.shell import ROOT, SetupError

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
MISSING_PACKAGE = system.define_library("libkeenly-absent.so.1", "libabsent1", "absent")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")


def run_installer(*arguments):
    """Run `python -S -m installer` with `arguments`. The -S option disables site-packages, which
    simulates a machine with only the standard library.
    """
    command = [sys.executable, "-S", "-m", "installer", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_set_up_needs_only_the_standard_library():
    assert "app [ARGUMENTS]" in run_installer().stdout
    result = run_installer("ap")
    assert result.returncode == 2
    assert "no command 'ap'" in result.stderr


def test_set_up_and_the_project_agree_on_the_python_version():
    allowed = SpecifierSet(PROJECT["project"]["requires-python"])
    assert next(allowed.filter(f"3.{minor}" for minor in range(30))) == environment.PYTHON_VERSION


def test_every_dependency_is_pinned():
    lines = (ROOT / environment.CONSTRAINTS).read_text(encoding="utf-8").splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    groups = [
        PROJECT["project"]["dependencies"],
        *PROJECT["project"]["optional-dependencies"].values(),
        *PROJECT["dependency-groups"].values(),
    ]
    required_names = {
        canonicalize_name(Requirement(line).name) for group in groups for line in group
    }
    assert required_names <= pinned


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Set up a temporary checkout with a real virtual environment, in which package installation
    commands are recorded instead of executed.
    """
    for name in ("pyproject.toml", environment.CONSTRAINTS):
        (tmp_path / name).write_text("")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    commands = []
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(environment, "install_uv", lambda: "uv")
    monkeypatch.setattr(
        environment, "run_command", lambda *arguments, error_message: commands.append(arguments)
    )
    return tmp_path, commands


def test_packages_are_installed_again_only_when_the_pins_change(checkout):
    directory, commands = checkout
    for developing in (False, False, True, True, False):
        environment.prepare_environment(developing=developing)
    assert ["--group" in words for words in commands] == [False, True]
    (directory / environment.CONSTRAINTS).write_text("numpy==2.0.0")
    environment.prepare_environment(developing=False)
    assert [words[1:3] for words in commands] == [("pip", "install")] * 3


def test_environment_with_another_python_is_backed_up_and_replaced(checkout, monkeypatch):
    directory, commands = checkout
    monkeypatch.setattr(environment, "PYTHON_VERSION", "3.99")

    def run_command(*arguments, error_message):
        commands.append(arguments)
        environment.VENV.mkdir(exist_ok=True)

    monkeypatch.setattr(environment, "run_command", run_command)
    environment.prepare_environment(developing=False)
    assert (directory / ".venv-{}.{}".format(*sys.version_info) / "pyvenv.cfg").exists()
    assert commands[0][1] == "venv" and "3.99" in commands[0]


@pytest.fixture
def install_package_manager(tmp_path, monkeypatch):
    """Return a function that makes a stub package manager the only program on PATH. The stub
    records its arguments in a file.
    """

    def install_manager(name, user):
        manager = tmp_path / name
        manager.write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
        manager.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(os, "geteuid", lambda: user)
        return tmp_path / "calls"

    return install_manager


@linux_only
def test_root_on_debian_installs_only_missing_packages(install_package_manager):
    calls = install_package_manager("apt-get", user=0)
    system.require_packages([system.define_library("libc.so.6", "libc6", "glibc"), MISSING_PACKAGE])
    update, install = calls.read_text().splitlines()
    assert update.endswith("update")
    assert install.endswith("--no-install-recommends libabsent1")


@linux_only
@pytest.mark.parametrize(
    ("manager", "user", "command"),
    [
        ("apt-get", 1000, "sudo apt-get install libabsent1"),
        ("dnf", 0, "sudo dnf install 'libkeenly-absent.so.1()(64bit)'"),
        ("pacman", 1000, "sudo pacman -S --needed absent"),
        ("emerge", 0, "Debian calls them: libabsent1"),
    ],
)
def test_install_command_is_printed_unless_root_on_debian(
    install_package_manager, capsys, manager, user, command
):
    calls = install_package_manager(manager, user)
    with pytest.raises(SetupError, match=re.escape(command)):
        system.require_packages([MISSING_PACKAGE])
    system.require_packages([], optional=[MISSING_PACKAGE])
    assert command in capsys.readouterr().err
    assert not calls.exists()


@pytest.mark.skipif(sys.platform != "linux" or not system.XVFB.is_installed(), reason="needs Xvfb")
def test_each_worker_has_a_separate_x_display():
    script = "from PySide6.QtGui import QGuiApplication as A; print(A([]).platformName())"
    with launch.start_private_display() as first, launch.start_private_display() as second:
        assert first["DISPLAY"] != second["DISPLAY"]
        output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | second)
    assert output.strip() == b"xcb"
