"""Streams samples from a camera, or from a video that replaces one."""

import json
import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import cv2

from perception.attention.frame_processor import FrameProcessor
from perception.ipc.protocol import PREVIEW_SECONDS, Message
from perception.readings import Sample, State, Status
from perception.worker.channel import Channel
from perception.worker.sources import FrameSource, LoopedVideo, SourceError, downscale_frame
from perception.worker.webcam import Webcam

PREVIEW_INTERVAL_SECONDS, MAX_PREVIEW_PIXELS = 0.06, 480
STATUS_DEBOUNCE_SECONDS = 1.0
RETRY_SECONDS = 2.0
# The camera is reopened after `REOPEN_SECONDS` of frozen or corrupt frames, because a camera that
# was reconnected, or released by another program, delivers valid frames only after reopening.
REOPEN_SECONDS = 5.0


class SampleReporter:
    """Sends samples and previews to the app, and forwards input events to `processor`."""

    def __init__(self, channel: Channel, processor: FrameProcessor) -> None:
        self._channel = channel
        self._processor = processor
        self._preview_until = self._last_preview_time = -math.inf
        self._reported_status = self._status = Status.STARTING
        self._status_since = 0.0
        self._has_clicked = False

    def handle_message(self, message: Message, now: float) -> None:
        """Apply an `input` or `preview` `message` at time `now`, in seconds."""
        if message["kind"] == "input":
            self._processor.note_input(now, message["typing"])
            self._has_clicked |= not message["typing"]
        elif message["kind"] == "preview":
            self._preview_until = time.monotonic() + PREVIEW_SECONDS

    def on_frame(self, now: float, source: FrameSource) -> None:
        """Read the current frame of `source` if a sample or a preview is due at `now`."""
        clock = time.monotonic()
        is_preview_due = (
            self._last_preview_time + PREVIEW_INTERVAL_SECONDS <= clock < self._preview_until
        )
        is_sample_due = self._processor.is_due(now)
        if not (is_sample_due or is_preview_due):
            return
        frame = source.read_frame()
        if is_sample_due:
            self._report_sample(self._processor.process_frame(now, frame))
        if is_preview_due and self._reported_status is not Status.UNAVAILABLE:
            self._last_preview_time = clock
            rgb = cv2.cvtColor(downscale_frame(frame, MAX_PREVIEW_PIXELS), cv2.COLOR_BGR2RGB)
            self._channel.send_message(
                "picture", rgb.tobytes(), width=rgb.shape[1], height=rgb.shape[0]
            )

    def on_failure(self, now: float) -> None:
        """Report the UNAVAILABLE status at `now`, without debouncing."""
        self._reported_status = Status.UNAVAILABLE
        self._report_sample(Sample(now, Status.UNAVAILABLE))

    def is_stuck(self, since: float, now: float) -> bool:
        """Return whether frames have been frozen or corrupt for `REOPEN_SECONDS` after `since`."""
        broken = self._status in (Status.FROZEN, Status.UNAVAILABLE)
        return broken and now - max(since, self._status_since) > REOPEN_SECONDS

    def _report_sample(self, sample: Sample) -> None:
        """Send `sample`, debouncing an error status by `STATUS_DEBOUNCE_SECONDS`."""
        if sample.state is State.LOOKING_AWAY and not self._has_clicked:
            # Report `UNKNOWN` instead of `LOOKING_AWAY` until the first click calibrates gaze,
            # because an off-centre camera makes on-screen gaze appear to be off the screen.
            sample = Sample(sample.time, sample.status)
        if (sample.status is Status.FINE) != (self._status is Status.FINE) or (
            self._status is Status.STARTING
        ):
            self._status_since = sample.time
        self._status = sample.status
        if (
            sample.status is Status.FINE
            or sample.time - self._status_since >= STATUS_DEBOUNCE_SECONDS
        ):
            self._reported_status = sample.status
        self._channel.send_sample(sample._replace(status=self._reported_status))


def stream_source(
    channel: Channel, processor: FrameProcessor, open_source: Callable[[], FrameSource]
) -> None:
    """Stream samples to `channel` in real time, calling `open_source` again after each failure."""
    reporter = SampleReporter(channel, processor)
    while True:
        channel.send_message("opening")
        with suppress(SourceError), closing(open_source()) as source:
            if _stream_until_stuck(channel, reporter, source):
                continue
        reporter.on_failure(time.monotonic())
        time.sleep(RETRY_SECONDS)


def stream_camera(channel: Channel, processor: FrameProcessor, selector_json: str) -> None:
    """Stream samples from the camera that `selector_json` selects."""
    stream_source(channel, processor, Webcam(channel, json.loads(selector_json)).open_source)


def _stream_until_stuck(channel: Channel, reporter: SampleReporter, source: FrameSource) -> bool:
    open_time = time.monotonic()
    for now in source.iter_frame_times():
        for message in channel.poll_messages():
            reporter.handle_message(message, now)
        reporter.on_frame(now, source)
        if not isinstance(source, LoopedVideo) and reporter.is_stuck(open_time, now):
            return True
    return False


def stream_stepped_video(channel: Channel, processor: FrameProcessor, path: Path) -> None:
    """Stream the looped video at `path`, up to the time in each `advance` message."""
    reporter = SampleReporter(channel, processor)
    video = LoopedVideo(path)
    times = video.iter_frame_times()
    next_frame_time, position = next(times), 0.0
    origin: float | None = None
    while True:
        for message in channel.poll_messages(timeout_seconds=1.0):
            if message["kind"] != "advance":
                reporter.handle_message(message, position)
                continue
            if origin is None:  # After a restart, resume at the previous worker's position.
                origin = message["start"]
            while origin + next_frame_time <= message["time"]:
                reporter.on_frame(origin + next_frame_time, video)
                next_frame_time = next(times)
            position = message["time"]
            channel.send_message("reached", time=position)
        channel.send_message("reached", time=position)
