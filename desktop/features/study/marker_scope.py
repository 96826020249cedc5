"""Restricts a Lab Streaming Layer outlet to the local machine.

liblsl's configuration hides an outlet from discovery, but its data and service ports always listen
on every interface. Linux lets a process bind a listening socket to one device, so on Linux those
ports also reject other hosts.
"""

import io
import os
import socket
import sys
from configparser import ConfigParser
from configparser import Error as ConfigError
from contextlib import suppress
from pathlib import Path
from typing import Literal

from keenly_common.errors import UserError

MarkerScope = Literal["machine", "network"]

_LOOPBACK = "127.0.0.1"
_MACHINE_SETTINGS = {
    "ports": {"IPv6": "disable"},
    "multicast": {
        "ResolveScope": "machine",
        "ListenAddress": _LOOPBACK,
        "AddressesOverride": f"{{{_LOOPBACK}}}",
    },
}


def build_machine_config() -> str:
    """Return the text of the user's `lsl_api.cfg`, if any, with stream discovery restricted to the
    loopback address.

    All other settings are kept, because an LSL recorder finds only streams with its own
    `SessionID`.
    """
    config = ConfigParser(interpolation=None, strict=False)
    config.optionxform = str  # type: ignore[assignment, method-assign]  # keys are case-sensitive
    if path := _find_config_file():
        try:
            # Strip each line, because liblsl ignores indentation but `ConfigParser` treats an
            # indented line as a continuation of the previous value.
            config.read_file(map(str.strip, path.read_text(encoding="utf-8-sig").splitlines()))
        except (ConfigError, UnicodeDecodeError) as error:
            raise UserError(f"{path} is not a valid LSL configuration: {error}") from None
    config.read_dict(_MACHINE_SETTINGS)
    config.write(content := io.StringIO())
    return content.getvalue()


def _find_config_file() -> Path | None:
    """Return the first existing configuration file in liblsl's search order, or None."""
    candidates = (
        os.environ.get("LSLAPICFG", ""),
        "lsl_api.cfg",
        str(Path.home() / "lsl_api" / "lsl_api.cfg"),
        "/etc/lsl_api/lsl_api.cfg",
    )
    return next((path for path in map(Path, candidates) if path.is_file()), None)


def bind_to_loopback(tcp_port: int, udp_port: int) -> bool:
    """Bind this process's sockets on `tcp_port` and `udp_port` to the loopback device `lo`.

    Return whether both were bound, which is always False on platforms other than Linux.
    """
    if sys.platform != "linux":
        return False
    pending = {(socket.SOCK_STREAM, tcp_port), (socket.SOCK_DGRAM, udp_port)}
    # Duplicate only socket descriptors, because closing a duplicate of the database file's
    # descriptor would release SQLite's POSIX locks.
    for path in filter(Path.is_socket, Path("/proc/self/fd").iterdir()):
        # Ignore `OSError`: the socket may have closed after it was listed, and Linux before 5.7
        # denies `SO_BINDTODEVICE` to unprivileged processes.
        with suppress(OSError), socket.socket(fileno=os.dup(int(path.name))) as duplicate:
            if duplicate.family != socket.AF_INET:
                continue
            if (endpoint := (duplicate.type, duplicate.getsockname()[1])) in pending:
                duplicate.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
                pending.remove(endpoint)
    return not pending
