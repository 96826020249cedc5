import ast
import itertools
import random
import shutil
from pathlib import Path

import pytest

import desktop.session
from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.result_sources import read_source
from desktop.features.classroom.submission import submit_results
from desktop.session.lesson_selection import LessonSelection
from desktop.session.preferences import PREFERENCE_EVENT_KIND
from desktop.session.state import SessionState
from desktop.session.strategy_monitor import STRATEGY_EVENT_KINDS
from desktop.storage import tables
from desktop.storage.repositories import events
from desktop.storage.store import Store
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle, save_bundle
from desktop.sync.merge import merge_files
from desktop.sync.row_copying import get_column_names
from teacher import Cue
from tests.support.paths import CHECKOUT
from tests.support.session_driver import ConstantCamera, SessionDriver

RELEASE_SUBMISSION = CHECKOUT / "tests" / "compatibility/release_0_1_0/handed_in.keenly-records"


@pytest.fixture
def cue_every_fourth_step(monkeypatch):
    next_action = SessionState.choose_next_action

    def choose_action(state):
        is_due = state.step % 4 == 0 and not state.test_events
        return (Cue("chime"), None) if is_due else next_action(state)

    monkeypatch.setattr(SessionState, "choose_next_action", choose_action)


def dump_store(store):
    return {name: store.fetch_rows(f"SELECT * FROM {name}") for name in tables.MERGED_TABLES}


def dump_file(path):
    with open_bundle(path) as store:
        return dump_store(store)


def get_answers(store):
    return store.fetch_rows(
        "SELECT kind, word, answer FROM events WHERE kind IN ('teach', 'ask', 'test') "
        "ORDER BY sitting, sequence"
    )


def test_every_table_and_column_declares_sensitivity(session_driver):
    sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*sqlite_*'"
    assert {name: set(table.columns) for name, table in tables.TABLES.items()} == {
        name: set(get_column_names(session_driver.store, name))
        for (name,) in session_driver.store.fetch_rows(sql)
    }


def test_every_event_kind_declares_sensitivity():
    kinds = {*events.ACTION_KINDS, *STRATEGY_EVENT_KINDS, PREFERENCE_EVENT_KIND}
    logging_methods = ("create_event", "commit_annotation", "log_annotation")
    for path in Path(desktop.__file__).parent.rglob("*.py"):
        module = ast.parse(path.read_text(encoding="utf-8"))
        constants = {
            ast.unparse(node.targets[0]): node.value
            for node in module.body
            if isinstance(node, ast.Assign)
        }
        for node in ast.walk(module):
            is_call = isinstance(node, ast.Call) and node.args
            if is_call and ast.unparse(node.func).rpartition(".")[2] in logging_methods:
                argument = constants.get(ast.unparse(node.args[0]), node.args[0])
                if isinstance(argument, ast.Constant):
                    kinds.add(argument.value)
    assert kinds == tables.EVENT_KINDS.keys()


def test_submission_contains_only_answers_in_assigned_course(
    simulated_classroom, cue_every_fourth_step
):
    ana = simulated_classroom.create_machine("Ana")
    ana.start_session(camera=ConstantCamera())
    ana.runner.log_annotation("undeclared", detail={"secret": 1})
    ana.finish_session()
    expected_answers = get_answers(ana.store)
    ana.use_generated_course(10)
    ana.start_session()
    ana.run_step()
    simulated_classroom.submit_results(ana)
    (path,) = simulated_classroom.shared_directory.iterdir()
    with open_bundle(path) as submission:
        assert get_answers(submission) == expected_answers
        assert {name for name, rows in dump_store(submission).items() if rows} == {
            "learners", "sittings", "events", "documents", "words"
        }  # fmt: skip
        assert submission.fetch_value("SELECT count(*) FROM events") == len(expected_answers)
    for text in (b"chime", b"secret", b"palabra0", b"camera"):
        assert text not in path.read_bytes()


@pytest.mark.parametrize("seed", range(3))
def test_submission_is_independent_of_cue_positions(simulated_classroom, seed):
    ana, rng = simulated_classroom.create_machine("Ana"), random.Random(seed)
    ana.update_settings(cues=False)
    ana.start_session()
    ana.finish_session(wrong=lambda question: not question.question_count and rng.random() < 0.2)
    simulated_classroom.submit_results(ana)
    (path,) = simulated_classroom.shared_directory.iterdir()
    expected, expected_row = dump_file(path), simulated_classroom.read_gradebook().rows
    path.unlink()

    shifted, cue_count = [], 0
    for event in ana.store.fetch_dicts("SELECT * FROM events ORDER BY sequence"):
        is_cued = event["kind"] in ("teach", "ask") and rng.random() < 0.3
        for changes in [{"kind": "cue", "cue": "pause", "seconds": 9}] * is_cued + [{}]:
            offsets = {"sequence": cue_count, "step": cue_count, "onset": 9 * cue_count}
            moved = {name: event[name] + offset for name, offset in offsets.items()}
            delays = {"time": f"2027-03-02T02:{cue_count:02}:00.000Z", "gap_seconds": cue_count}
            shifted.append(event | moved | delays | changes)
            cue_count += bool(changes)
    ana.store.execute("DELETE FROM events")
    for event in shifted:
        ana.store.insert_row("events", event)
    ana.store.execute("UPDATE activity SET seconds = seconds + ?", (9 * cue_count,))
    ana.services.profiles.set_consent(ana.profile, True)
    ana.services.profiles.erase_readings(ana.profile)
    simulated_classroom.submit_results(ana)
    assert cue_count and dump_file(path) == expected

    path.unlink()
    save_bundle(ana.store, simulated_classroom.shared_directory / f"stick{BUNDLE_SUFFIX}")
    assert [row.seconds for row in simulated_classroom.read_gradebook().rows] == [
        row.seconds for row in expected_row
    ]


