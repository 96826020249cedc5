import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog

from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle
from tests.support.machines import Machine, dump_store, read_table
from tests.support.window_driver import Key, strip_bidi_isolates


@pytest.fixture
def usb_directory(tmp_path, monkeypatch):
    """Return a temporary directory, and stub the directory dialog so that it always selects it."""
    (directory := tmp_path / "stick").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(directory))
    return directory


@pytest.fixture
def instructor(launch_app, data_directory):
    here = Machine(data_directory)
    with here.store:
        here.log_lesson(here.create_learner("Ada", pseudonym="Lada", class_name="5B"))
        here.advance_clock(days=1)
        here.log_lesson(here.create_learner("Bo", pseudonym="Lbo"), study="Pets", arm="ours")
    driver = launch_app()
    driver.click_button("For instructors")
    return driver


def select_option(driver, name, label):
    (dropdown,) = [
        widget for widget in driver.find_visible(QComboBox) if widget.accessibleName() == name
    ]
    dropdown.setFocus()
    driver.press_keys(Key.Key_Home)
    for _ in range(dropdown.count()):
        if label in strip_bidi_isolates(dropdown.currentText()):
            return
        driver.press_keys(Key.Key_Down)
    pytest.fail(f"{name} has no {label}")


def wait_for_text(driver, text):
    driver.wait_until(lambda: text in driver.get_text())


def test_each_save_writes_one_new_file(instructor, usb_directory):
    for save_count in (1, 2):
        instructor.click_button("Save to USB stick")
        wait_for_text(instructor, "take the stick out")
        instructor.click_button("OK")
        assert [path.suffix for path in usb_directory.iterdir()] == [BUNDLE_SUFFIX] * save_count
    with open_bundle(next(usb_directory.iterdir())) as store:
        assert dump_store(store) == dump_store(instructor.window.services.store)


def test_merge_result_lists_corrupt_files_and_links_to_profile_merging(
    instructor, usb_directory, tmp_path
):
    instructor.click_button("Combine records")
    wait_for_text(instructor, "has no records")
    instructor.click_button("OK")
    other = Machine(tmp_path / "other")
    with other.store:
        other.advance_clock(days=5)
        other.log_lesson(other.create_learner("Ada"))
        other.save_bundle()
    (usb_directory / f"room 4{BUNDLE_SUFFIX}").write_bytes(b"PK half")
    instructor.click_button("Combine records")
    wait_for_text(instructor, "Records combined")
    assert f"room 4{BUNDLE_SUFFIX}\nIt is damaged" in instructor.get_text()
    instructor.click_button("Look for duplicates")
    select_option(instructor, "Keep this profile", "5B")
    select_option(instructor, "Give it all the work of this one", "5B")
    assert not instructor.find_button("Join them…").isEnabled()
    select_option(instructor, "Give it all the work of this one", "2027-03-06")
    instructor.click_button("Join them…")
    instructor.click_button("Join them")
    services = instructor.window.services
    ada, _ = services.profiles.list_profiles()
    sql = "SELECT count(*) FROM sittings WHERE learner = ?"
    assert ada.class_name == "5B" and services.store.fetch_value(sql, (ada.id,)) == 2


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("Study", "Pets", "Bo"),
        ("Class", "5B", "Ada"),
        ("Learner", "Bo", "Bo"),
        ("Last day", "2027-03-01", "Ada"),
    ],
)
def test_export_applies_the_selected_filter(instructor, usb_directory, name, label, expected):
    instructor.click_button("Export and report")
    select_option(instructor, name, label)
    instructor.click_button("Add names")
    wait_for_text(instructor, "Sittings chosen: 1")
    instructor.click_button("Export…")
    wait_for_text(instructor, "The export is ready")
    (path,) = usb_directory.glob("*/data/table-learners_data.csv")
    assert [row["name"] for row in read_table(path)] == [expected]


def test_export_path_is_shown_if_no_program_opens_it(instructor, usb_directory, monkeypatch):
    monkeypatch.setattr(
        "desktop.features.transfer.ui.export_page.QDesktopServices.openUrl", lambda url: False
    )
    instructor.click_button("Export and report")
    instructor.click_button("Export…")
    wait_for_text(instructor, "The export is ready")
    instructor.click_button("Open it")
    assert (
        "No program here can open it" in instructor.get_text()
        and str(usb_directory) in instructor.get_text()
    )


def test_export_page_writes_xlsx_and_report_and_rejects_a_reversed_date_range(
    instructor, usb_directory
):
    instructor.click_button("Export and report")
    select_option(instructor, "Export as", "Spreadsheet")
    instructor.click_button("Export…")
    wait_for_text(instructor, "The export is ready")
    assert list(usb_directory.glob("*/keenly.xlsx"))
    instructor.click_button("Done")

    def accept_dialog():
        dialog = QApplication.activeModalWidget()
        dialog.focusWidget().setText(str(usb_directory / "mine"))
        dialog.accept()

    timer = QTimer(interval=20)
    timer.timeout.connect(lambda: QApplication.activeModalWidget() and accept_dialog())
    timer.start()
    instructor.click_button("Write the report…")
    timer.stop()
    wait_for_text(instructor, "The report is ready")
    assert "Time to pass" in (usb_directory / "mine.html").read_text(encoding="utf-8")
    instructor.click_button("Done")
    select_option(instructor, "First day", "2027-03-02")
    select_option(instructor, "Last day", "2027-03-01")
    assert (
        "comes after" in instructor.get_text() and not instructor.find_button("Export…").isEnabled()
    )
