"""Test pictures and videos, made from matplotlib's public-domain portrait of Grace Hopper.

`python -m tests.support.video_fixtures OUT.avi` writes four seconds of her facing the camera.
"""

import sys
from functools import cache

import cv2
import numpy as np
from matplotlib import cbook

FPS = 15
NOISE = np.random.default_rng(0).integers(-2, 3, (600, 640, 1), dtype=np.int16)


@cache
def load_portrait():
    return cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))


def render_room(*subjects):
    """Render a 640x480 room with one portrait for each of `subjects`. Each subject is (centre x,
    height) in pixels, and later subjects are drawn in front of earlier ones.
    """
    image = np.full((480, 640, 3), (150, 160, 170), np.uint8)
    image[60:, 40:170] = 60, 90, 130
    image[90:220, 470:600] = 200, 190, 150
    for center_x, height in subjects:
        width = height * 512 // 600
        left = center_x - width // 2
        resized = cv2.resize(load_portrait(), (width, height), interpolation=cv2.INTER_AREA)
        image[480 - height :, left : left + width] = resized
    return image


def render_learner():
    return render_room((320, 440))


def generate_frames(image, seconds):
    """Yield `seconds` of frames of the static `image`, with sensor noise."""
    for step in range(round(seconds * FPS)):
        noise = NOISE[step * 7 % 120 :][: len(image)]
        yield (image + noise).clip(0, 255).astype(np.uint8)


def write_video(path, frames, codec="MJPG"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), FPS, (640, 480))
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


if __name__ == "__main__":
    write_video(sys.argv[1], generate_frames(render_learner(), 4))