def test_merge_prefers_full_record_in_any_order(
    simulated_classroom, tmp_path, cue_every_fourth_step
):
    ana, files = simulated_classroom.create_machine("Ana"), {}

    def save_file(name):
        files[name] = tmp_path / f"{name}{BUNDLE_SUFFIX}"
        if name.endswith("hand-in"):
            simulated_classroom.submit_results(ana)
            shutil.copy(next(simulated_classroom.shared_directory.iterdir()), files[name])
        else:
            save_bundle(ana.store, files[name])

    ana.start_session(camera=ConstantCamera())
    for name in ("early hand-in", "early record"):
        for _ in range(7):
            ana.run_step()
        save_file(name)
    early_readings = ana.count_rows("readings")
    ana.finish_session()
    save_file("late hand-in")

    dumps = []
    for index, order in enumerate(itertools.permutations(files.values())):
        with Store(tmp_path / f"master {index}" / "keenly.db") as master:
            master.execute("PRAGMA synchronous = OFF")
            assert not merge_files(master, order).errors
            assert master.fetch_rows("SELECT outcome, seed FROM sittings") == [("passed", 1)]
            assert get_answers(master) == get_answers(ana.store)
            assert master.fetch_value("SELECT count(*) FROM readings") == early_readings
            dumps.append(dump_store(master))
            merge_files(master, [ana.store.path])
            assert dump_store(master) == dump_store(ana.store)
            merge_files(master, order)
            assert dump_store(master) == dump_store(ana.store)
    assert all(dump == dumps[0] for dump in dumps)


def test_submitted_session_is_not_resumed(simulated_classroom):
    ana = simulated_classroom.create_machine("Ana")
    first = ana.start_session().session
    ana.run_step()
    simulated_classroom.submit_results(ana)
    merge_files(simulated_classroom.instructor.store, [simulated_classroom.shared_directory])
    copy = SessionDriver(simulated_classroom.instructor.services.directory)
    with copy.services:
        assert copy.start_session().session.id != first.id


def test_earlier_results_remain_after_assigned_course_changes(simulated_classroom):
    ana = simulated_classroom.create_machine("Ana")
    ana.start_session()
    ana.run_step()
    simulated_classroom.submit_results(ana)
    submit_results(
        ana.store.path, ana.profile.id, simulated_classroom.shared_directory, ["spanish"]
    )
    assert [row.seconds for row in simulated_classroom.read_gradebook().rows] == [3]


@pytest.mark.parametrize("trigger", ["hand in", "erase readings"])
def test_version_1_submission_is_rewritten_without_private_data(
    simulated_classroom, tmp_path, trigger
):
    merge_files(simulated_classroom.instructor.store, [RELEASE_SUBMISSION])
    (profile,) = simulated_classroom.instructor.services.profiles.list_profiles()
    path = Path(
        shutil.copy(
            RELEASE_SUBMISSION,
            simulated_classroom.shared_directory / f"{profile.id}-0123abcd{BUNDLE_SUFFIX}",
        )
    )
    with open_bundle(path) as original:
        lesson = original.fetch_rows("SELECT course, lesson FROM sittings WHERE lesson != ''")[0]
        expected = [
            (summary.answers, summary.seconds)
            for summary in read_source(original, lesson).summaries
        ]
        assert expected and original.fetch_value("SELECT count(*) FROM activity")
    if trigger == "hand in":
        submit_results(
            simulated_classroom.instructor.store.path,
            profile.id,
            simulated_classroom.shared_directory,
            [lesson[0]],
        )
    else:
        selection = LessonSelection(lesson[0], (lesson[1],))
        simulated_classroom.instructor.classroom.assignments.save_assignment(
            Assignment("Week 1", selection, results_directory=simulated_classroom.shared_directory)
        )
        simulated_classroom.instructor.services.profiles.erase_readings(profile)
    with open_bundle(path) as clean:
        assert [
            (summary.answers, summary.seconds) for summary in read_source(clean, lesson).summaries
        ] == expected
        assert clean.fetch_rows("SELECT DISTINCT course FROM sittings") == [(lesson[0],)]
        assert not clean.fetch_rows("SELECT 1 FROM consents UNION ALL SELECT 1 FROM activity")
        assert not clean.fetch_rows("SELECT 1 FROM events WHERE kind = 'cue' OR gap_seconds")
