"""Polling helpers. The timeout is long, and exists only to terminate a failing test."""

import time
from contextlib import suppress

import psutil


def wait_until(condition):
    """Poll `condition` and return its first truthy result. Fails after 120 seconds."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "condition was not met within 120 seconds"
        time.sleep(0.05)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def list_camera_processes(parent):
    processes = []
    for child in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "perception" in child.cmdline():
                processes.append(child)
    return processes
