from collections import Counter
from math import inf, nan

import numpy as np
import pytest

from teacher import NO_ANSWER, Ask, Cue, Lesson, Outcome, Policy, StudentModel, Teach, Teacher, Test
from teacher.core.guessing import compute_guess_pass_probability
from teacher.policy.stimulus_selection import StimulusSelector
from teacher.registry import TEACHER_REGISTRY
from teacher.simulation import sample_learner
from teacher.simulation.episode import run_episode
from teacher.simulation.lesson_generator import sample_pictures


def sample_lesson_and_learner(seed, word_count=10, **options):
    rng = np.random.default_rng(seed)
    lesson = Lesson(sample_pictures(word_count, rng), **options)
    return lesson, sample_learner(lesson, rng)


@pytest.mark.parametrize("seed", range(12))
def test_actions_satisfy_mask_constraints(seed):
    lesson, learner = sample_lesson_and_learner(seed, word_count=(4, 10, 16)[seed % 3])
    teacher = Teacher(lesson, seed)
    pictures = {word: [] for word in lesson.words}
    cues, exposures, needs_review = 0, 0, set()
    for action, outcome, _ in run_episode(teacher, learner):
        cues = cues + 1 if isinstance(action, Cue) else 0
        exposures = exposures + 1 if isinstance(action, Teach) else 0
        assert cues <= 2 and exposures <= 5
        match action:
            case Teach(word, picture):
                pictures[word].append(picture)
                needs_review.discard(word)
            case Ask(word, options):
                assert pictures[word], "word was asked before it was introduced"
                assert 2 <= len(options) <= 4
                pictures[word].append(lesson.find_correct_picture(word, options))
                needs_review.discard(word)
            case Test():
                assert all(pictures.values()) and not needs_review, (
                    "test started with pending words"
                )
                needs_review = {word for word in lesson.words if outcome.answers[word] != word}
    assert all(len(set(seen)) > 1 for seen in pictures.values() if len(seen) > 2)


def test_teacher_is_faster_than_baselines_in_simulation():
    seconds, passes = Counter(), Counter()
    for seed in range(24):
        for name in ("keenly", "flashcards", "heuristic"):
            lesson, learner = sample_lesson_and_learner(seed)
            *_, (_, _, passed) = run_episode(TEACHER_REGISTRY[name].build(lesson, seed), learner)
            seconds[name] += np.log(learner.clock) / 24
            passes[name] += passed
    assert passes["keenly"] >= max(passes["flashcards"], 22)
    assert np.exp(seconds["heuristic"] - seconds["keenly"]) > 1.7
    assert seconds["flashcards"] > seconds["keenly"]


def answer_randomly(teacher, rng):
    action, word_count = teacher.choose(), len(teacher.lesson.words)
    answers = {
        Ask: lambda: (rng.choice(action.pictures),),
        Test: lambda: rng.choice(word_count, word_count),
    }
    teacher.observe(action, Outcome(3, tuple(answers.get(type(action), tuple)())))
    return action


@pytest.mark.parametrize(("word_count", "pass_mark"), [(3, 0.6), (4, 0.75), (10, 0.9)])
def test_random_guessing_rarely_starts_a_test(word_count, pass_mark):
    tests = 0
    for seed in range(6):
        teacher = Teacher(Lesson(np.eye(word_count), pass_mark), seed)
        rng = np.random.default_rng(seed)
        tests += sum(isinstance(answer_randomly(teacher, rng), Test) for _ in range(200))
    assert tests / 6 < 2


@pytest.mark.parametrize(
    ("word_count", "required_count", "choice_count", "probability"),
    [(3, 2, 3, 7 / 27), (1, 1, 0, 0.02), (2000, 1, 4, 1)],
)
def test_guess_pass_probability_matches_binomial_tail(
    word_count, required_count, choice_count, probability
):
    assert compute_guess_pass_probability(
        word_count, required_count, choice_count
    ) == pytest.approx(probability)


