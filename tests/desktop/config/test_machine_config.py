import getpass
import re
from pathlib import Path

import pytest

from desktop.common.hashing import verify_secret
from desktop.config import MachineConfig, load_machine_config, machine_config
from desktop.config.data_directory import get_data_directory as find_data_folder
from desktop.config.lab_schema import LabSchema
from tests.support.lab_files import LAB_TOML, write_machine_config


def test_every_setting_is_read(data_directory):
    write_machine_config(LAB_TOML)
    lab = load_machine_config()
    assert lab.data_directory == Path.home() / "Keenly" / getpass.getuser()
    assert lab.is_course_enabled("spanish") and not lab.is_course_enabled("french")
    assert lab.course_files == (data_directory / "unit 1.keenly",)
    assert lab.class_list == data_directory / "class.csv"
    assert (lab.full_screen, lab.sound, lab.camera, lab.keep_readings_days) == (
        True,
        False,
        True,
        30,
    )


def test_camera_is_disabled_by_default_in_a_lab_file():
    assert load_machine_config() == MachineConfig() and load_machine_config().camera
    for text in ("", "sound = true", machine_config.TEMPLATE_PATH.read_text(encoding="utf-8")):
        write_machine_config(text)
        assert load_machine_config() == MachineConfig(
            machine_config.get_system_config_path(), camera=False
        )


def test_template_has_a_valid_line_for_every_key(invoke_keenly):
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", invoke_keenly("lab", "settings").stdout)
    assert set(re.findall(r"(?m)^(\w+) = ", uncommented)) == set(LabSchema.__struct_encode_fields__)
    write_machine_config(uncommented.partition("instructor_pin =")[0])
    assert load_machine_config().keep_readings_days == 30


def test_system_config_takes_precedence_over_environment_variable(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text("camera = true\nfull_screen = true")
    monkeypatch.setenv("KEENLY_LAB", str(tmp_path / "mine.toml"))
    assert load_machine_config().full_screen
    write_machine_config()
    assert not load_machine_config().camera


@pytest.mark.parametrize(
    "written", ["$SHARE/home$/{user}", "${SHARE}/home$/{USER}", "%SHARE%/home$/{user}"]
)
def test_the_data_directory_expands_for_each_account(
    written, tmp_path, monkeypatch, data_directory
):
    monkeypatch.setenv("SHARE", str(tmp_path))
    write_machine_config(f"Data-Folder = '{written}'")
    assert find_data_folder() == data_directory
    monkeypatch.delenv("KEENLY_DATA")
    for account in ("ana", "bo"):
        monkeypatch.setenv("LOGNAME", account)
        assert find_data_folder() == tmp_path / "home$" / account


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("camra = true", 'Did you mean "camera"'),
        ('camera = "no"', "true or false"),
        ("keep_readings_days = -1", "whole number"),
        ("instructor_pin = 8642", "keenly lab pin"),
        ("data_folder = 'Keenly'", "whole path"),
        ("data_folder = '%NO_SUCH_SHARE%/Keenly'", "%NO_SUCH_SHARE% has no value"),
        (r'data_folder = "H:\new"', "single quotes"),
        ("courses = ['spansh']", 'Did you mean "spanish"'),
        ("courses = []", "Leave it out"),
    ],
)
def test_invalid_value_reports_line_number(line, cause):
    write_machine_config(f"# Room 4\n{line}\n")
    with pytest.raises(ValueError, match=f"line 2: .*{cause}") as raised:
        load_machine_config()
    assert "8642" not in str(raised.value).partition("line 2")[2]


def test_the_pin_is_stored_as_a_salted_hash(invoke_keenly):
    first, second = (invoke_keenly("lab", "pin", typed="año 86\naño 86\n").stdout for _ in range(2))
    write_machine_config(first)
    assert first != second and "año" not in first
    hashed = load_machine_config().instructor_pin
    assert verify_secret("an\u0303o ８６", hashed) and not verify_secret("año 87", hashed)
    with pytest.raises(ValueError, match="at least 4"):
        invoke_keenly("lab", "pin", typed="123\n123\n")
