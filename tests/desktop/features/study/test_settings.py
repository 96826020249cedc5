"""The machine details that study sessions log, and the options of `keenly study`."""

from importlib.resources import files

import pytest

from desktop.config.data_directory import STORE_NAME
from desktop.features.study.design import read_example
from desktop.storage.repositories.sessions import compute_document_id
from desktop.storage.store import Store
from keenly_common.errors import UserError
from perception.models import get_model_identifier
from teacher import Policy, StudentModel
from tests.desktop.features.study.test_running import enrol_participant, start_step
from tests.support.study_files import STUDY_HEADER, format_arm

SHIPPED_POLICY_PATH = files("teacher.policy") / "shipped.json"


@pytest.mark.parametrize("camera", ["use", "record", "off"])
def test_engagement_model_change_replaces_session(
    session_driver, create_study, tmp_path, monkeypatch, camera
):
    participant = enrol_participant(
        session_driver, create_study(arms=format_arm("keenly", f'camera = "{camera}"'))
    )
    shipped = get_model_identifier()
    assert (
        start_step(session_driver, participant).session.id
        == start_step(session_driver, participant).session.id
    )
    (model_path := tmp_path / "own.onnx").write_bytes(b"another model")
    monkeypatch.setenv("KEENLY_ENGAGEMENT_MODEL", str(model_path))
    start_step(session_driver, participant)
    expected = [(shipped, "replaced"), (get_model_identifier(), None)]
    rows = session_driver.store.fetch_rows(
        "SELECT engagement_model, outcome FROM sittings ORDER BY number"
    )
    assert rows == ([(None, None)] if camera == "off" else expected)
    assert shipped != get_model_identifier()


def test_a_replaced_session_does_not_restart_the_time_limit(session_driver, create_study):
    header = STUDY_HEADER.replace("30", "0.5")
    start_step(session_driver, enrol_participant(session_driver, create_study(header=header)))
    for _ in range(6):
        session_driver.run_step()
    start_step(
        session_driver,
        enrol_participant(session_driver, create_study("translations = true", header=header)),
    )
    assert (
        session_driver.finish_session().outcome == "time_up"
        and session_driver.count_rows("sittings") == 2
    )
    assert 30 <= session_driver.store.fetch_value("SELECT total(seconds) FROM events") <= 36


def test_simulated_participants_follow_the_model_and_log_it(write_study_file, run_keenly, tmp_path):
    study, seconds = (
        write_study_file(arms=format_arm("flashcards"), header=STUDY_HEADER.replace("30", "10")),
        [],
    )
    for rate in (0.5, 3.0):
        (model := StudentModel(rate=rate)).save(model_path := tmp_path / "model.json")
        options = ("--model", model_path, "--policy", SHIPPED_POLICY_PATH)
        run_keenly("study", study, "--simulate", "1", *options, data=tmp_path / str(rate))
        with Store(tmp_path / str(rate) / STORE_NAME) as store:
            documents = (model.to_dict(), Policy.load(SHIPPED_POLICY_PATH).to_dict())
            expected = tuple(map(compute_document_id, documents))
            assert store.fetch_rows("SELECT model, policy FROM sittings") == [expected]
            seconds.append(store.fetch_value("SELECT total(seconds) FROM events"))
    # The flashcard teacher ignores `StudentModel`, so a difference in `seconds` shows that the
    # simulated participants used the model.
    assert seconds[0] > seconds[1]


@pytest.mark.parametrize(
    "options",
    [
        ("--simulate", "1", "--students", "100"),
        ("--simulate", "1", "--power", "0.9"),
        ("--arms", "1", "--simulate", "1"),
        ("--arms", "1", "--policy", SHIPPED_POLICY_PATH),
    ],
)
def test_conflicting_options_are_rejected(write_study_file, run_keenly, options):
    with pytest.raises(UserError, match=f"{options[0]} cannot be combined with {options[2]}"):
        run_keenly("study", write_study_file(), *options)


def test_the_example_replaces_only_an_unedited_example(run_keenly, tmp_path):
    for _ in range(2):
        run_keenly("study", "--example", path := tmp_path / "new.toml")
    path.write_text(edited := read_example().replace("2012 ", "2013 "), encoding="utf-8")
    for protected in (path, tmp_path / STORE_NAME):
        with pytest.raises(UserError, match="Choose another name"):
            run_keenly("study", "--example", protected)
    assert path.read_text(encoding="utf-8") == edited


@pytest.mark.parametrize("camera", ["record", "off"])
def test_example_consent_triggers_warning_if_arm_uses_camera(write_study_file, run_keenly, camera):
    path = write_study_file(
        header=read_example().replace('camera = "off"', f'camera = "{camera}"'), arms=""
    )
    output = run_keenly("study", path, "--students", 0)
    assert ("but these arms use it: optimised" in output) == (camera == "record")
