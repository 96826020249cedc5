import json
import random

import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.remarks import is_parsed_correctly, load_utterances
from desktop.cli.commands import app
from desktop.cli.feedback import ParserName
from teacher.preferences import MAX_UTTERANCE_LENGTH, PREFERENCE_FEATURES, Preferences, RecentSteps
from teacher.preferences.learners import (
    DEFAULT_PREFERENCE_LEARNER,
    PREFERENCE_LEARNERS,
    learn_literally,
    learn_pragmatically,
)
from teacher.preferences.networks import PhraseType
from teacher.preferences.preferences import build_feature_vector

RECENT_QUESTIONS = RecentSteps.from_steps(["recognise"] * 3)


def compute_weights(*utterances, recent=RECENT_QUESTIONS, learner=learn_pragmatically):
    preferences = Preferences()
    for utterance in utterances:
        preferences = learner(utterance, recent, preferences).preferences
    return preferences.get_weights()


def format_signs(weights):
    return " ".join(f"{name}{'+-'[weight < 0]}" for name, weight in weights.items() if weight)


@pytest.mark.parametrize(
    ("utterance", "expected"),
    [
        ("too many quizzes", "questions-"),
        ("quiz me", "questions+"),
        ("I don’t want fewer quizzes", "questions+"),
        ("no more questions", "questions-"),
        ("not enough typing", "typing+"),
        ("I like quizzes but there are too many", "questions-"),
        ("it isn't hard enough", "difficulty+"),
        ("the quizzes are too hard", "difficulty-"),
        ("make the questions harder", "difficulty+"),
        ("spelling is too hard", "typing-"),
        ("less typing more listening", "typing- listening+"),
        ("no typing, listening or chimes", "typing- listening- cues-"),
        ("I prefer quizzes to spelling", "questions+ typing-"),
        ("2 MENY KWIZZES!!!", "questions-"),
        ("i wont more quizs", "questions+"),
        ("don't rush me", "difficulty-"),
        ("im bord", "variety+"),
        ("that was fun but fewer chimes", "cues-"),
        ("it's not too hard", ""),
        ("I love pizza", ""),
        ("my sister has a quiz tomorrow", ""),
        ("Show me example sentences and stop asking this word", ""),
        ("less typing, and show me example sentences", "typing-"),
        ("tell me more jokes", ""),
        ("give me a reward", ""),
        ("the chime startles me", "cues-"),
        ("add a leaderboard, it would be great", ""),
        ("the picture is blurry and it is too hard", ""),
        ("the chimes are driving me up the wall", "cues-"),
        ("ich mag keine Tests", ""),
        ("", ""),
    ],
)
def test_utterance_changes_expected_weights(utterance, expected):
    assert format_signs(compute_weights(utterance)) == expected


def test_default_learner_is_most_accurate_and_meets_target():
    utterances = load_utterances("held_out") + load_utterances("blind")
    accuracies = {
        name: np.mean([is_parsed_correctly(item, learner) for item in utterances])
        for name, learner in PREFERENCE_LEARNERS.items()
    }
    assert accuracies[DEFAULT_PREFERENCE_LEARNER] == max(accuracies.values()) >= 10 / 12
    assert min(accuracies.values()) > 0.6


@pytest.mark.parametrize("name", PREFERENCE_LEARNERS)
def test_out_of_scope_clause_is_ignored_and_reported(name):
    learner, before = PREFERENCE_LEARNERS[name], Preferences().with_weight("typing", 0.5)
    expected = learner("fewer chimes", RECENT_QUESTIONS, before)
    assert not expected.has_ignored_phrase
    for row in load_utterances("out_of_scope_development"):
        assert learner(row.text, RECENT_QUESTIONS, before).preferences is before, row.text
        result = learner(f"fewer chimes. {row.text}", RECENT_QUESTIONS, before)
        assert result.preferences.get_weights() == expected.preferences.get_weights(), row.text
        assert result.has_ignored_phrase, row.text


def test_held_out_and_training_utterances_are_disjoint():
    training_texts = {item.text.casefold() for item in load_utterances("development")}
    assert not training_texts & {item.text.casefold() for item in load_utterances("held_out")}


