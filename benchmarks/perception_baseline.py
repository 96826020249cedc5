"""Prints the CPU seconds that MediaPipe's FaceLandmarker takes on every frame of a video.

`perception_cost` runs this as a subprocess, because mediapipe needs an irreversible sandbox.
"""

import argparse
import time
from itertools import islice
from pathlib import Path

import cv2

from perception.sandbox import deny_network_access
from perception.worker.sources import LoopedVideo, PacedVideo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("video", type=Path)
    parser.add_argument("frame_count", type=int)
    parser.add_argument("--real-time", action="store_true")
    arguments = parser.parse_args()
    deny_network_access()
    import mediapipe

    cv2.setNumThreads(0)
    vision = mediapipe.tasks.vision
    options = vision.FaceLandmarkerOptions(
        mediapipe.tasks.BaseOptions(model_asset_buffer=arguments.task.read_bytes()),
        running_mode=vision.RunningMode.VIDEO,
    )
    with vision.FaceLandmarker.create_from_options(options) as landmarker:
        start = time.process_time()
        video = (PacedVideo if arguments.real_time else LoopedVideo)(arguments.video)
        for index, _ in enumerate(islice(video.iter_frame_times(), arguments.frame_count)):
            rgb = cv2.cvtColor(video.read_frame(), cv2.COLOR_BGR2RGB)
            milliseconds = round(1000 * index * video.frame_seconds)
            landmarker.detect_for_video(
                mediapipe.Image(mediapipe.ImageFormat.SRGB, rgb), milliseconds
            )
        print(time.process_time() - start)


if __name__ == "__main__":
    main()
