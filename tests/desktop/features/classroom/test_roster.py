from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from desktop.features.classroom.enrolment import enrol_roster
from desktop.features.classroom.roster import RejectionReason, read_roster, write_roster
from desktop.storage.repositories.profiles import Profile, list_profiles
from desktop.storage.store import Store
from desktop.sync.merge import merge_files
from tests.support import import_samples
from tests.support.lab_files import ROSTER_CSV
from tests.support.session_driver import START_TIME


@pytest.fixture
def parse_roster(tmp_path):
    def parse_text(text, encoding="utf-8"):
        (tmp_path / "class.csv").write_text(text, encoding=encoding)
        return read_roster(tmp_path / "class.csv")

    return parse_text


def get_ids(roster):
    return [entry.id for entry in roster.entries]


def test_derived_ids_match_released_values(parse_roster):
    assert get_ids(parse_roster(ROSTER_CSV))[0] == "d607a727f60f52d3ab0203ca70867860"
    assert get_ids(parse_roster("Name,Class\nAna López,5B")) == ["28006a159b0358daada3e44cc7f8d8c3"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Students\n\nCLASS;NAME;\n5b;ana  lópez;\n;;\n5 B;Bo Li;\n", "cp1252"),
        ("No.\tFirst name\tSurname\tForm\n1\tAna\tLo\u0301pez\t5B\n2\tBo\tLi\t5B", "utf-16"),
        ('Nombre,Grupo\n"López, Ana",5B\nNombre,Grupo\n"Li, Bo",5B\nTotal: 2', "utf-8-sig"),
        ("Name,Surname,Class\nAna,López,5B\nBo Li,Li,5B", "utf-8"),
    ],
)
def test_ids_are_independent_of_file_encoding_and_layout(parse_roster, text, encoding):
    assert get_ids(parse_roster(text, encoding)) == get_ids(
        parse_roster("Name,Class\nAna López,5B\nBo Li,5B")
    )


def test_single_column_accepts_unquoted_surname_first(parse_roster):
    assert get_ids(parse_roster("Name\nLópez, Ana\nLi, Bo")) == get_ids(
        parse_roster("Name\nAna López\nBo Li")
    )


def test_school_id_is_normalized_and_register_number_is_not_stable(parse_roster):
    result = {
        get_ids(parse_roster(f"Name;ID\nAna;{written}"))[0]
        for written in ("020417", "20417.0", "20,417")
    }
    assert result == {get_ids(parse_roster(ROSTER_CSV))[0]}
    assert get_ids(parse_roster("Name,ID\nAna,1")) != get_ids(parse_roster("Name,ID\nBo,1"))
    assert len(set(get_ids(parse_roster("Name,ID\nAna,1\nAna,2")))) == 2