def test_phrase_type_determines_referenced_features():
    recent = RecentSteps.from_steps(["spell", "spell", "hear", "cue"])
    for utterance, kind, expected in (
        ("that was great", PhraseType.EVALUATIVE, "questions+ typing+ listening+ cues+"),
        ("stop that", PhraseType.IMPERATIVE, "cues-"),
        ("typing is annoying", PhraseType.DESCRIPTIVE, "typing-"),
    ):
        result = learn_pragmatically(utterance, recent, Preferences())
        assert [item.kind for item in result.references] == [kind]
        assert format_signs(result.preferences.get_weights()) == expected
    assert not learn_pragmatically("that was great", RecentSteps(), Preferences()).references


def test_only_pragmatic_learner_uses_mentions_and_decays_weights():
    assert format_signs(compute_weights("typing")) == "typing+"
    assert format_signs(compute_weights("typing", learner=learn_literally)) == ""
    first = compute_weights("no chimes")["cues"]
    assert first < compute_weights("no chimes", "more typing")["cues"] < 0
    assert compute_weights("no chimes", "more typing", learner=learn_literally)["cues"] == first


def test_latest_utterance_overrides_and_repetition_accumulates():
    assert compute_weights(*["no more quizzes"] * 5, "a few more quizzes")["questions"] > 0
    assert (
        compute_weights("fewer quizzes", "a bit less quizzing")["questions"]
        < compute_weights("fewer quizzes")["questions"]
    )


def test_praise_does_not_reverse_explicit_preference():
    weights = compute_weights(
        "less typing", "that was great", recent=RecentSteps.from_steps(["spell"])
    )
    assert weights["typing"] < -0.5 and weights["questions"] > 0


def test_single_update_matches_bayesian_linear_regression():
    features = build_feature_vector(questions=0.6, cues=0.8)
    covariance = np.linalg.inv(
        np.eye(len(PREFERENCE_FEATURES)) / 25 + 2 * np.outer(features, features)
    )
    posterior = Preferences().update_posterior(features, -0.5)
    assert posterior.covariance == pytest.approx(covariance)
    assert posterior.mean == pytest.approx(covariance @ features * 2 * 30 * -0.5)


@pytest.mark.parametrize("name", PREFERENCE_LEARNERS)
def test_random_text_keeps_weights_bounded_and_covariance_positive_definite(name):
    rng, preferences = random.Random(0), Preferences()
    words = " ".join(item.text for item in load_utterances("development")).split()
    words += ["\0", "\n", "'", "|", "ß", "٣", "_", "x" * 60]
    for _ in range(300):
        utterance = " ".join(rng.choices(words, k=rng.randrange(12)))[:MAX_UTTERANCE_LENGTH]
        result = PREFERENCE_LEARNERS[name](
            utterance, RecentSteps.from_steps(["spell", "teach", "cue"]), preferences
        )
        assert result.references or result.preferences is preferences
        preferences = Preferences.from_dict(json.loads(json.dumps(result.preferences.to_dict())))
        assert all(-1 <= weight <= 1 for weight in preferences.get_weights().values())
        assert np.linalg.eigvalsh(preferences.covariance).min() > 0


def run_feedback_command(*arguments):
    return CliRunner().invoke(app, ["feedback", *arguments])


def test_command_prints_weight_changes():
    change = json.loads(run_feedback_command("too many quizzes").stdout)
    assert list(change) == list(PREFERENCE_FEATURES) and format_signs(change) == "questions-"
    assert json.loads(run_feedback_command("too", "many", "quizzes").stdout) == change
    assert (
        format_signs(json.loads(run_feedback_command("that was great", "--after", "cue").stdout))
        == "cues+"
    )
    assert (
        format_signs(json.loads(run_feedback_command("typing", "--learner", "literal").stdout))
        == ""
    )
    assert set(ParserName) == set(PREFERENCE_LEARNERS)


def test_command_reports_unparsed_text_and_rejects_invalid_input():
    result = run_feedback_command("flibber")
    assert result.exit_code == 0 and format_signs(json.loads(result.stdout)) == ""
    assert "nothing changes" in result.stderr
    assert "not understood" in run_feedback_command("less typing and more grammar").stderr
    assert "at most 500" in str(run_feedback_command("a" * 501).exception)
    assert "not 'dance'" in str(run_feedback_command("good", "--after", "dance").exception)
