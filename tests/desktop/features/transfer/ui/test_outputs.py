"""The export page never overwrites a store, and it removes temporary files left by an export
process that was killed.
"""

import os

from desktop.features.transfer.ui.export_page import ExportPage
from tests.support.machines import Machine


def open_export_page(student):
    services = student.window.services
    machine = Machine(services.directory)
    machine.log_lesson(machine.create_learner("Bo"))
    machine.store.close()
    student.window.push_page(ExportPage(student.window.context, student.window.features.transfer))


def test_save_dialog_rejects_a_store_file(window_driver, set_dialog_path, tmp_path):
    open_export_page(window_driver)
    content = window_driver.window.services.store.path.read_bytes()
    (path := tmp_path / "master.db").write_bytes(content)
    set_dialog_path(path)
    window_driver.click_button("Write the report…")
    assert "holds records, so it was not replaced" in window_driver.get_text()
    assert path.read_bytes() == content


def test_export_removes_temporary_files_of_an_earlier_export(
    window_driver, set_dialog_path, tmp_path
):
    open_export_page(window_driver)
    (temporary_directory := tmp_path / "keenly-csv-2027-01-01" / ".keenly-0123abcd").mkdir(
        parents=True
    )
    os.utime(temporary_directory, (0, 0))
    set_dialog_path(tmp_path)
    window_driver.click_button("Export…")
    window_driver.wait_until(lambda: "The export is ready" in window_driver.get_text())
    assert not temporary_directory.exists()
