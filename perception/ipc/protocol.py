"""The messages between the app and its camera worker process.

A message is one line of JSON with a `kind`, followed by `size` raw bytes if it has a payload.

| to the worker | meaning |
| --- | --- |
| input (typing) | the learner clicked or typed |
| preview | send preview frames for the next second |
| advance (start, time) | in stepped mode, read the video from `start` up to `time` |
| file (path, still) | classify this video or still image |

| to the app | meaning |
| --- | --- |
| opening (selector, once known) | the camera is being opened, which can take minutes |
| sample (fields, those of `Sample`) | a classification; also a heartbeat |
| picture (width, height, size) | a preview, as RGB bytes |
| reached (time) | the reply to `advance`, repeated as a heartbeat |
| duration (seconds), done (problem) | before and after a file's samples |
| idle | the heartbeat between files |
| bad_model (problem) | the engagement model cannot be used, and the worker exits |

`selector` pins the camera in use, and is the argument of a restarted worker.

Times are seconds of video for files and in stepped mode. Otherwise the app timestamps each sample
on arrival, so that the two processes need not share a clock.
"""

import json
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

Message = dict[str, Any]

PREVIEW_SECONDS = 1.0


class PreviewFrame(NamedTuple):
    """A preview image in row-major order, with three bytes per pixel."""

    width: int
    height: int
    rgb: bytes


def write_message(pipe: IO[bytes], message: Message, payload: bytes = b"") -> None:
    """Write `message` as a JSON line to `pipe`, followed by `payload`, and flush."""
    pipe.write(json.dumps({**message, "size": len(payload)}).encode("ascii") + b"\n" + payload)
    pipe.flush()


def read_messages(pipe: IO[bytes]) -> Iterator[tuple[Message, bytes]]:
    """Yield (message, payload) pairs until `pipe` closes. A truncated message is dropped."""
    while (line := pipe.readline()).endswith(b"\n"):
        message = json.loads(line)
        payload = pipe.read(message["size"])
        if len(payload) < message["size"]:
            return
        yield message, payload
