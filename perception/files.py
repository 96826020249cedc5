"""Classifies videos and stills in the worker process, so that a crash affects only one file."""

from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from keenly_common.errors import UserError
from perception.ipc.protocol import Message
from perception.ipc.supervisor import Supervisor
from perception.readings import Sample

STILL_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
# OpenCV cannot decode .heic or .heif files. They are in `STILL_SUFFIXES` so that the user gets an
# error for them instead of a silent skip.
STILL_SUFFIXES |= {".heic", ".heif"}
VIDEO_SUFFIXES = {".avi", ".gif", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv"}


class UnreadableFileError(Exception):
    """One file cannot be decoded, fully or in part. Other files are unaffected."""


class UnusableModelError(UserError):
    """A model cannot be loaded or run, so no file can be classified."""


def list_media_files(directory: Path) -> list[Path]:
    """Return the sorted stills and videos below `directory`, excluding hidden paths."""
    return sorted(
        path
        for path in directory.rglob("*")
        if path.suffix.lower() in STILL_SUFFIXES | VIDEO_SUFFIXES
        and not path.is_dir()
        and not any(component.startswith(".") for component in path.relative_to(directory).parts)
    )


def is_still(path: Path) -> bool:
    """Return whether `path` has the suffix of a still image."""
    return path.suffix.lower() in STILL_SUFFIXES


class FileClassifier:
    """A context manager that classifies files sequentially, with the ONNX `model` if given."""

    def __init__(self, model: Path | None = None) -> None:
        self._arguments = ["files", *([f"--model={model}"] if model else [])]
        self.duration_seconds = 0.0
        """The duration of the current video, or 0 if it is unknown."""

    def __enter__(self) -> Self:
        self._start_worker()
        return self

    def __exit__(self, *_: object) -> None:
        self._supervisor.stop()

    def read_samples(self, path: Path) -> Iterator[Sample]:
        """Yield one sample if `path` is a still, or ten per second of video.

        The caller must exhaust the iterator. Raises `UnreadableFileError` or `UnusableModelError`.
        """
        self.duration_seconds = 0.0
        self._supervisor.send_message(
            {"kind": "file", "path": str(path.absolute()), "still": is_still(path)}
        )
        while True:
            match self._messages.get():
                case {"kind": "sample", "fields": fields}:
                    yield Sample.from_fields(*fields)
                case {"kind": "duration", "seconds": seconds}:
                    self.duration_seconds = seconds
                case {"kind": "done", "problem": None}:
                    return
                case {"kind": "done", "problem": error_message}:
                    raise UnreadableFileError(error_message)
                case {"kind": "died"}:
                    # Replace the supervisor, so that a late reply is not attributed to the next
                    # file.
                    self._supervisor.stop()
                    self._start_worker()
                    raise UnreadableFileError("the camera process stopped while reading it")
                case {"kind": "bad_model", "problem": error_message}:
                    raise UnusableModelError(error_message)

    def _start_worker(self) -> None:
        messages: SimpleQueue[Message] = SimpleQueue()
        self._messages = messages
        self._supervisor = Supervisor(self._arguments, lambda message, _: messages.put(message))
