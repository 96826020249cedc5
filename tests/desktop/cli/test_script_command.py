"""`keenly script` and `keenly courses`, driven through a subprocess as external programs do."""

import json
import os
import subprocess
import sys

import pytest

from desktop.app.bootstrap import open_services
from teacher.core.exercise_spec import EXERCISE_SPECS
from tests.support.paths import CHECKOUT

COMMAND = [sys.executable, "-m", "desktop.cli"]
LESSON_OPTIONS = ("--course", "spanish", "--seed", "1")


def run_command(*arguments, stdin=b""):
    return subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, cwd=CHECKOUT, check=False
    )


def run_session(*options, choose_answer=lambda item: item["answer"], seconds=2.5, exit_code=0):
    """Run `keenly script` with `options`, replying to each screen after a simulated `seconds` and
    answering with `choose_answer`. Return the screens and the standard error text.
    """
    # Unset PYTHONUNBUFFERED so that the test detects a missing flush in `keenly script`, which
    # would block the loop that reads its output.
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    screens = []
    with subprocess.Popen(
        [*COMMAND, "script", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=CHECKOUT,
        env=environment,
        encoding="utf-8",
    ) as process:
        for line in process.stdout:
            screens.append(screen := json.loads(line))
            reply = {"seconds": seconds}
            if screen["screen"] == "question":
                reply["answers"] = [choose_answer(item) for item in screen["items"]]
            if screen["screen"] != "result":
                print(json.dumps(reply, ensure_ascii=False), file=process.stdin, flush=True)
        error_text = process.stderr.read()
    assert process.returncode == exit_code, error_text
    return screens, error_text


def select_screens(screens, screen_type):
    return [screen for screen in screens if screen["screen"] == screen_type]


@pytest.mark.parametrize("goal", EXERCISE_SPECS)
def test_correct_answers_pass_the_lesson(goal):
    screens, _ = run_session(*LESSON_OPTIONS, "--lesson", "2", "--goal", goal)
    assert screens[-1]["screen"] == "result" and screens[-1]["outcome"] == "passed"
    assert {screen["screen"] for screen in screens} >= {"teach", "question", "feedback", "notice"}
    questions = select_screens(screens, "question")
    assert {screen["phase"] for screen in questions} == {"practice", "test"}
    assert {screen["exercise"] for screen in questions if screen["phase"] == "test"} == {goal}
    for screen in questions:
        (item,) = screen["items"]
        assert item["word"] and item["meaning"] and "correct" not in item
        assert ("options" in item) == EXERCISE_SPECS[screen["exercise"]].has_choices
        assert item["answer"] in item.get("options", [item["word"]])
    assert all(screen["items"][0]["correct"] for screen in select_screens(screens, "feedback"))


def choose_wrong_answer(item):
    return next(text for text in item.get("options", ["zzz"]) if text != item["answer"])


@pytest.mark.parametrize("choose_answer", [choose_wrong_answer, lambda item: None])
def test_wrong_or_null_answers_reach_the_time_limit(choose_answer):
    screens, _ = run_session(*LESSON_OPTIONS, choose_answer=choose_answer, seconds=20)
    assert screens[-1]["outcome"] == "time_up" and screens[-1]["seconds"] >= 15 * 60
    assert {screen["items"][0]["correct"] for screen in select_screens(screens, "feedback")} == {
        False
    }


def test_equal_seeds_give_equal_screens():
    assert run_session(*LESSON_OPTIONS) == run_session(*LESSON_OPTIONS)


def test_returning_demo_learner_reviews_and_real_namesake_is_unchanged():
    with open_services() as services:
        real_profile = services.profiles.create_profile("Ada", "🦊")
    options = (*LESSON_OPTIONS, "--learner", "Ada")
    run_session(*options, "--date", "2027-03-01", "--goal", "spell")
    _, error_text = run_session(*options, "--date", "2027-03-01", "--review", exit_code=1)
    assert "Nothing in this course is due" in error_text
    screens, _ = run_session(*options, "--date", "2027-04-01", "--review")
    assert screens[0]["phase"] == "review" and screens[-1]["outcome"] == "passed"
    with open_services() as services:
        assert services.profiles.list_profiles() == [real_profile]
        rows = services.store.fetch_rows(
            "SELECT learner, purpose, day FROM sittings ORDER BY number"
        )
    assert [tuple(row[1:]) for row in rows] == [("demo", "2027-03-01"), ("demo", "2027-04-01")]
    assert rows[0][0] == rows[1][0] != real_profile.id


@pytest.mark.parametrize(
    ("stdin", "expected_message"),
    [
        (b"", "input ended before reply 1"),
        (b"\xff\n", "Reply 1 is not valid"),
        (b'{"seconds": 1}\n{"seconds": -1}\n', "Reply 2 is not valid: Expected `float` >= 0"),
        (b"{}\n", "missing required field `seconds`"),
        (b'{"seconds": 1}\n' * 50, "one answer for each item"),
        (b'{"seconds": 1, "answers": [" "]}\n' * 50, "not among the options"),
    ],
    ids=["end", "not_json", "negative", "no_seconds", "no_answers", "unknown_option"],
)
def test_invalid_reply_is_reported(stdin, expected_message):
    result = run_command("script", *LESSON_OPTIONS, stdin=stdin)
    assert result.returncode == 1 and expected_message in result.stderr.decode()


def test_blank_typed_answer_is_reported():
    def choose_answer(item):
        return item["answer"] if "options" in item else " "

    options = (*LESSON_OPTIONS, "--goal", "spell")
    assert "blank" in run_session(*options, choose_answer=choose_answer, exit_code=1)[1]


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("script --course latin", "no course 'latin'"),
        ("script --course spanish --lesson 0", "no lesson 0"),
        ("script --course spanish --goal sing", "no goal 'sing'"),
        ("script --course spanish --review", "needs --learner"),
        ("script --course spanish --date 9999-12-31", "needs a year"),
        ("courses latin", "no course 'latin'"),
    ],
)
def test_invalid_argument_is_reported(command_line, expected_message):
    result = run_command(*command_line.split())
    assert result.returncode and not result.stdout and expected_message in result.stderr.decode()


def test_courses_lists_ids_and_prints_three_columns_per_entry():
    def read_rows(*arguments):
        lines = run_command("courses", *arguments).stdout.decode().splitlines()
        return [line.split("\t") for line in lines]

    word_counts = {row[0]: int(row[3]) for row in read_rows()}
    rows = read_rows("spanish")
    assert len(rows) == word_counts["spanish"] and ["el perro", "dog", ""] in rows
    assert all(word and meaning and not example for word, meaning, example in rows)
