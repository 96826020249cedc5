from dataclasses import replace

import numpy as np
import pytest

from teacher import Ask, Lesson, Teacher
from teacher.core.exercise_spec import EXERCISE_SPECS, ExerciseSpec, Modality, ResponseMode, Skill
from teacher.preferences import RecentSteps
from teacher.simulation import sample_learner
from teacher.simulation.episode import run_episode


def record_actions(goal):
    lesson = Lesson(np.eye(5), 0.8, goal=goal)
    learner = sample_learner(lesson, np.random.default_rng(0))
    return [action for action, _, _ in run_episode(Teacher(lesson), learner)]


@pytest.mark.parametrize("exercise_type", ["hear", "spell"])
def test_actions_depend_on_spec_properties_and_not_on_id(monkeypatch, exercise_type):
    monkeypatch.setitem(EXERCISE_SPECS, "copy", replace(EXERCISE_SPECS[exercise_type], id="copy"))
    expected = [
        replace(action, form="copy") if getattr(action, "form", None) == exercise_type else action
        for action in record_actions(exercise_type)
    ]
    assert record_actions("copy") == expected


@pytest.mark.parametrize("response", ResponseMode)
def test_new_spec_is_asked_for_every_word_without_other_changes(monkeypatch, response):
    spec = ExerciseSpec("new", Modality.SENTENCE, response, Skill.PRODUCTIVE)
    monkeypatch.setitem(EXERCISE_SPECS, "new", spec)
    questions = [ask for ask in record_actions("new") if isinstance(ask, Ask) and ask.form == "new"]
    assert {ask.word for ask in questions} == set(range(5))
    assert {len(ask.pictures) > 1 for ask in questions} == {spec.has_choices}
    assert RecentSteps.from_steps(["new"]).last_features.any()
