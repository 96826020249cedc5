import numpy as np
import pytest

from teacher import Cue, Lesson, Outcome, Teach, Teacher

READINGS = {"on_screen": 0.88, "eyes_closed": 0.12, "looking_away": 0.15}


def estimate_chime_effects(episodes, **options):
    """Return the teacher's estimates of the chime cue's effect after it observes `episodes`. Each
    episode gives the camera state during an attention lapse and the states after a chime.
    """
    teacher = Teacher(Lesson(np.eye(4)), **options)
    rng = np.random.default_rng(0)

    def observe_step(action, state):
        engagement = READINGS[state] + rng.uniform(-0.08, 0.08)
        teacher.observe(action, Outcome(1, engagement=engagement, seen=state))

    for lapse, *following in episodes:
        for state in ["on_screen"] * 4 + [lapse] * 2:
            observe_step(Teach(0, 0), state)
        observe_step(Cue("chime"), following[0])
        for state in following[1:]:
            observe_step(Teach(1, 1), state)
    return {pair.context: pair for pair in teacher.cue_pairs() if pair.cue == "chime"}


IMMEDIATE_RECOVERY = ("eyes_closed", "on_screen", "on_screen")
NO_RECOVERY = ("looking_away",) * 6


def test_cue_effect_rises_only_after_immediate_recovery():
    prompt = estimate_chime_effects([IMMEDIATE_RECOVERY] * 6)["any"]
    late = estimate_chime_effects([NO_RECOVERY] * 6)["any"]
    assert late.value < 0.2 < 0.7 < prompt.value
    assert prompt.reliability > 0.3
    assert prompt.novelty < 1


def test_context_dependent_effect_is_detected():
    pairs = estimate_chime_effects([IMMEDIATE_RECOVERY, NO_RECOVERY] * 12)
    assert "any" not in pairs
    effective = pairs.get("eyes_closed") or pairs["not looking_away"]
    ineffective = pairs.get("not eyes_closed") or pairs["looking_away"]
    assert ineffective.value < 0.2 < 0.7 < effective.value


def test_context_independent_effect_is_not_split():
    episodes = [
        IMMEDIATE_RECOVERY,
        NO_RECOVERY,
        ("eyes_closed",) * 6,
        ("looking_away", "on_screen"),
    ]
    assert list(estimate_chime_effects(episodes * 6)) == ["any"]


def test_disabled_cue_learning_retains_prior():
    pair = estimate_chime_effects([IMMEDIATE_RECOVERY] * 6, learn_cues=False)["any"]
    assert pair.value == pytest.approx(estimate_chime_effects([])["any"].value)
