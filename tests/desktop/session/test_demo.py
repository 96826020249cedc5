from desktop.app.bootstrap import open_services
from desktop.common.clock import SimulatedClock
from desktop.session.simulated_player import Demo
from desktop.session.view_states import ResultState


def test_demo_passes_and_its_profile_is_unlisted():
    with open_services(clock=SimulatedClock()) as services, Demo(services, None) as demo:
        while not isinstance(demo.runner.screen, ResultState):
            demo.runner.record_paint()
            demo.poll_input().apply_to_runner(demo.runner)
        assert "passed with" in demo.format_report() and demo.poll_input() is None
        assert services.profiles.list_profiles() == []
        assert services.store.fetch_rows("SELECT purpose, outcome FROM sittings") == [
            ("demo", "passed")
        ]


def test_paused_real_time_demo_produces_no_input():
    with open_services() as services, Demo(services, None) as demo:
        demo.runner.pause_session()
        assert not demo.is_fast and demo.poll_input() is None
        assert "before the test" in demo.format_report()
