"""Measures the CPU time, latency and memory use of attention detection.

Usage: `python -m benchmarks.perception_cost [FACES]`. It needs the `mediapipe` extra. The memory
measurement opens the main window, so it needs a display, or `xvfb-run -a`.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import psutil

from benchmarks.perception_accuracy import FACES
from model_builder.task import build_task
from perception import Camera, State, Status
from perception.attention.frame_processor import FrameProcessor
from perception.attention.model import EngagementModel
from perception.vision.faces import FaceFinder
from perception.worker.sources import LoopedVideo, read_still

SECONDS, FPS, SIZE, REPEATS = 20, 30, (640, 480), 5


def convert_to_webcam_video(source: Path, target: Path) -> Path:
    """Write a centre crop of `source` to `target` as 640x480 MPEG-4 at 30 frames per second."""
    writer = cv2.VideoWriter(str(target), cv2.VideoWriter.fourcc(*"mp4v"), FPS, SIZE)
    video, written = LoopedVideo(source), 0
    for now in takewhile(lambda now: now < SECONDS, video.iter_frame_times()):
        frame = video.read_frame()
        margin = (frame.shape[1] - frame.shape[0] * 4 // 3) // 2
        while written / FPS <= now:
            writer.write(cv2.resize(frame[:, margin:-margin], SIZE))
            written += 1
    writer.release()
    return target


def measure_cpu_seconds(task: Callable[[], None]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def measure_baseline(task_path: Path, video_path: Path, *options: str) -> float:
    """Return the CPU seconds that MediaPipe's FaceLandmarker, loaded from `task_path`, takes to
    process `SECONDS * FPS` frames of `video_path`.
    """
    command: list[str | Path] = [sys.executable, "-m", "benchmarks.perception_baseline"]
    command += [task_path, video_path, str(SECONDS * FPS), *options]
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def print_ratio(name: str, cpu_time: float, baseline: float) -> None:
    print(
        f"  {name}: {cpu_time / SECONDS:.1%} of a core; {cpu_time / baseline:.3f} of MediaPipe's "
        f"{baseline / SECONDS:.1%}"
    )


def compare_cpu(task_path: Path, path: Path, finder: FaceFinder, model: EngagementModel) -> None:
    """Print the CPU time of `FrameProcessor` relative to MediaPipe's FaceLandmarker on the video at
    `path`. Both measurements include decoding every frame and exclude model loading.
    """

    def process_video() -> None:
        processor, video = FrameProcessor(finder, model), LoopedVideo(path)
        for now in islice(video.iter_frame_times(), SECONDS * FPS):
            if processor.is_due(now):
                processor.process_frame(now, video.read_frame())

    runs = np.array(
        [
            (measure_cpu_seconds(process_video), measure_baseline(task_path, path))
            for _ in range(REPEATS)
        ]
    )
    print_ratio(path.name, *np.median(runs, axis=0))
    print("    each run:", *(f"{ratio:.3f}" for ratio in runs[:, 0] / runs[:, 1]))


def measure_turn_delays(faces: Path, finder: FaceFinder, model: EngagementModel) -> Iterator[float]:
    """Yield the delay in seconds from a simulated head turn to the detection of
    `State.LOOKING_AWAY`, for pairs of frontal and profile images in `faces`. An undetected turn
    yields infinity.
    """
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 4, (SIZE[1] + 200, SIZE[0], 3), dtype=np.uint8)
    for straight in sorted(faces.glob("poses/*_straight_*_open.png")):
        subject_id = straight.name.split("_")[0]
        for turned in sorted(faces.glob(f"poses/{subject_id}_[lr]*_open.png"))[::2]:
            before, after = (cv2.resize(read_still(p), SIZE) for p in (straight, turned))
            processor, turn, delay = (
                FrameProcessor(finder, model),
                rng.integers(FPS, 2 * FPS),
                np.inf,
            )
            for step in range(turn + 2 * FPS):
                if processor.is_due(step / FPS):
                    frame = cv2.add(after if step >= turn else before, noise[step:][: SIZE[1]])
                    state = processor.process_frame(step / FPS, frame).state
                    if step >= turn and state is State.LOOKING_AWAY:
                        delay = (step - turn) / FPS
                        break
            yield delay


def compare_cpu_in_real_time(task_path: Path, path: Path) -> None:
    """Print the CPU time of `Camera` and its worker process relative to MediaPipe's FaceLandmarker,
    with the video at `path` played in real time.
    """
    with Camera(path) as camera:
        while camera.status is Status.STARTING:
            time.sleep(0.1)
        (child,) = psutil.Process().children()
        before = sum(child.cpu_times()[:2])
        cpu_time = (
            measure_cpu_seconds(lambda: time.sleep(SECONDS)) + sum(child.cpu_times()[:2]) - before
        )
    print_ratio(
        f"{path.name}, in real time", cpu_time, measure_baseline(task_path, path, "--real-time")
    )


def main() -> None:
    faces = Path(sys.argv[1]) if len(sys.argv) > 1 else FACES
    cv2.setNumThreads(0)
    finder, model = FaceFinder(), EngagementModel()
    with TemporaryDirectory() as directory:
        near, leaves = (
            convert_to_webcam_video(
                faces / "videos" / name, Path(directory, name).with_suffix(".mp4")
            )
            for name in ("WolfgangLanger_Pexels.mp4", "face_noface.mov")
        )
        task_path = build_task(Path(directory, "face_landmarker.task"))
        print("CPU time beside MediaPipe on every frame (ratio at most 0.25):")
        for video in (near, leaves, faces / "videos" / "sister.mkv"):
            compare_cpu(task_path, video, finder, model)
        compare_cpu_in_real_time(task_path, near)

        delays = list(measure_turn_delays(faces, finder, model))
        print(
            f"A turn away noticed (0.5 s): median {statistics.median(delays):.2f} s, "
            f"longest {max(delays):.2f} s, {sum(d <= 0.5 for d in delays)} of {len(delays)} in time"
        )
        sys.stdout.flush()
        subprocess.run([sys.executable, "-m", "benchmarks.perception_memory", leaves], check=True)


if __name__ == "__main__":
    main()