def test_learner_passes_soon_after_guessing_stops():
    lesson, learner = sample_lesson_and_learner(0, word_count=4, pass_mark=0.75)
    teacher, rng = Teacher(lesson), np.random.default_rng(0)
    for _ in range(100):
        answer_randomly(teacher, rng)
    learner.known[:] = True
    steps = list(run_episode(teacher, learner))
    assert steps[-1][2] and len(steps) < 40


@pytest.mark.parametrize("use_confusable", [True, False])
def test_confusable_distractor_is_offered_only_when_requested(use_confusable):
    pictures = np.vstack([np.eye(8), [0.6, 0, 0, 0.4, 0, 0, 0, 0]])
    selector, confusion = StimulusSelector(Lesson(pictures), np.random.default_rng(0)), np.eye(5)[0]
    for seed in range(20):
        rng = np.random.default_rng(seed)
        ask = selector.select_question(
            0, "recognise", 2, confusion, [], rng, use_confusable=use_confusable
        )
        assert (3 in ask.pictures) == use_confusable


@pytest.mark.parametrize("name", TEACHER_REGISTRY)
def test_replaying_a_log_restores_teacher_state(name):
    lesson, learner = sample_lesson_and_learner(1)
    live, resumed = (TEACHER_REGISTRY[name].build(lesson, 7) for _ in range(2))
    for _, (action, outcome, _) in zip(range(45), run_episode(live, learner), strict=False):
        resumed.observe(action, outcome)
    assert resumed.choose() == live.choose()


@pytest.mark.parametrize("goal", ["spell", "hear"])
def test_every_word_is_asked_in_goal_exercise_type_before_test(goal):
    lesson, learner = sample_lesson_and_learner(2, word_count=6, goal=goal, pass_mark=0.8)
    practised = set()
    for action, _, _ in run_episode(Teacher(lesson), learner):
        if isinstance(action, Ask) and action.form == goal:
            practised.add(action.word)
        assert not isinstance(action, Test) or practised == set(lesson.words)
    assert practised


def test_distractors_and_test_pictures_are_never_taught():
    pictures = np.vstack([np.eye(6)] * 3)
    lesson = Lesson(pictures, 0.6, words=[1, 3, 5], test_pictures=range(12, 18), cues=())
    for action, _, _ in run_episode(
        Teacher(lesson), sample_learner(lesson, np.random.default_rng(0))
    ):
        assert not isinstance(action, Cue)
        if not isinstance(action, Test):
            assert action.word in (1, 3, 5)
            assert max(getattr(action, "pictures", None) or [action.picture]) < 12


@pytest.mark.parametrize("goal", ["recognise", "spell"])
def test_review_starts_with_test_unless_recall_is_low(goal):
    lesson = Lesson(np.eye(8), 7 / 8, goal=goal)
    fresh, decayed = (Teacher(lesson, recall=dict.fromkeys(range(8), p)) for p in (0.9, 0.5))
    assert fresh.choose() == Test() != decayed.choose()


def test_word_reported_known_is_skipped_after_correct_answer():
    lesson, learner = sample_lesson_and_learner(3)
    teacher = Teacher(lesson)
    teacher.report_known(4)
    check = teacher.create_check_question(4)
    teacher.observe(check, Outcome(2, (lesson.find_correct_picture(4, check.pictures),)))
    for action, _, _ in run_episode(teacher, learner):
        if isinstance(action, Test):
            break
        assert getattr(action, "word", None) != 4


def test_preferences_change_actions_but_not_belief():
    def measure_question_fraction(weight):
        action_counts = Counter()
        for seed in range(6):
            lesson, learner = sample_lesson_and_learner(seed)
            teacher = Teacher(lesson, seed)
            before = teacher.summary()
            teacher.prefer({"questions": weight})
            assert teacher.summary() == before
            action_counts.update(type(action) for action, _, _ in run_episode(teacher, learner))
        return action_counts[Ask] / action_counts.total()

    assert measure_question_fraction(-1) < measure_question_fraction(1) - 0.08


