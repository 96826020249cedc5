"""Durability of answers when the process is killed."""

import random
import subprocess
import sys

from desktop.session.view_states import QuestionState
from tests.support.paths import CHECKOUT
from tests.support.session_driver import SessionDriver

LEARNER_SCRIPT = """
from desktop.session.view_states import QuestionState, ResultState
from tests.support.session_driver import SessionDriver

driver = SessionDriver()
driver.update_settings(minutes=600)
runner = driver.start_session()
while not isinstance(screen := runner.screen, ResultState):
    # Fail every test, so that the lesson is still unfinished after the last kill.
    driver.run_step(correct=not (isinstance(screen, QuestionState) and screen.number in (1, 2)))
    if isinstance(screen, QuestionState):
        print(screen.number, flush=True)
"""


def collect_answers_until_kill(should_kill):
    with subprocess.Popen(
        [sys.executable, "-c", LEARNER_SCRIPT], stdout=subprocess.PIPE, cwd=CHECKOUT
    ) as process:
        numbers = []
        for line in process.stdout:
            numbers.append(int(line))
            if should_kill(numbers):
                break
        process.kill()
        numbers += map(int, process.stdout.read().split())
    assert numbers
    return numbers


def test_acknowledged_answers_persist_after_kill_and_lesson_resumes():
    rng, saved_count = random.Random(0), 0
    kill_conditions = [lambda numbers, n=n: len(numbers) == n for n in rng.sample(range(1, 12), 3)]
    for should_kill in [*kill_conditions, lambda numbers: numbers[-1] == 3]:
        acknowledged_count = len(collect_answers_until_kill(should_kill))
        driver = SessionDriver()
        with driver.services:
            assert driver.store.fetch_value("PRAGMA integrity_check") == "ok"
            answers = [event for event in driver.load_events() if event["correct"] is not None]
            # One further answer may have been committed but not yet acknowledged.
            assert len(answers) - saved_count - acknowledged_count in (0, 1)
            saved_count = len(answers)

    driver = SessionDriver()
    with driver.services:
        assert (
            driver.services.courses.get_home_summary(driver.profile).next_activity.kind == "resume"
        )
        tested_count = sum(event["kind"] == "test" for event in driver.load_events()) % 10
        screen = driver.start_session().screen
        assert (screen.number if isinstance(screen, QuestionState) else 0) == (
            tested_count and tested_count + 1
        )
        assert driver.finish_session().outcome == "passed" and driver.load_outcomes() == ["passed"]
