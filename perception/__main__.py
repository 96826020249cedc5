"""The camera worker process. It uses `perception.ipc.protocol`, and exits when stdin closes."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from perception.models import ModelError, get_engagement_model_path
from perception.sandbox import SandboxError, deny_network_access
from perception.worker.channel import Channel


def main() -> None:
    """Parse the arguments, disable core dumps and network access, and run the worker."""
    parser = argparse.ArgumentParser(prog="python -m perception", description=__doc__)
    parser.add_argument("mode", choices=["camera", "video", "stepped", "files"])
    parser.add_argument("source", nargs="?", help="a camera selector in JSON, or a video")
    parser.add_argument("--model", type=Path, default=get_engagement_model_path())
    arguments = parser.parse_args()
    channel = Channel()
    if sys.platform != "win32":
        import resource

        # Disable core dumps, because they would write camera frames to disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Disable Media Foundation's hardware transforms, with which Windows can take minutes to open a
    # camera.
    os.environ["OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"] = "0"
    if sys.platform == "linux":
        # Ignore `SandboxError`, because the default ONNX engine makes no network calls and must
        # also run on a kernel without seccomp.
        with suppress(SandboxError):
            deny_network_access()
    run_worker(channel, arguments.mode, arguments.source, arguments.model)


def run_worker(channel: Channel, mode: str, source: str, model_path: Path) -> None:
    """Load the face networks and the engagement model at `model_path`, then process `source` in
    `mode`. On `ModelError`, send a `bad_model` message on `channel`.
    """
    # Import these modules here instead of at module level, because they load slowly and read the
    # environment variables that `main` sets.
    import cv2

    from perception.attention.frame_processor import FrameProcessor
    from perception.attention.model import EngagementModel
    from perception.vision.faces import FaceFinder
    from perception.worker import batch, live, sources

    cv2.setNumThreads(0)
    try:
        model, finder = EngagementModel(model_path), FaceFinder()
        match mode:
            case "camera":
                live.stream_camera(channel, FrameProcessor(finder, model), source)
            case "video":
                live.stream_source(
                    channel, FrameProcessor(finder, model), lambda: sources.PacedVideo(Path(source))
                )
            case "stepped":
                live.stream_stepped_video(channel, FrameProcessor(finder, model), Path(source))
            case "files":
                batch.serve_files(channel, finder, model)
    except ModelError as error:
        channel.send_message("bad_model", problem=str(error))


if __name__ == "__main__":
    main()
