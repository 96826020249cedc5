import random
from dataclasses import replace

import pytest

from desktop.features.classroom.assignments import Assignment, read_assignment
from desktop.features.classroom.learner_progress import AlertReason, WordStatus
from desktop.features.classroom.result_sources import GradedAnswer
from desktop.features.study.participant import Participant
from desktop.session.config import SessionConfig
from desktop.session.view_states import FailedTestState, QuestionState, ResultState
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle, save_bundle
from desktop.sync.profile_merging import merge_profiles
from teacher.core.guessing import find_above_chance
from tests.desktop.features.classroom.simulated_classroom import LESSON
from tests.support.session_driver import START_TIME, ConstantCamera


def test_assignment_configures_sessions_only_for_its_class(session_driver, tmp_path):
    path = tmp_path / "Week 1.toml"
    path.write_text(
        'Class = 5\ncourse = "ten words"\ngoal = "Spell"\npass_mark = 70\nresults = "in"'
    )
    assignment = read_assignment(path, session_driver.services.courses.library)
    assert (assignment.title, assignment.results_directory) == ("Week 1", tmp_path / "in")
    session_driver.classroom.assignments.save_assignment(
        replace(assignment, lesson_selection=LESSON)
    )
    session_driver.classroom.assignments.save_assignment(assignment)
    assert session_driver.classroom.assignments.list_assignments() == [assignment]
    assert session_driver.start_session().session.goal == "recognise"
    session_driver.finish_session()

    session_driver.profile = session_driver.services.profiles.save_profile(
        replace(session_driver.profile, class_name="5")
    )
    assert not assignment.get_passed_lessons(session_driver.store, session_driver.profile.id)
    session = session_driver.start_session().session
    assert (session.goal, session.pass_mark, session_driver.runner.lesson.needed) == (
        "spell",
        0.7,
        7,
    )
    session_driver.finish_session()
    assert assignment.get_passed_lessons(session_driver.store, session_driver.profile.id) == {
        "ten-words"
    }


def test_invalid_assignment_is_reported_and_does_not_block_lessons(session_driver):
    directory = session_driver.classroom.assignments.directory
    directory.mkdir()
    (directory / "bad.toml").write_text('\ncourse = "klingon"')
    assignments, errors = session_driver.classroom.assignments.read_files()
    assert not assignments and "line 2: there is no course" in errors[directory / "bad.toml"]
    assert session_driver.start_session().session.terms is None


def test_gradebook_shows_word_statuses_and_alerts(simulated_classroom):
    ana, bo, cy = map(simulated_classroom.create_machine, ("Ana", "Bo", "Cy"))
    ana.start_session()
    ana.finish_session(
        wrong=lambda question: question.question_count and question.word.entry.word == "koto"
    )
    cy.update_settings(minutes=4)
    cy.start_session()
    while not isinstance(cy.runner.screen, ResultState):
        cy.view_screen(1)
        cy.runner.submit_response(0) if isinstance(
            cy.runner.screen, QuestionState
        ) else cy.runner.advance_screen()
    simulated_classroom.submit_results(ana, bo, cy)

    gradebook = simulated_classroom.read_gradebook()
    first, second, third = gradebook.rows
    assert [row.profile.name for row in gradebook.rows] == ["Cy", "Ana", "Bo"]
    assert {AlertReason.ONE_KEY, AlertReason.OUT_OF_TIME} <= set(first.alerts) and not first.passed
    word_statuses = {
        word.word: word_status
        for word, word_status in zip(gradebook.words, second.word_statuses, strict=True)
    }
    assert word_statuses.pop("koto") == WordStatus.STRUGGLING and set(word_statuses.values()) == {
        WordStatus.KNOWN
    }
    assert second.passed and not second.alerts
    assert second.seconds == ana.runner.screen.seconds
    assert not third.has_started and set(third.word_statuses) == {WordStatus.NOT_MET}

    harder = simulated_classroom.read_gradebook(replace(LESSON, goal="spell")).rows[1]
    assert not harder.passed and WordStatus.KNOWN not in harder.word_statuses
    assert not simulated_classroom.read_gradebook(class_name="5B").rows


def test_random_answers_mark_no_word_known(simulated_classroom):
    cy, rng = simulated_classroom.create_machine("Cy"), random.Random(1)
    runner = cy.start_session()
    while not isinstance(screen := runner.screen, ResultState):
        cy.view_screen(4)
        is_question = isinstance(screen, QuestionState)
        runner.submit_response(
            rng.randrange(len(screen.pictures))
        ) if is_question else runner.advance_screen()
    assert sum(event["correct"] or 0 for event in cy.load_events()) > 20
    simulated_classroom.submit_results(cy)
    assert set(simulated_classroom.read_gradebook().rows[0].word_statuses) == {
        WordStatus.LEARNING,
        WordStatus.STRUGGLING,
    }


def test_final_test_answers_count_only_if_score_is_above_chance(simulated_classroom):
    for name, right in (("Ana", 3), ("Bo", 8)):
        driver = simulated_classroom.create_machine(name)
        driver.start_session(config=SessionConfig(test_only_phase="pretest"))
        driver.finish_session(wrong=lambda question, right=right: question.number > right)
        simulated_classroom.submit_results(driver)
    assert [
        row.word_statuses.count(WordStatus.KNOWN)
        for row in simulated_classroom.read_gradebook().rows
    ] == [0, 8]


def test_pass_with_low_pass_mark_marks_correct_words_known(simulated_classroom):
    ana = simulated_classroom.create_machine("Ana")
    ana.start_session(config=SessionConfig(pass_mark=0.6))
    seen = ana.run_until(ResultState, wrong=lambda question: question.number in (2, 4, 6, 8))
    assert not any(isinstance(screen, FailedTestState) for screen in seen)
    simulated_classroom.submit_results(ana)
    (row,) = simulated_classroom.read_gradebook().rows
    assert row.passed and row.word_statuses.count(WordStatus.KNOWN) == 6


