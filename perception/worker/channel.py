"""The worker's end of the pipe to the app. It terminates the worker when the app exits."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from perception.ipc.protocol import Message, read_messages, write_message
from perception.readings import Sample

PR_SET_PDEATHSIG = 1


class Channel:
    """The worker's message channel to the application, on duplicates of stdin and stdout.

    The original descriptors are redirected to the null device, so that output from native libraries
    cannot corrupt the messages.
    """

    def __init__(self) -> None:
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        null_descriptor = os.open(os.devnull, os.O_RDWR)
        os.dup2(null_descriptor, 0)
        os.dup2(null_descriptor, 1)
        self._received: SimpleQueue[Message] = SimpleQueue()
        Thread(target=self._read_pipe, args=[incoming], daemon=True).start()
        if sys.platform == "linux":
            # Make the kernel kill this process when its parent exits, in case a blocked camera
            # driver prevents the reader thread from running.
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    def _read_pipe(self, pipe: IO[bytes]) -> None:
        try:
            for message, _ in read_messages(pipe):
                self._received.put(message)
        finally:
            # Use `os._exit`, because a normal exit would wait for the main thread, which may be
            # blocked in a camera driver.
            os._exit(0)

    def poll_messages(self, timeout_seconds: float = 0.0) -> Iterator[Message]:
        """Yield received messages until none arrives within `timeout_seconds`."""
        with suppress(Empty):
            while True:
                yield self._received.get(timeout=timeout_seconds)

    def send_message(self, kind: str, payload: bytes = b"", **fields: object) -> None:
        """Send a message of `kind` with the JSON `fields` and a binary `payload`."""
        write_message(self._outgoing, {"kind": kind, **fields}, payload)

    def send_sample(self, sample: Sample) -> None:
        """Send `sample` as a positional JSON array."""
        self.send_message("sample", fields=sample)
