"""Model, policy and settings files saved by Keenly 0.1.0 still produce the same behaviour."""

import csv
import json

import pytest

from desktop.app.bootstrap import open_services
from desktop.common.hashing import verify_secret
from desktop.config.machine_config import read_machine_config
from desktop.features.classroom.assignments import read_assignment
from desktop.features.classroom.service import ClassroomService
from resources.library import Library
from teacher import Policy, StudentModel
from tests.compatibility.action_sequences import record_actions


@pytest.mark.parametrize("seed", range(3))
def test_the_default_teacher_takes_the_same_actions(seed, expected):
    assert record_actions(seed) == expected["actions"][str(seed)]


def test_a_fitted_model_and_trained_policy_take_the_same_actions(release, expected):
    model, policy = StudentModel.load(release / "model.json"), Policy.load(release / "policy.json")
    actions = record_actions(3, model=model, policy=policy)
    assert actions == expected["actions_with_model_and_policy"]


@pytest.mark.parametrize(("name", "file_class"), [("model", StudentModel), ("policy", Policy)])
def test_models_and_policies_are_saved_with_the_same_content(release, tmp_path, name, file_class):
    """The serialised content must not change, because the store identifies a session's model and
    policy by a digest of that content.
    """
    original, copy = release / f"{name}.json", tmp_path / "copy.json"
    file_class.load(original).save(copy)
    assert json.loads(copy.read_bytes()) == json.loads(original.read_bytes())


def test_a_fitted_model_predicts_the_same(release, tmp_path, run_keenly):
    def read_predictions(path):
        with path.open(encoding="utf-8", newline="") as file:
            return [float(row["p_correct"] or -1) for row in csv.DictReader(file)]

    trials, output = release / "exports" / "trials" / "trials.csv", tmp_path / "predictions.csv"
    run_keenly("predict", trials, "--model", release / "model.json", "-o", output)
    assert read_predictions(output) == pytest.approx(
        read_predictions(release / "predictions.csv"), abs=1e-3
    )


@pytest.mark.parametrize("name", ["example_study.toml", "study.toml"])
def test_study_fingerprints_are_unchanged(release, expected, run_keenly, name):
    assert expected["fingerprints"][name] in run_keenly("study", release / name, "--students", 0)


def test_participants_get_the_same_arms(release, expected, run_keenly):
    assert run_keenly("study", release / "study.toml", "--arms", "1-8") == expected["arms"]


def test_enrolled_students_keep_their_ids(release, release_store, expected, run_keenly):
    listed = run_keenly("lab", "class-list", release / "class.csv", "--dry-run")
    # Compare only the first two lines of output, because the roster's third student was deleted
    # from the 0.1.0 store.
    assert listed.splitlines()[:2] == expected["class_list"].splitlines()[:2]


def test_the_lab_file_has_the_same_values(release):
    lab = read_machine_config(release / "lab.toml")
    assert lab.data_directory.name == "Keenly"
    assert (lab.built_in_courses, lab.course_files) == ({"spanish"}, (release / "course.keenly",))
    assert (lab.class_list, lab.study) == (release / "class.csv", release / "study.toml")
    assert lab.assignments == release / "data" / "assignments"
    assert (lab.full_screen, lab.sound, lab.camera) == (True, False, True)
    assert lab.keep_readings_days == 30
    assert verify_secret("2468", lab.instructor_pin)


def test_an_assignment_file_has_the_same_values(release, data_directory):
    assignment = read_assignment(release / "assignment.toml", Library(data_directory))
    assert (assignment.title, assignment.class_name) == ("Week 4", "5B")
    assert assignment.results_directory == release / "results"
    selection = assignment.lesson_selection
    assert (selection.course, selection.goal, selection.pass_mark) == ("spanish", "spell", 0.75)
    assert len(selection.lessons) == 1


def test_a_stored_assignment_keeps_its_progress(release_store):
    with open_services() as services:
        profile = services.profiles.list_profiles()[0]
        (assignment,) = ClassroomService(services).assignments.list_for_profile(profile)
        assert assignment.get_passed_lessons(services.store, profile.id) == {
            assignment.lesson_selection.lessons[0]
        }


@pytest.mark.parametrize("source", ["course file", "data directory"])
def test_a_course_has_the_same_entries(release, data_directory, run_keenly, source):
    if source == "course file":
        run_keenly("import", release / "course.keenly")
    library = Library(data_directory if source == "course file" else release / "data")
    course = library.get_course("espanol-cdf0f663")
    entries = [entry for lesson in course.lessons for entry in course.get_lesson_entries(lesson.id)]
    assert [(entry.word, entry.get_meaning(), len(entry.pictures)) for entry in entries] == [
        ("el perro", "dog", 2),
        ("el gato", "cat", 0),
        ("ojalá", "if only", 0),
        ("el pájaro", "", 1),
    ]
    assert library.read_media(entries[0].recording).startswith(b"RIFF")