@pytest.mark.parametrize(
    ("exercise_type", "choices", "needed"), [("recognise", 2, 14), ("hear", 4, 6), ("spell", 1, 2)]
)
def test_minimum_correct_run_length_is_above_chance(exercise_type, choices, needed):
    right = GradedAnswer("word", exercise_type, True, False, choices).score
    assert find_above_chance([right] * needed) == [True] * needed
    assert not any(find_above_chance([right] * (needed - 1)))


def test_correct_run_does_not_validate_later_guesses():
    right, wrong = (
        GradedAnswer("word", "recognise", value, False, 2).score for value in (True, False)
    )
    above_chance = find_above_chance([right] * 200 + [wrong, wrong, right, right] * 10)
    assert all(above_chance[:200]) and not any(above_chance[200:])


def test_future_dated_session_is_ordered_by_number(simulated_classroom):
    ana = simulated_classroom.create_machine("Ana")
    ana.clock.start = START_TIME.replace(year=2037)
    ana.start_session()
    ana.finish_session(
        wrong=lambda question: question.question_count and question.word.entry.word == "koto"
    )
    ana.clock.start = START_TIME
    ana.start_session()
    ana.finish_session()
    simulated_classroom.submit_results(ana)
    assert set(simulated_classroom.read_gradebook().rows[0].word_statuses) == {WordStatus.KNOWN}


def test_gradebook_deduplicates_sessions_and_reports_damaged_file(simulated_classroom):
    ana, second_ana = (
        simulated_classroom.create_machine("Ana"),
        simulated_classroom.create_machine("Ana"),
    )
    ana.start_session()
    ana.run_step()
    save_bundle(ana.store, simulated_classroom.shared_directory / f"old stick{BUNDLE_SUFFIX}")
    (damaged := simulated_classroom.shared_directory / f"damaged{BUNDLE_SUFFIX}").write_bytes(
        b"PK\3\4 half a file"
    )
    assert [row.seconds for row in simulated_classroom.read_gradebook().rows] == [3]
    ana.run_step()
    simulated_classroom.submit_results(ana, second_ana)
    gradebook = simulated_classroom.read_gradebook()
    assert sorted(row.seconds for row in gradebook.rows) == [0, 6]
    assert gradebook.unreadable_paths == (damaged,)
    simulated_classroom.shared_directory.rename(simulated_classroom.directory / "unplugged")
    assert simulated_classroom.read_gradebook().unreadable_paths == (
        simulated_classroom.shared_directory,
    )


def test_submission_excludes_readings_beliefs_and_typed_text(simulated_classroom):
    ana = simulated_classroom.create_machine("Ana")
    ana.update_settings(goal="spell")
    ana.start_session(camera=ConstantCamera())
    while (
        not isinstance(ana.runner.screen, QuestionState)
        or ana.runner.screen.exercise_type != "spell"
    ):
        ana.run_step()
    ana.run_step(correct=False)
    simulated_classroom.submit_results(ana)
    (path,) = simulated_classroom.shared_directory.iterdir()
    assert ana.count_rows("readings") and b"no idea" not in path.read_bytes()
    with open_bundle(path) as submission:
        assert submission.fetch_value("SELECT count(*) FROM events") == ana.count_rows("events")
        for table in ("readings", "beliefs", "estimates"):
            assert not submission.fetch_rows(f"SELECT * FROM {table}")


def test_deleting_learner_retracts_submission(simulated_classroom):
    ana = simulated_classroom.create_machine("Anastasia")
    ana.classroom.assignments.save_assignment(
        Assignment("Week 1", LESSON, results_directory=simulated_classroom.shared_directory)
    )
    ana.start_session()
    ana.run_step()
    simulated_classroom.submit_results(ana)
    save_bundle(ana.store, simulated_classroom.directory / f"stick{BUNDLE_SUFFIX}")
    ana.services.profiles.delete_profile(ana.profile)
    assert not any(
        b"Anastasia" in path.read_bytes() for path in simulated_classroom.shared_directory.iterdir()
    )
    (simulated_classroom.directory / f"stick{BUNDLE_SUFFIX}").rename(
        simulated_classroom.shared_directory / f"stick{BUNDLE_SUFFIX}"
    )
    assert not simulated_classroom.read_gradebook().rows


def test_deleting_learner_retracts_submission_of_removed_assignment(simulated_classroom):
    ana = simulated_classroom.create_machine("Anastasia")
    assignment = ana.classroom.assignments.save_assignment(
        Assignment("Week 1", LESSON, results_directory=simulated_classroom.shared_directory)
    )
    simulated_classroom.submit_results(ana)
    assignment.unlink()
    ana.services.profiles.delete_profile(ana.profile)
    assert not any(
        b"Anastasia" in path.read_bytes() for path in simulated_classroom.shared_directory.iterdir()
    )


def test_merged_profiles_share_row_and_participants_are_excluded(simulated_classroom, create_study):
    driver = simulated_classroom.create_machine("Ana")
    driver.start_session()
    driver.run_step()
    simulated_classroom.submit_results(driver)
    primary = driver.services.profiles.create_profile("Ana María", "🦊")
    merge_profiles(driver.store, primary.id, driver.profile.id)
    Participant(driver.services, create_study(), 1).record_consent()
    save_bundle(driver.store, simulated_classroom.shared_directory / f"stick{BUNDLE_SUFFIX}")
    assert [
        (row.profile.name, row.seconds) for row in simulated_classroom.read_gradebook().rows
    ] == [("Ana María", 3)]
