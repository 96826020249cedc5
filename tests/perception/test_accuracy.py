"""Checks the engagement model against its model card's accuracy targets, using public face data
sets.
"""

from collections import Counter

import pytest

from benchmarks import perception_accuracy as accuracy
from perception.files import FileClassifier


@pytest.fixture
def classifier():
    with FileClassifier() as file_classifier:
        yield file_classifier


def test_leave_one_subject_out_auc_meets_target(faces, tmp_path):
    assert min(accuracy.cross_validate_auc(faces, tmp_path)) >= 0.95


def test_video_state_accuracy_meets_target(classifier, faces):
    assert accuracy.compute_video_accuracy(accuracy.count_video_states(classifier, faces)) >= 0.9


def test_head_pose_accuracy_meets_target(classifier, faces):
    correct = accuracy.evaluate_poses(classifier, faces)
    for pose in ("left", "right", "straight"):
        assert sum(correct[pose]) >= 0.95 * len(correct[pose])


@pytest.mark.parametrize("condition", accuracy.CONDITIONS)
def test_accuracy_is_similar_across_ethnic_groups(classifier, faces, tmp_path, condition):
    groups = accuracy.count_portrait_states(classifier, faces, tmp_path, condition).values()
    read, on_screen = zip(*map(accuracy.compute_rates, groups), strict=True)
    assert accuracy.compute_rates(sum(groups, Counter()))[1] >= 0.97
    assert min(on_screen) >= max(on_screen) - 0.03
    assert min(read) >= max(read) - 0.05
