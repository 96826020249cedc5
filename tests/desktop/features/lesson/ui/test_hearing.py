from desktop.session.view_states import ResultState, TestStartState
from desktop.ui.devices.sound import Sound
from tests.desktop.features.lesson.ui.test_lesson import create_custom_course


def test_pages_report_written_fallback_without_audio_output(window_driver, monkeypatch):
    monkeypatch.setattr(Sound, "has_output", False)
    window_driver.window.context.learner.change_settings(goal="hear")
    window_driver.start_lesson(create_custom_course(window_driver, "en", "cat", "dog"))
    window_driver.advance_until(TestStartState)
    assert "won't count as listening" in window_driver.get_text()
    window_driver.advance_until(ResultState)
    assert "You passed in writing!" in window_driver.get_text()
    window_driver.click_button("Done")
    assert "Passed in writing" in window_driver.get_text().splitlines()
    window_driver.click_button("Back")
    window_driver.click_button("Progress")
    assert "only in writing so far" in window_driver.get_text()
