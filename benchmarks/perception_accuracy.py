"""Computes the accuracy metrics of attention detection that the model card reports.

Usage: `python -m benchmarks.perception_accuracy [FACES]`
"""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from sklearn.metrics import roc_auc_score

from perception import State
from perception.arrays import Image
from perception.attention import train
from perception.attention.classifier import score_pose
from perception.attention.model import EngagementModel
from perception.attention.states import classify_state
from perception.files import FileClassifier
from perception.vision.geometry import Pose
from perception.vision.orientation import rotate_image
from perception.worker.batch import ROWS_PER_SECOND
from perception.worker.sources import read_still

FACES = Path(__file__).parents[2] / "shared" / "data" / "faces"


def add_backlight(portrait: Image) -> Image:
    """Darken the subject of `portrait` to 30%, and replace the backdrop with blurred white."""
    backdrop = np.median(portrait[:40, :40], axis=(0, 1))
    is_backdrop = (np.abs(portrait - backdrop).max(axis=2) < 18).astype(np.uint8)
    regions = cv2.connectedComponents(is_backdrop)[1]
    behind = np.isin(regions, [regions[5, 5], regions[5, -5]]) & (is_backdrop > 0)
    window = cv2.GaussianBlur(behind.astype(float), (0, 0), 4)[..., None]
    return np.asarray(window * 255 + (1 - window) * (portrait * 0.3 + 12), np.uint8)


def dim_image(portrait: Image) -> Image:
    """Darken `portrait` to 25%, and add sensor noise."""
    noise = np.random.default_rng(0).normal(0, 2, portrait.shape)
    return np.asarray((portrait * 0.25 + noise).clip(0, 255), np.uint8)


