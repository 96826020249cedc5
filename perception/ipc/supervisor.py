"""Runs and restarts the worker process on background threads, so that no caller blocks."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO

from perception.ipc.protocol import Message, read_messages, write_message

COMMAND = (sys.executable, "-P", "-m", "perception")
# A worker that sends no message for `HEARTBEAT_TIMEOUT_SECONDS` is killed. While it starts or opens
# a camera, the limit is `OPEN_TIMEOUT_SECONDS`, because some drivers take minutes.
HEARTBEAT_TIMEOUT_SECONDS = 8.0
OPEN_TIMEOUT_SECONDS = 180.0
RESTART_DELAYS_SECONDS = (0.2, 1.0, 3.0, 10.0, 30.0)
BACKOFF_RESET_SECONDS = 60.0


class Supervisor:
    """Runs the worker until stopped, restarting it after a crash or a timeout.

    `on_message` is called on a background thread with each message, and with one of kind `died`
    when the worker exits. A change to `arguments` applies from the next restart.
    """

    def __init__(
        self, arguments: Sequence[str], on_message: Callable[[Message, bytes], None]
    ) -> None:
        self.arguments = arguments
        self._on_message = on_message
        self._send_queue: SimpleQueue[Message | None] = SimpleQueue()
        self._stopped = Event()
        self._deadline = 0.0
        self._process: subprocess.Popen[bytes] | None = None
        Thread(target=self._run_restart_loop, name="camera supervisor", daemon=True).start()

    def send_message(self, message: Message) -> None:
        """Queue `message` for the worker, without blocking."""
        self._send_queue.put(message)

    def stop(self) -> None:
        """Kill the worker, and do not restart it."""
        self._stopped.set()
        if self._process:
            self._process.kill()

    def _run_restart_loop(self) -> None:
        failure_count = 0
        while True:
            start_time = time.monotonic()
            with suppress(OSError):
                self._run_worker()
            # Discard the queued messages, which would be stale for the next worker.
            self._send_queue = SimpleQueue()
            self._dispatch_message({"kind": "died"}, b"")
            if time.monotonic() - start_time > BACKOFF_RESET_SECONDS:
                failure_count = 0
            if self._stopped.wait(
                RESTART_DELAYS_SECONDS[min(failure_count, len(RESTART_DELAYS_SECONDS) - 1)]
            ):
                return
            failure_count += 1

    def _run_worker(self) -> None:
        self._deadline = time.monotonic() + OPEN_TIMEOUT_SECONDS
        with subprocess.Popen(
            [*COMMAND, *self.arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            self._process = process
            reader = Thread(target=self._read_pipe, args=[process.stdout], daemon=True)
            writer = Thread(
                target=self._write_pipe, args=[process.stdin, self._send_queue], daemon=True
            )
            reader.start()
            writer.start()
            while reader.is_alive() and not self._stopped.is_set():
                if time.monotonic() > self._deadline:
                    break
                reader.join(timeout=1.0)
            process.kill()
            self._send_queue.put(None)
            reader.join()
            writer.join()

    def _read_pipe(self, pipe: IO[bytes]) -> None:
        for message, payload in read_messages(pipe):
            timeout = (
                OPEN_TIMEOUT_SECONDS if message["kind"] == "opening" else HEARTBEAT_TIMEOUT_SECONDS
            )
            self._deadline = time.monotonic() + timeout
            self._dispatch_message(message, payload)

    def _dispatch_message(self, message: Message, payload: bytes) -> None:
        if not self._stopped.is_set():
            self._on_message(message, payload)

    @staticmethod
    def _write_pipe(pipe: IO[bytes], send_queue: SimpleQueue[Message | None]) -> None:
        with suppress(OSError):
            for message in iter(send_queue.get, None):
                write_message(pipe, message)
