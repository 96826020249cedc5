"""Exported trials are in chronological order when a session was resumed after another."""

import random
from io import StringIO

import pytest

from desktop.cli.teacher_options import read_trials, read_trials_table
from desktop.export.formats.trials import write_trials
from desktop.storage.repositories import sessions as sittings
from teacher.fitting.trials import build_histories
from tests.support.machines import read_table


def log_resume(machine, session, has_counter):
    latest_number = sittings.get_next_session_number(machine.store, session.learner) - 1
    machine.log_event(
        session, "resume", detail={"latest_number": latest_number} if has_counter else None
    )


def read_durations(path):
    """Return the `seconds` of each trial in the file at `path`, in the order in which `keenly fit`
    and `keenly predict` process the trials.
    """
    (history,) = build_histories(trial for _, trial in read_trials(read_trials_table(path), path))
    return [indexed_trial.trial.seconds for indexed_trial in history]


@pytest.mark.parametrize("has_counter", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_interleaved_sessions_export_in_chronological_order(here, tmp_path, seed, has_counter):
    rng, learner, sessions, expected = random.Random(seed), here.create_learner(), [], []
    for _ in range(12):
        here.advance_clock(hours=1)
        if sessions and rng.random() < 0.5:
            session = rng.choice(sessions)
            if here.store.fetch_value("SELECT 1 FROM events WHERE sitting = ?", (session.id,)):
                log_resume(here, session, has_counter)
        else:
            sessions.append(session := here.begin_session(learner))
        for _ in range(rng.randint(0, 3)):
            expected.append(len(expected) + 1.0)
            here.log_event(session, "ask", correct=True, seconds=2 * expected[-1])
    with (tmp_path / "trials.csv").open("w", newline="") as file:
        write_trials(here.store.path, file)
    assert read_durations(here.store.path) == read_durations(tmp_path / "trials.csv") == expected


def test_order_is_preserved_when_onsets_never_decrease(here):
    learner = here.create_learner()
    here.log_event(first := here.begin_session(learner), "ask", correct=True, seconds=20)
    here.log_event(here.begin_session(learner), "ask", correct=True, seconds=2)
    log_resume(here, first, has_counter=False)
    here.log_event(first, "ask", correct=True, seconds=4)
    assert read_durations(here.store.path) == [10, 1, 2]


@pytest.mark.parametrize("days", [(-400, 0), (0, -400), (400, -400), (-400, 800)])
def test_session_counter_orders_resume_despite_clock_changes(here, days):
    learner = here.create_learner()
    first = here.begin_session(learner)
    for _ in range(2):
        here.log_event(first, "teach")
    here.advance_clock(days=days[0])
    here.log_event(second := here.begin_session(learner), "teach")
    here.advance_clock(days=days[1])
    log_resume(here, first, has_counter=True)
    here.log_event(first, "teach")
    write_trials(here.store.path, file := StringIO())
    session_ids = [line.split(",")[1] for line in file.getvalue().splitlines()[1:]]
    assert session_ids == [first.id, first.id, second.id, first.id]


def test_predictions_do_not_depend_on_later_answers(here, invoke_keenly, tmp_path):
    learner = here.create_learner()
    first = here.begin_session(learner)
    for word in range(3):
        here.log_event(first, "teach", word)
    second = here.log_lesson(learner)
    log_resume(here, first, has_counter=False)
    for word in range(4):
        here.log_event(first, "ask", word, correct=True)

    def run_prediction():
        invoke_keenly("predict", here.store.path, "-o", tmp_path / "out.csv")
        rows = read_table(tmp_path / "out.csv")
        return [row["p_correct"] for row in rows if row["session"] == second.id]

    expected = run_prediction()
    here.store.execute("UPDATE events SET correct = NOT correct WHERE sitting = ?", (first.id,))
    assert any(expected) and run_prediction() == expected