CONDITIONS: dict[str, Callable[[Image], Image]] = {
    "as taken": lambda portrait: portrait,
    "dimmed": dim_image,
    "back-lit": add_backlight,
    "blurred": lambda portrait: cv2.GaussianBlur(portrait, (0, 0), 3),
    "shrunk": lambda portrait: cv2.resize(portrait, (120, 120), interpolation=cv2.INTER_AREA),
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def classify_file(classifier: FileClassifier, path: Path) -> State:
    (sample,) = classifier.read_samples(path)
    return sample.state


def cross_validate_auc(faces: Path, scratch: Path) -> tuple[float, float]:
    """Return two leave-one-subject-out AUC values for the labelled images in `faces`: one for the
    raw `EngagementModel` output, and one for the engagement score from `score_pose`.
    """
    poses, engaged, subject_ids = train.load_stills(faces / "engagement_landmarks.npz")
    model_scores, still_scores = np.zeros((2, len(poses)))
    for subject_id in np.unique(subject_ids):
        train.save_network(
            train.fit_network(poses[subject_ids != subject_id], engaged[subject_ids != subject_id]),
            scratch / "m",
        )
        model = EngagementModel(scratch / "m")
        for row in np.flatnonzero(subject_ids == subject_id):
            pose = Pose(*poses[row])
            model_scores[row] = model([pose])[0]
            still_scores[row] = score_pose(
                model, 0, classify_state(pose, True), pose, True
            ).engagement
    return roc_auc_score(engaged, model_scores), roc_auc_score(engaged, still_scores)


def count_video_states(classifier: FileClassifier, faces: Path) -> dict[str, Counter[State]]:
    """Return, for each labelled interval of the videos in `faces`, the number of centiseconds that
    `classifier` assigns to each `State`.
    """
    timelines: dict[str, list[State]] = {}
    spans = {}
    for row in read_rows(faces / "videos" / "labels.csv"):
        if row["label"] not in list(State):
            continue
        if (name := row["file"]) not in timelines:
            timelines[name] = [
                sample.state for sample in classifier.read_samples(faces / "videos" / name)
            ]
        start, end = (round(100 * float(row[edge])) for edge in ("start_s", "end_s"))
        states = timelines[name]
        spans[f"{name} {row['start_s']}-{row['end_s']} {row['label']}"] = Counter(
            states[min(tick * ROWS_PER_SECOND // 100, len(states) - 1)]
            for tick in range(start, end)
        )
    return spans


def compute_video_accuracy(spans: dict[str, Counter[State]]) -> float:
    correct = sum(state_counts[State(span.split()[-1])] for span, state_counts in spans.items())
    return correct / sum(state_counts.total() for state_counts in spans.values())


def evaluate_poses(classifier: FileClassifier, faces: Path) -> dict[str, list[bool]]:
    """Return whether `classifier` is correct on each head pose image in `faces`, grouped by pose
    label. A result of `State.UNKNOWN` counts as incorrect.
    """
    correct = defaultdict(list)
    for row in read_rows(faces / "poses" / "labels.csv"):
        expected = State.ON_SCREEN if row["pose"] == "straight" else State.LOOKING_AWAY
        correct[row["pose"]].append(
            classify_file(classifier, faces / "poses" / row["file"]) is expected
        )
    return correct


def count_portrait_states(
    classifier: FileClassifier, faces: Path, scratch: Path, condition: str
) -> dict[str, Counter[State]]:
    """Apply the image transform `CONDITIONS[condition]` to each portrait in `faces`, and count the
    states that `classifier` returns, by ethnic group.
    """
    groups: dict[str, Counter[State]] = defaultdict(Counter)
    for row in read_rows(faces / "portraits" / "people.csv"):
        portrait = read_still(faces / "portraits" / f"{row['face_id']}_03.jpg")
        cv2.imwrite(str(scratch / "still.bmp"), CONDITIONS[condition](portrait))
        groups[row["face_eth"]][classify_file(classifier, scratch / "still.bmp")] += 1
    return groups


def count_rotated_outcomes(
    classifier: FileClassifier, paths: list[Path], scratch: Path
) -> Counter[str]:
    """Rotate each image in `paths` by 90, 180 or 270 degrees, and count how often `classifier`
    returns the same state as for the original image, a different state or `State.UNKNOWN`.
    """
    outcomes: Counter[str] = Counter()
    for index, path in enumerate(paths):
        cv2.imwrite(str(scratch / "still.bmp"), rotate_image(read_still(path), 1 + index % 3))
        state = classify_file(classifier, scratch / "still.bmp")
        if state is State.UNKNOWN:
            outcomes["no reading"] += 1
        else:
            outcomes[
                "same state" if state is classify_file(classifier, path) else "other state"
            ] += 1
    return outcomes


def compute_rates(state_counts: Counter[State]) -> tuple[float, float]:
    """Return the fraction of `state_counts` that is not `State.UNKNOWN`, and the fraction of those
    known states that is `State.ON_SCREEN`.
    """
    read = state_counts.total() - state_counts[State.UNKNOWN]
    return read / state_counts.total(), state_counts[State.ON_SCREEN] / max(read, 1)


def format_rates(state_counts: Counter[State]) -> str:
    return "{} people, {:.1%} read, {:.1%} on screen".format(
        state_counts.total(), *compute_rates(state_counts)
    )


def main() -> None:
    faces = Path(sys.argv[1]) if len(sys.argv) > 1 else FACES
    with TemporaryDirectory() as directory, FileClassifier() as classifier:
        model_scores, still_scores = cross_validate_auc(faces, Path(directory))
        print(
            f"AUC, one person left out (0.95): model {model_scores:.3f}, "
            f"as a still {still_scores:.3f}"
        )

        poses, engaged, _ = train.load_stills(faces / "engagement_landmarks.npz")
        on_screen = [
            classify_state(Pose(*pose), True) is State.ON_SCREEN for pose in poses[engaged]
        ]
        print(f"Engaged stills read as on screen, uncalibrated: {np.mean(on_screen):.1%}")

        spans = count_video_states(classifier, faces)
        print(f"Labelled video time in the right state (90%): {compute_video_accuracy(spans):.1%}")
        for span, state_counts in spans.items():
            print(
                f"  {span}:", ", ".join(f"{state} {n / 100}" for state, n in state_counts.items())
            )

        correct = evaluate_poses(classifier, faces)
        accuracy = np.mean(correct["left"] + correct["right"] + correct["straight"])
        print(f"Left or right told from straight (95%): {accuracy:.1%}")
        print("  " + ", ".join(f"{pose} {sum(hits)}/{len(hits)}" for pose, hits in correct.items()))

        for pattern in ("portraits/*.jpg", "poses/*.png"):
            outcomes = count_rotated_outcomes(
                classifier, sorted(faces.glob(pattern)), Path(directory)
            )
            print(f"Rotated {pattern}:", dict(outcomes))

        print("Portraits read as on screen (97%; groups within 3 points, and 5 in share read):")
        for condition in CONDITIONS:
            groups = count_portrait_states(classifier, faces, Path(directory), condition)
            print(f"  {condition}: {format_rates(sum(groups.values(), Counter()))}")
            for group, state_counts in sorted(groups.items()):
                print(f"    {group}: {format_rates(state_counts)}")


if __name__ == "__main__":
    main()
