"""The installer's `build` and `check` commands, which run in the checkout's `.venv`."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from installer.bundle.targets import DIST
from installer.shell import get_exit_status


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m installer")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build").add_argument("system", choices=["linux", "windows", "macos"])
    check_parser = commands.add_parser("check")
    check_parser.add_argument("system", choices=["linux", "windows"])
    check_parser.add_argument(
        "--video", type=Path, help="a video of a face (default: one made for it)"
    )
    arguments = parser.parse_args()
    module = import_module(f"installer.{arguments.system}.{arguments.command}")
    if arguments.command == "check":
        module.check_installers(arguments.video and arguments.video.resolve(strict=True))
        return 0
    DIST.mkdir(exist_ok=True)
    for path in module.build_installers():
        print(f"{path}  {path.stat().st_size / 1e6:.0f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(get_exit_status(main))
