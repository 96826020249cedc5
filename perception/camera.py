"""The app's camera client, which starts the worker process and buffers its samples."""

import json
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from threading import Condition
from typing import Self

from perception.ipc.protocol import PREVIEW_SECONDS, Message, PreviewFrame
from perception.ipc.supervisor import Supervisor
from perception.readings import (
    Reading,
    Sample,
    Span,
    State,
    Status,
    append_sample,
    summarize_samples,
)

# `MAX_SAMPLES` holds at least 10 minutes of samples at the highest sampling rate, and about 45
# minutes at the normal rate.
MAX_SAMPLES = 10_000
# If no frame arrives within `START_TIMEOUT_SECONDS` of the start, the status becomes `UNAVAILABLE`,
# while the worker continues trying to open the camera.
START_TIMEOUT_SECONDS = 20.0
# If a stream delivers no sample for `STALL_TIMEOUT_SECONDS`, the status becomes `FROZEN` and the
# state becomes `UNKNOWN`.
STALL_TIMEOUT_SECONDS = 1.0
_STREAMING_STATUSES = {Status.FINE, Status.TOO_DARK, Status.BACKLIT, Status.NO_FACE}


class Camera:
    """A client for a camera, or for a looped video that simulates one.

    `source` is an OpenCV device index, a `CameraDevice.id` ("" for the default camera), or a video
    path. `clock` timestamps the samples, in seconds. If `stepped` is true, `clock` is simulated,
    and the video advances to its time on `wait_for_clock` and `note_input`. Only `wait_for_clock`
    blocks.
    """

    def __init__(
        self,
        source: int | str | Path,
        *,
        clock: Callable[[], float] = time.perf_counter,
        stepped: bool = False,
    ) -> None:
        if isinstance(source, Path):
            self._arguments = ["stepped" if stepped else "video", str(source.absolute())]
        else:
            self._arguments = ["camera", json.dumps(source)]
        self._clock = clock
        self._is_stepped = self._arguments[0] == "stepped"
        self._supervisor: Supervisor | None = None
        self._condition = Condition()
        self._samples: deque[Sample] = deque(maxlen=MAX_SAMPLES)
        self._latest_sample = Sample(0.0, Status.OFF)
        self._preview_frame: PreviewFrame | None = None
        self._start_time = self._preview_request_time = self._video_origin = (
            self._video_position
        ) = 0.0
        self._last_sample_time = 0.0
        self._is_worker_down = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Start the worker process, unless it is running."""
        if self.is_running:
            return
        with self._condition:
            self._latest_sample = Sample(0.0, Status.STARTING)
            self._start_time, self._is_worker_down = time.monotonic(), False
            self._video_origin, self._video_position = self._clock(), 0.0
            self._supervisor = Supervisor(self._arguments, self._handle_message)

    def stop(self) -> None:
        """Kill the worker process and discard the preview frame."""
        with self._condition:
            if self._supervisor:
                self._supervisor.stop()
            self._supervisor = self._preview_frame = None
            self._latest_sample = Sample(0.0, Status.OFF)
            self._condition.notify_all()

    @property
    def is_running(self) -> bool:
        return self._supervisor is not None

    @property
    def status(self) -> Status:
        status = self._latest_sample.status
        if (
            status is Status.STARTING
            and time.monotonic() - self._start_time > START_TIMEOUT_SECONDS
        ):
            return Status.UNAVAILABLE
        return Status.FROZEN if self._is_stalled() else status

    @property
    def state(self) -> State:
        return State.UNKNOWN if self._is_stalled() else self._latest_sample.state

    def _is_stalled(self) -> bool:
        return (
            not self._is_stepped
            and self._latest_sample.status in _STREAMING_STATUSES
            and time.monotonic() - self._last_sample_time > STALL_TIMEOUT_SECONDS
        )

    def get_preview(self) -> PreviewFrame | None:
        """Return the latest preview frame, and request frames for the next `PREVIEW_SECONDS`."""
        elapsed = time.monotonic() - self._preview_request_time
        if elapsed > PREVIEW_SECONDS / 3:
            self._preview_request_time += elapsed
            self._send_message({"kind": "preview"})
        return self._preview_frame

    def note_input(self, typing: bool = False) -> None:
        """Report a click or an answer, which calibrates gaze, or a key press if `typing`."""
        self._request_advance()
        self._send_message({"kind": "input", "typing": typing})

    def get_reading(self, *spans: Span) -> Reading:
        """Summarize the samples received so far over `spans`, (start, end) pairs in seconds."""
        with self._condition:
            return summarize_samples(self._samples, spans)

    def wait_for_clock(self) -> None:
        """In stepped mode, block until the video reaches the clock or the worker exits."""
        with self._condition:
            target_position = self._request_advance()
            while not self._condition.wait_for(
                lambda: (
                    self._video_position >= target_position
                    or self._is_worker_down
                    or not self.is_running
                ),
                timeout=5.0,
            ):
                self._request_advance()  # A restarted worker has not received the request.

    def _request_advance(self) -> float:
        if not self._is_stepped:
            return 0.0
        target_position = self._clock() - self._video_origin
        self._send_message(
            {"kind": "advance", "start": self._video_position, "time": target_position}
        )
        return target_position

    def _send_message(self, message: Message) -> None:
        if self._supervisor:
            self._supervisor.send_message(message)

    def _handle_message(self, message: Message, payload: bytes) -> None:
        with self._condition:
            if not self.is_running:
                return
            self._is_worker_down = message["kind"] == "died"
            match message["kind"]:
                case "opening":
                    self._handle_opening(message)
                case "sample":
                    self._store_sample(Sample.from_fields(*message["fields"]))
                case "picture":
                    self._preview_frame = PreviewFrame(message["width"], message["height"], payload)
                case "bad_model":
                    self._latest_sample = Sample(0.0, Status.BAD_MODEL)
                case "reached":
                    self._video_position = message["time"]
                case "died" if self._latest_sample.status is not Status.BAD_MODEL:
                    self._latest_sample, self._preview_frame = Sample(0.0, Status.UNAVAILABLE), None
            self._condition.notify_all()

    def _handle_opening(self, message: Message) -> None:
        if self._supervisor and "selector" in message:
            self._supervisor.arguments = ["camera", json.dumps(message["selector"])]
        if self._latest_sample.status is Status.AWAITING_PERMISSION:
            self._start_time, self._latest_sample = time.monotonic(), Sample(0.0, Status.STARTING)

    def _store_sample(self, sample: Sample) -> None:
        self._last_sample_time = time.monotonic()
        timestamp = self._video_origin + sample.time if self._is_stepped else self._clock()
        self._latest_sample = sample._replace(time=timestamp)
        append_sample(self._samples, self._latest_sample)
        if self._latest_sample.status is Status.UNAVAILABLE:
            self._preview_frame = None
