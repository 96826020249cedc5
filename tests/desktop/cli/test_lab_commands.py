import pytest

from desktop.cli.doctor import check_roster
from desktop.config import MachineConfig, load_machine_config
from desktop.features.diagnostics import devices
from desktop.features.diagnostics.storage import check_data_directory, check_machine_config
from desktop.storage.repositories.passwords import set_password
from tests.support.lab_files import ROSTER_CSV, write_machine_config
from tests.support.managed_store import open_managed_store
from tests.support.session_driver import START_TIME


def test_doctor_runs_all_checks_without_writing(invoke_keenly, data_directory, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    write_machine_config("sound = false")
    before = list(data_directory.iterdir())
    result = invoke_keenly("doctor")
    lines = [line.split() for line in result.stdout.splitlines() if line[:2] in ("ok", "no")]
    assert {line[1] for line in lines} == {"Lab", "Store", "Display", "Camera", "Speech", "Models"}
    assert result.stdout.count("To mend:") == sum(line[0] == "note" for line in lines)
    assert result.exit_code == 0 and list(data_directory.iterdir()) == before


def test_doctor_reports_fatal_errors_without_crashing(invoke_keenly, tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-platform")
    (tmp_path / "mine.onnx").write_text("not a model")
    monkeypatch.setenv("KEENLY_ENGAGEMENT_MODEL", str(tmp_path / "mine.onnx"))
    write_machine_config("camera = maybe")
    result = invoke_keenly("doctor")
    faults = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("fault")]
    assert faults == ["Lab", "Display", "Models"] and result.exit_code == 1
    assert "line 1" in result.stdout and "unset KEENLY_ENGAGEMENT_MODEL" in result.stdout


def test_doctor_lists_missing_voices_for_enabled_courses():
    lab = MachineConfig(built_in_courses=frozenset({"spanish", "french"}))
    finding = devices._check_speech(lab, {"loudspeaker": True, "voices": ["es"]})
    assert "no voice for fr," in finding.text and finding.hint


def test_doctor_validates_configured_files(data_directory):
    (data_directory / "class.csv").write_text(ROSTER_CSV + ",5B,9\n", encoding="utf-8")
    write_machine_config("class_list = 'class.csv'\ncourses = ['gone.keenly']")
    *_, course, row = check_machine_config(load_machine_config(), check_roster)
    assert course.severity == "fault" and "gone.keenly" in course.text and "Line 5" in row.text


def test_suggested_restore_repairs_a_corrupt_store(
    session_driver, invoke_keenly, data_directory, tmp_path
):
    session_driver.services.close()
    with open_managed_store(data_directory):
        pass
    session_driver.store.path.write_bytes(b"garbled" * 999)
    [failure] = [item for item in check_data_directory(data_directory) if item.severity == "fault"]
    assert "damaged" in failure.text and "`keenly lab restore`" in failure.hint
    assert invoke_keenly("lab", "restore", typed="n\n").exit_code == 1
    assert "back as they were on 2027-03-01" in invoke_keenly("lab", "restore", typed="y\n").stdout
    assert "fault" not in [item.severity for item in check_data_directory(data_directory)]
    assert "csv: 1." in invoke_keenly("lab", "save-class-list", tmp_path / "a.csv").stdout


def test_doctor_reports_future_timestamps(session_driver, data_directory):
    for year, expected in ((2026, []), (2400, [True])):
        session_driver.clock.start = START_TIME.replace(year=year, month=1)
        session_driver.start_session()
        session_driver.finish_session()
        results = [item for item in check_data_directory(data_directory) if item.subject == "Clock"]
        assert ["2400-01-02" in item.text for item in results] == expected


def test_doctor_reports_implausibly_early_timestamps(session_driver, data_directory):
    session_driver.clock.start = START_TIME.replace(year=2000)
    session_driver.start_session()
    (results,) = (item for item in check_data_directory(data_directory) if item.subject == "Clock")
    assert "dated 2000-03-02" in results.text


def test_unlock_removes_one_learners_password(session_driver, invoke_keenly):
    duplicate = session_driver.services.profiles.create_profile("Ada", "🐼")
    for profile in (session_driver.profile, duplicate):
        set_password(session_driver.store, profile.id, "abc", START_TIME)
    with pytest.raises(ValueError, match=duplicate.id):
        invoke_keenly("lab", "unlock", "ada")
    invoke_keenly("lab", "unlock", duplicate.id)
    assert [
        item.id for item in session_driver.services.profiles.list_profiles() if item.locked
    ] == [session_driver.profile.id]
    invoke_keenly("lab", "unlock", "ada")
    assert not any(item.locked for item in session_driver.services.profiles.list_profiles())
