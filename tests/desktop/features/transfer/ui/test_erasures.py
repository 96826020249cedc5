"""Window tests of removing a learner from one machine, erasing a learner from all machines, and
previewing the erasures that a merge would apply.
"""

import pytest

from desktop.storage import erasure
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle
from desktop.sync.merge import merge_files
from tests.support.machines import Machine, copy_as_version_1


@pytest.mark.parametrize(
    ("action", "is_erased"), [("Remove from this computer", False), ("Erase everywhere", True)]
)
def test_only_erasing_everywhere_leaves_a_marker(window_driver, action, is_erased):
    services, learner = (
        window_driver.window.services,
        window_driver.window.context.learner.profile.id,
    )
    for name in ("Settings", "Delete my profile"):
        window_driver.click_button(name)
    window_driver.click_button(action)
    assert (
        services.profiles.list_profiles() == []
        and erasure.is_learner_erased(services.store, learner) == is_erased
    )


def test_removal_syncs_the_usb_bundle_first(window_driver, set_dialog_path, tmp_path):
    (usb_directory := tmp_path / "stick").mkdir()
    set_dialog_path(usb_directory)
    for name in ("Settings", "Put my work on a USB stick"):
        window_driver.click_button(name)
    window_driver.wait_until(lambda: "Your work is in" in window_driver.get_text())
    window_driver.window.context.learner.change_settings(daily_reviews=77)
    for name in ("Delete my profile", "Remove from this computer"):
        window_driver.click_button(name)
    with open_bundle(next(usb_directory.glob(f"*{BUNDLE_SUFFIX}"))) as saved:
        assert "77" in saved.fetch_value("SELECT settings FROM learners")


def test_merge_previews_erasures_before_applying_them(window_driver, set_dialog_path, tmp_path):
    store, lab = window_driver.window.services.store, Machine(tmp_path / "lab")
    with lab.store:
        for name in ("Bo", "Cy", "Dee"):
            lab.log_lesson(lab.create_learner(name, learner_id=name), reading=0.5)
        merge_files(store, [lab.directory])
        erasure.erase_learner(lab.store, "Dee", lab.now)
        copy_as_version_1(lab.store, tmp_path / "stick" / "old")
        lab.store.execute("DELETE FROM tombstones")
        erasure.erase_learner(lab.store, "Bo", lab.now)
        erasure.erase_readings(lab.store, "Cy", lab.now)
        lab.log_lesson("Cy")
        set_dialog_path(lab.save_bundle().parent)
    for name in ("Change learner", "For instructors"):
        window_driver.click_button(name)
    counts = ("Learners: 1. Their sittings: 1.", "Camera readings: 2.")
    for answer in ("Cancel", "Combine and erase"):
        window_driver.click_button("Combine records")
        window_driver.wait_until(
            lambda: "These files will erase records" in window_driver.get_text()
        )
        assert all(text in window_driver.get_text() for text in (*counts, "Bo", "Cy"))
        assert store.fetch_value("SELECT count(*) FROM readings") == 6
        window_driver.click_button(answer)
    window_driver.wait_until(lambda: "Records combined" in window_driver.get_text())
    assert all(text in window_driver.get_text() for text in (*counts, "older Keenly deleted them"))
    assert [profile.name for profile in window_driver.window.services.profiles.list_profiles()] == [
        "Ana",
        "Cy",
        "Dee",
    ]
