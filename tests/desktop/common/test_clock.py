from datetime import timedelta

from desktop.common.clock import SimulatedClock, Stopwatch, SystemClock
from perception import Camera


def start_stopwatch():
    clock = SimulatedClock()
    clock.max_tick_seconds = SystemClock.max_tick_seconds
    stopwatch = Stopwatch(clock)
    stopwatch.start()
    return clock, stopwatch


def advance_with_ticks(clock, stopwatch, seconds):
    for _ in range(seconds):
        clock.advance(1)
        stopwatch.record_tick()


def test_continuous_ticks_give_one_span():
    clock, stopwatch = start_stopwatch()
    advance_with_ticks(clock, stopwatch, 90)
    assert (stopwatch.get_spans(), stopwatch.gap_seconds) == ([(0, 90)], 0)


def test_missing_ticks_are_counted_as_a_gap():
    clock, stopwatch = start_stopwatch()
    advance_with_ticks(clock, stopwatch, 2)
    clock.advance(600)
    assert (stopwatch.get_elapsed_seconds(), stopwatch.gap_seconds, stopwatch.get_onset()) == (
        2,
        600,
        602,
    )


def test_sleep_that_stops_the_monotonic_clock_is_still_a_gap():
    clock, stopwatch = start_stopwatch()
    advance_with_ticks(clock, stopwatch, 2)
    clock.simulate_sleep(600)
    advance_with_ticks(clock, stopwatch, 1)
    assert (stopwatch.get_elapsed_seconds(), stopwatch.gap_seconds, stopwatch.get_onset()) == (
        3,
        600,
        603,
    )


def test_wall_clock_jump_is_not_counted_as_sleep():
    clock, stopwatch = start_stopwatch()
    clock.start += timedelta(days=3)
    advance_with_ticks(clock, stopwatch, 2)
    assert (stopwatch.get_elapsed_seconds(), stopwatch.gap_seconds, stopwatch.get_onset()) == (
        2,
        0,
        2,
    )


def test_wall_clock_rollback_preserves_event_order_and_durations(session_driver):
    session_driver.start_session()
    for again in (False, True, False):
        session_driver.view_screen()
        session_driver.clock.start -= timedelta(days=400)
        session_driver.submit_response()
        if again:
            session_driver.start_session()
    events = [event for event in session_driver.load_events() if event["kind"] != "resume"]
    assert [event["onset"] for event in events][:2] == [0, 3]
    assert events[-1]["onset"] >= 6
    assert all(event["seconds"] in (3, 6) and event["gap_seconds"] == 0 for event in events)


def test_system_clock_has_a_time_zone():
    assert SystemClock().get_time_zone() and SystemClock().now().utcoffset() is not None


def test_camera_uses_the_system_monotonic_clock():
    clock = SystemClock()
    before, stamped, after = (
        clock.get_monotonic_time(),
        Camera(0)._clock(),
        clock.get_monotonic_time(),
    )
    assert before <= stamped <= after
