import psutil
import pytest

from perception.attention.model import EngagementModel
from perception.vision.faces import FaceFinder
from tests.perception.mock_webcam import MockWebcams, compile_library
from tests.support import video_fixtures
from tests.support.paths import CHECKOUT
from tests.support.polling import list_camera_processes, wait_until


@pytest.fixture(scope="session")
def finder():
    return FaceFinder()


@pytest.fixture(scope="session")
def model():
    return EngagementModel()


@pytest.fixture(scope="session")
def faces(shared_data):
    return shared_data / "faces"


@pytest.fixture(scope="session")
def leaving_video(tmp_path_factory):
    """Return a video that shows a frontal face for two seconds, then an empty room for two."""
    frames = [
        *video_fixtures.generate_frames(video_fixtures.render_learner(), 2),
        *video_fixtures.generate_frames(video_fixtures.render_room(), 2),
    ]
    return video_fixtures.write_video(tmp_path_factory.mktemp("footage") / "leaving.avi", frames)


@pytest.fixture(scope="session")
def mock_webcam_library(tmp_path_factory):
    return compile_library(tmp_path_factory.mktemp("mock_webcam"))


@pytest.fixture
def webcams(mock_webcam_library, tmp_path_factory, monkeypatch):
    """Replace the cameras of child processes with mock webcams, initially disconnected."""
    directory = tmp_path_factory.mktemp("webcams")
    monkeypatch.setenv("LD_PRELOAD", str(mock_webcam_library))
    monkeypatch.setenv("MOCK_WEBCAM_DIRECTORY", str(directory))
    monkeypatch.chdir(CHECKOUT)
    yield MockWebcams(directory)
    for path in directory.glob("*.frames"):
        path.unlink()


@pytest.fixture(autouse=True)
def _wait_for_worker_exit():
    yield
    wait_until(lambda: not list_camera_processes(psutil.Process()))
