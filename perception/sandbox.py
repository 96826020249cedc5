"""Removes this process's access to the network, irreversibly, for all threads and children."""

import ctypes
import platform
import struct
import sys
from functools import cache

# `LINUX_ABIS` maps each CPU architecture to its AUDIT_ARCH value and the numbers of the `socket`
# and `seccomp` system calls.
LINUX_ABIS = {"x86_64": (0xC000003E, 41, 317), "aarch64": (0xC00000B7, 198, 277)}
# The filter also denies `io_uring_setup`, because io_uring can create a socket without the `socket`
# system call, and all x32 ABI calls, which have different system call numbers.
SYS_IO_URING_SETUP, X32_SYSCALL_BIT = 425, 0x40000000
PR_SET_NO_NEW_PRIVS, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC = 38, 1, 1
SECCOMP_RET_ALLOW, SECCOMP_RET_EACCES = 0x7FFF0000, 0x5000D
BPF_LOAD, BPF_JUMP_IF_EQUAL, BPF_JUMP_IF_AT_LEAST, BPF_RETURN = 0x20, 0x15, 0x35, 0x06
SYSCALL_NUMBER_OFFSET, ARCHITECTURE_OFFSET = 0, 4
MACOS_PROFILE = b"(version 1) (allow default) (deny network*)"


class SandboxError(Exception):
    """The operating system cannot remove this process's network access."""


@cache
def deny_network_access() -> None:
    """Irreversibly disable network access for this process, or raise `SandboxError` on failure."""
    if sys.platform == "linux":
        _install_seccomp_filter()
    elif sys.platform == "darwin":
        _enter_macos_sandbox()
    else:
        raise SandboxError(f"{platform.system()} has no per-process network sandbox")


def _install_seccomp_filter() -> None:
    if platform.machine() not in LINUX_ABIS or sys.maxsize < 2**32:
        raise SandboxError(f"there is no seccomp filter for this Python on {platform.machine()}")
    architecture, sys_socket, sys_seccomp = LINUX_ABIS[platform.machine()]
    # Each instruction is (opcode, instructions to skip if true, to skip if false, operand).
    instructions = [
        (BPF_LOAD, 0, 0, ARCHITECTURE_OFFSET),
        (BPF_JUMP_IF_EQUAL, 0, 5, architecture),
        (BPF_LOAD, 0, 0, SYSCALL_NUMBER_OFFSET),
        (BPF_JUMP_IF_AT_LEAST, 3, 0, X32_SYSCALL_BIT),
        (BPF_JUMP_IF_EQUAL, 2, 0, sys_socket),
        (BPF_JUMP_IF_EQUAL, 1, 0, SYS_IO_URING_SETUP),
        (BPF_RETURN, 0, 0, SECCOMP_RET_ALLOW),
        (BPF_RETURN, 0, 0, SECCOMP_RET_EACCES),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *row) for row in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    libc = ctypes.CDLL(None, use_errno=True)
    seccomp_call = sys_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC
    if libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))) or libc.syscall(
        *map(ctypes.c_long, seccomp_call), program
    ):
        raise SandboxError(f"the kernel refused the seccomp filter (errno {ctypes.get_errno()})")


def _enter_macos_sandbox() -> None:
    message = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(MACOS_PROFILE, ctypes.c_uint64(0), ctypes.byref(message)):
        raise SandboxError(f"sandbox_init failed: {(message.value or b'').decode()}")
