"""The set-up commands. Each installs its requirements, then runs the environment's Python."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from installer.checkout import environment, system
from installer.shell import ROOT, SetupError

MAX_WORKERS = 4


def run_app(arguments: Sequence[str]) -> int:
    """Run `keenly` with `arguments`, and return its exit status."""
    # Qt's system libraries are required only if there is a display, because the commands that open
    # no window do not load them.
    if os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"):
        system.require_packages(
            [system.VENV_MODULE, *system.WINDOW], optional=system.SOUND + system.SPEECH
        )
    else:
        system.require_packages([system.VENV_MODULE], optional=system.WINDOW + system.SOUND)
    python = environment.prepare_environment(developing=False)
    return subprocess.call([str(python), "-P", "-m", "desktop.cli", *arguments])


def run_tests(arguments: Sequence[str]) -> int:
    """Run pytest with `arguments`, and return its exit status.

    Each xdist worker has its own display, so that tests do not compete for the keyboard focus.
    """
    system.require_packages(
        [system.VENV_MODULE, *system.WINDOW, *system.SOUND], optional=[system.XVFB]
    )
    python = environment.prepare_environment(developing=True)
    command = [str(python), "-m", "pytest", "--dist", "worksteal"]
    with ExitStack() as displays:
        for _ in range(min(os.cpu_count() or 1, MAX_WORKERS)):
            display_variables = displays.enter_context(start_private_display())
            # Limit OpenBLAS to one thread per pytest worker, to avoid oversubscribing the CPU.
            display_variables["OPENBLAS_NUM_THREADS"] = "1"
            variables = [f"env:{name}={value}" for name, value in display_variables.items()]
            command += ["--tx", "//".join(["popen", *variables])]
        return subprocess.call([*command, *arguments], cwd=ROOT)


def run_release_command(arguments: Sequence[str]) -> int:
    """Run `installer.release` with `arguments`, and return its exit status."""
    system.require_packages([system.VENV_MODULE, *system.WINDOW])
    python = environment.prepare_environment(developing=False)
    return subprocess.call([str(python), "-m", "installer.release", *arguments], cwd=ROOT)


@contextmanager
def start_private_display() -> Iterator[dict[str, str]]:
    """Yield environment variables that select a new Xvfb display.

    If Xvfb is unavailable, they select Qt's offscreen platform instead.
    """
    if sys.platform == "win32":
        yield {"QT_QPA_PLATFORM": "offscreen", "QT_QPA_FONTDIR": os.environ["WINDIR"] + r"\Fonts"}
    elif sys.platform == "linux" and system.XVFB.is_installed():
        with _start_xvfb() as display:
            yield {"QT_QPA_PLATFORM": "xcb", "DISPLAY": display}
    else:
        yield {"QT_QPA_PLATFORM": "offscreen"}


@contextmanager
def _start_xvfb() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-noreset"]
    pipe, devnull = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdout=pipe, stderr=devnull, text=True) as server:
        assert server.stdout
        try:
            # With `-displayfd 1`, Xvfb selects a free display number and writes it to stdout when
            # it is ready.
            if not (display_number := server.stdout.readline().strip()):
                raise SetupError(f"Xvfb did not start. To see why, run: {' '.join(command)}")
            yield f":{display_number}"
        finally:
            server.terminate()
