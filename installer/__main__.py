"""usage: python3 -m installer COMMAND

app [ARGUMENTS]             set Keenly up and open it; any arguments go to `keenly`
test [ARGUMENTS]            set Keenly up and run its tests; any arguments go to pytest
build linux|windows|macos   make that system's offline installers, in dist/
check linux|windows         try what was built, in a minimal Debian or under Wine
"""

import sys

if sys.version_info < (3, 14):  # noqa: UP036
    sys.exit("This Python is too old to set Keenly up. Install Python 3.14 and run this again.")

from installer.checkout import launch
from installer.shell import get_exit_status, print_status


def main() -> int:
    command, *arguments = sys.argv[1:] or ["--help"]
    if command == "app":
        return launch.run_app(arguments)
    if command == "test":
        return launch.run_tests(arguments)
    if command in ("build", "check"):
        return launch.run_release_command([command, *arguments])
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    print_status(f"There is no command {command!r}.\n\n{__doc__}")
    return 2


if __name__ == "__main__":
    sys.exit(get_exit_status(main))