def test_workbook_sheet_name_is_default_class(parse_roster, tmp_path):
    sheets = {"Notes": [["Term 2"]], "5B": [["Name"], ["Ana"]], "6A": [["Name"], ["Ana"]]}
    result = read_roster(import_samples.write_xlsx(tmp_path / "classes.xlsx", sheets))
    assert get_ids(result) == get_ids(parse_roster("Name,Class\nAna,5B\nAna,6A"))
    assert [(row.sheet, row.reason) for row in result.rejected_rows] == [
        ("Notes", RejectionReason.NO_HEADER)
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",5B,20600", RejectionReason.NO_NAME),
        ("Printed on Monday", RejectionReason.NAME_ALONE),
        (f"{'x' * 61},5B,20600", RejectionReason.TOO_LONG),
        ("Ruiz, Cy,5B,20600,es", RejectionReason.EXTRA_CELLS),
        ("Cy,5B,1.23457E+11", RejectionReason.ROUNDED_ID),
        ("Cy,5B,20417", RejectionReason.SAME_ID),
        ("bo li,5B,20418", RejectionReason.SAME_NAME),
    ],
)
def test_invalid_row_is_rejected_with_line_and_reason(parse_roster, row, reason):
    result = parse_roster(f"{ROSTER_CSV}\n{row}\n")
    assert len(result.entries) == 3
    assert [(item.line, item.reason) for item in result.rejected_rows] == [(6, reason)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Ana\nBo", 'Head it "Name"'), ("", "No column"), ("a\n" * 10_001, "rows")],
    ids=["no header", "empty", "too long"],
)
def test_invalid_roster_file_is_rejected(parse_roster, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_roster(text)


def test_saved_roster_round_trips_to_same_and_other_store(
    session_driver, invoke_keenly, tmp_path, monkeypatch
):
    (tmp_path / "class.csv").write_text(ROSTER_CSV, encoding="utf-8")
    assert "3 added" in invoke_keenly("lab", "class-list", tmp_path / "class.csv").stdout
    for name in ("=1+1", "López, Ana", "Ada", "Name"):
        session_driver.services.profiles.create_profile(name, "🐼")
    before = session_driver.store.path.read_bytes()
    invoke_keenly("lab", "save-class-list", tmp_path / "saved.csv")
    assert '"\'=1+1"' in (tmp_path / "saved.csv").read_text(encoding="utf-8")
    again = invoke_keenly("lab", "class-list", tmp_path / "saved.csv")
    assert "0 added, 0 changed, 8 already here" in again.stdout and not again.stderr
    assert session_driver.store.path.read_bytes() == before
    monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "other"))
    invoke_keenly("lab", "class-list", tmp_path / "saved.csv")
    with Store(tmp_path / "other" / "keenly.db") as other:
        here, there = (
            {(item.id, item.name, item.class_name, item.language) for item in list_profiles(store)}
            for store in (session_driver.store, other)
        )
    assert here == there


@hypothesis_settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.text("aÉ李 ,;\"'=+-@|`1", min_size=1, max_size=12).filter(str.strip))
def test_any_name_round_trips(tmp_path_factory, typed):
    name, path = " ".join(typed.split()), tmp_path_factory.getbasetemp() / "round trip.csv"
    write_roster([Profile("0" * 32, name, "🦊", class_name=name)], path)
    assert [item[:3] for item in read_roster(path).entries] == [("0" * 32, name, name)]


def test_later_roster_updates_classes_and_removes_no_profile(session_driver, parse_roster):
    enrol_roster(session_driver.store, parse_roster(ROSTER_CSV), START_TIME)
    next_year = parse_roster("Name,Class,ID\nAna López Ruiz,6B,20417\nBo Li,6B,20418")
    plan = enrol_roster(session_driver.store, next_year, START_TIME, confirmed_keys=[("", 2)])
    assert (len(plan.new), len(plan.changed)) == (0, 2)
    assert [
        (item.name, item.class_name, item.language)
        for item in session_driver.services.profiles.list_profiles()
    ] == [
        ("Ada", None, "en"),
        ("Ana López Ruiz", "6B", "es"),
        ("Bo Li", "6B", "en"),
        ("Zoë O'Neil", "6A", "fr"),
    ]


def test_roster_does_not_restore_deleted_learner(session_driver, parse_roster):
    enrol_roster(session_driver.store, parse_roster(ROSTER_CSV), START_TIME)
    session_driver.services.profiles.delete_profile(
        session_driver.services.profiles.list_profiles()[1]
    )
    plan = enrol_roster(session_driver.store, parse_roster(ROSTER_CSV), START_TIME)
    assert not plan.new and [(row.line, row.reason) for row in plan.rejected_rows] == [
        (2, RejectionReason.ERASED)
    ]


def test_merge_prefers_learner_edits_over_roster_values(session_driver, parse_roster, tmp_path):
    enrol_roster(session_driver.store, parse_roster(ROSTER_CSV), START_TIME)
    ana = session_driver.services.profiles.save_profile(
        replace(session_driver.services.profiles.list_profiles()[1], language="de")
    )
    with Store(tmp_path / "other" / "keenly.db") as other:
        enrol_roster(other, parse_roster(ROSTER_CSV), START_TIME.replace(year=2030))
        merge_files(other, [session_driver.store.path])
        assert list_profiles(
            other
        ) == session_driver.services.profiles.list_profiles() and ana in list_profiles(other)
