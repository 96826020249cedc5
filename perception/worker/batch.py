"""Classifies video and image files, for `keenly sense`."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from perception.attention.frame_processor import FrameProcessor
from perception.attention.model import EngagementModel
from perception.attention.stills import classify_still
from perception.readings import MAX_CORRECTION_SECONDS, Sample, append_sample
from perception.vision.faces import FaceFinder
from perception.worker.channel import Channel
from perception.worker.sources import SourceError, Video, read_still

ROWS_PER_SECOND = 10
EPSILON_SECONDS = 1e-6
# A video is reported as truncated only if less than `MIN_READ_FRACTION` of its declared duration is
# decoded, because the container's duration is an estimate.
MIN_READ_FRACTION = 0.8


def classify_video(finder: FaceFinder, model: EngagementModel, video: Video) -> Iterator[Sample]:
    """Process `video` as a live stream, and yield samples at `ROWS_PER_SECOND`.

    Raises `SourceError` if it is unreadable or truncated.
    """
    processor = FrameProcessor(finder, model)
    samples: deque[Sample] = deque()
    row_index, now = 0, 0.0

    def emit_rows_before(end: float) -> Iterator[Sample]:
        nonlocal row_index
        while (time := row_index / ROWS_PER_SECOND) < end - EPSILON_SECONDS:
            while len(samples) > 1 and samples[1].time < time + EPSILON_SECONDS:
                samples.popleft()
            yield samples[0]._replace(time=time)
            row_index += 1

    for now in video.iter_frame_times():
        if processor.is_due(now):
            append_sample(samples, processor.process_frame(now, video.read_frame()))
        yield from emit_rows_before(now - MAX_CORRECTION_SECONDS)
    end = now + video.frame_seconds
    yield from emit_rows_before(end)
    if end + 1 < MIN_READ_FRACTION * video.duration_seconds:
        raise SourceError(f"it breaks off after {end:.1f} of {video.duration_seconds:.1f} seconds")


def serve_files(channel: Channel, finder: FaceFinder, model: EngagementModel) -> None:
    """Classify each file requested on `channel`, until the process exits."""
    while True:
        for message in channel.poll_messages(timeout_seconds=1.0):
            path, error_message = Path(message["path"]), None
            try:
                if message["still"]:
                    channel.send_sample(classify_still(finder, model, read_still(path)))
                else:
                    with closing(Video(path)) as video:
                        channel.send_message("duration", seconds=video.duration_seconds)
                        for sample in classify_video(finder, model, video):
                            channel.send_sample(sample)
            except SourceError as error:
                error_message = str(error)
            channel.send_message("done", problem=error_message)
        channel.send_message("idle")