@pytest.mark.parametrize(
    ("pictures", "options", "message"),
    [
        ([], {}, "table"),
        ([[1, 0], [0]], {}, "table"),
        ([[0.5, 0.2], [0, 1]], {}, "picture 0"),
        ([[1, 0], [nan, 1]], {}, "picture 1"),
        ([[1.5, -0.5], [0, 1]], {}, "negative"),
        ([[1, 0], [1, 0]], {}, "shows word 1"),
        (np.eye(2), {"pass_mark": 90}, "pass mark"),
        (np.eye(2), {"words": [0, 0]}, "only once"),
        (np.eye(2), {"words": [2]}, "does not exist"),
        (np.eye(2), {"goal": "sing"}, "goal"),
    ],
)
def test_invalid_lesson_raises_value_error(pictures, options, message):
    with pytest.raises(ValueError, match=message):
        Lesson(pictures, **options)


@pytest.mark.parametrize(
    ("action", "outcome"),
    [
        *((Teach(0, 0), Outcome(seconds)) for seconds in (-1, nan, inf, "3")),
        *((Teach(0, 0), Outcome(1, engagement=engagement)) for engagement in (-0.1, 1.1, nan)),
        (Teach(0, 1), Outcome(1)),
        (Teach(-1, 2), Outcome(1)),
        (Teach(0, 0), Outcome(1, (0,))),
        (Ask(0, (0, 1)), Outcome(1)),
        (Ask(0, (0, 1)), Outcome(1, 0)),
        (Ask(0, (0, 1)), Outcome(1, (2,))),
        (Ask(0, (1, 2)), Outcome(1, (1,))),
        (Ask(0, (0, 1, 1)), Outcome(1, (0,))),
        (Test(), Outcome(1, (0, 1))),
        (Test(), Outcome(1, (0, 1, 3), gap_seconds=50)),
        (Cue("shout"), Outcome(1)),
        ("teach", Outcome(1)),
    ],
)
def test_invalid_outcome_leaves_belief_unchanged(action, outcome):
    teacher, control = Teacher(Lesson(np.eye(3))), Teacher(Lesson(np.eye(3)))
    with pytest.raises(ValueError, match=r"\w+"):
        teacher.observe(action, outcome)
    for instance in (teacher, control):
        instance.observe(Ask(0, (0, 1)), Outcome(2, (1,), 0.5))
    assert (teacher.summary(), teacher.choose()) == (control.summary(), control.choose())


@pytest.mark.parametrize("seed", range(8))
def test_valid_outcomes_keep_probabilities_in_range(seed):
    rng = np.random.default_rng(seed)
    word_count = int(rng.integers(2, 9))
    teacher = Teacher(Lesson(sample_pictures(word_count, rng), rng.choice([0.5, 0.9, 1])), seed)
    for _ in range(120):
        action = Test() if rng.random() < 0.05 else teacher.choose()
        answers = ()
        if isinstance(action, Ask):
            answers = (rng.choice([*action.pictures, NO_ANSWER]),)
        elif isinstance(action, Test):
            answers = tuple(rng.integers(-1, word_count, word_count))
        seconds, gap = rng.choice([0, 1e-9, 0.3, 3, 3, 1e4, 1e7, 1e10], 2)
        engagement = rng.choice([None, 0.0, 1.0, 0.5])
        teacher.observe(action, Outcome(seconds, answers, engagement, gap_seconds=gap))
        summary = teacher.summary()
        probabilities = [*summary.knowledge, summary.attention, summary.pass_chance]
        assert all(0 <= probability <= 1 + 1e-6 for probability in probabilities)


@pytest.mark.parametrize("file_class", [StudentModel, Policy])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        '{"format": 2}',
        '{"format": "1"}',
        '{"format": 1, "student_model": {"rate": -1}}',
    ],
)
def test_invalid_model_or_policy_error_includes_path(tmp_path, file_class, text):
    (tmp_path / "wrong.json").write_text(text)
    with pytest.raises(ValueError, match=r"wrong\.json is not a"):
        file_class.load(tmp_path / "wrong.json")
