"""`AppContext`, the dependencies that every page is constructed from."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from desktop.ui.navigation import Navigator
from desktop.ui.page import Page
from desktop.ui.tasks import TaskRunner
from desktop.ui.translations import Translator, get_system_language
from desktop.ui.widgets import Art
from resources import Picture, render_picture

if TYPE_CHECKING:
    from desktop.common.clock import Clock
    from desktop.config import MachineConfig
    from desktop.session import Profile
    from desktop.session.services import CourseService, ProfileService, SessionFactory
    from desktop.ui.devices.camera import CameraControl, CameraSource
    from desktop.ui.devices.sound import Sound


class CurrentLearner(QObject):
    """The signed-in profile and the interface language."""

    changed = Signal()
    signed_out = Signal()

    def __init__(
        self, parent: QObject, profiles: ProfileService, machine_config: MachineConfig
    ) -> None:
        super().__init__(parent)
        self._profiles, self._machine_config = profiles, machine_config
        self._translator = Translator(parent)
        self._profile: Profile | None = None
        self.set_language(get_system_language())

    @property
    def is_signed_in(self) -> bool:
        return self._profile is not None

    @property
    def profile(self) -> Profile:
        assert self._profile, "no learner is signed in"
        return self._profile

    @property
    def is_muted(self) -> bool:
        """Whether the machine's configuration or the learner's settings disable sound."""
        return not self._machine_config.sound or (self.is_signed_in and self.profile.settings.muted)

    def set_profile(self, profile: Profile | None) -> None:
        """Make `profile` current. None signs out, and resets the language and the theme."""
        if self._profile and not (profile and profile.id == self._profile.id):
            self.signed_out.emit()
        self._profile = profile
        self.set_language(profile.language if profile else get_system_language())
        self.changed.emit()

    def set_language(self, language: str) -> None:
        """Install the translations for the language code `language`."""
        self.language = language
        self._translator.install_language(language)

    def change_settings(self, **changes: Any) -> None:
        """Save and apply `changes`, which are fields of `Settings`."""
        settings = replace(self.profile.settings, **changes)
        self.set_profile(self._profiles.save_profile(replace(self.profile, settings=settings)))

    def set_consent(self, granted: bool) -> None:
        """Record whether camera consent is `granted`."""
        self.set_profile(self._profiles.set_consent(self.profile, granted))


class Devices:
    """The camera and the audio output. Each loads on first use, which keeps start-up fast."""

    def __init__(
        self, parent: QObject, learner: CurrentLearner, camera_source: CameraSource
    ) -> None:
        self._parent, self._learner, self._camera_source = parent, learner, camera_source

    @cached_property
    def camera(self) -> CameraControl:
        from desktop.ui.devices.camera import CameraControl

        return CameraControl(self._parent, self._camera_source)

    @cached_property
    def sound(self) -> Sound:
        from desktop.ui.devices.sound import Sound

        return Sound(self._parent)

    def prepare_voice(self, language: str) -> None:
        """List the voices in the background, unless `language` is empty or sound is off."""
        if language and not self._learner.is_muted and self.sound.voice.is_threaded:
            self.sound.voice.start_loading()

    def start_camera(self) -> None:
        """Start the camera if the current learner has consented."""
        if self._learner.profile.consent:
            self.camera.start_capture(self._learner.profile.settings.camera)

    def stop_camera(self) -> None:
        """Stop the camera if it has been loaded."""
        if "camera" in vars(self):
            self.camera.stop_capture()

    def close_voice(self) -> None:
        """Close the speech engine if it has been loaded."""
        if "sound" in vars(self):
            self.sound.voice.close()


@dataclass(frozen=True)
class AssetLoader:
    """Loads the pictures and recordings of courses."""

    courses: CourseService

    def load_picture(self, picture: Picture) -> bytes | str:
        """Return the image data or the text that `Art` draws for `picture`."""
        if picture.kind == "art":
            return render_picture(picture)
        return picture.source if picture.kind == "text" else self.load_media(picture.source)

    def load_media(self, content_hash: str) -> bytes:
        """Return the imported file with `content_hash`, or no bytes if it is unreadable."""
        try:
            return self.courses.library.read_media(content_hash)
        except OSError:
            return b""

    def create_art(self, picture: Picture, size: int | None = None, name: str = "") -> Art:
        """Return a widget for `picture`, `size` pixels wide, with the accessible name `name`."""
        return Art(self.load_picture(picture), size, name)


@dataclass(frozen=True)
class AppContext:
    """The dependencies shared by all features. It excludes the SQLite store, because pages access
    data only through the services.
    """

    navigator: Navigator
    tasks: TaskRunner
    learner: CurrentLearner
    devices: Devices
    assets: AssetLoader
    profiles: ProfileService
    courses: CourseService
    sessions: SessionFactory
    clock: Clock
    machine_config: MachineConfig
    directory: Path


class AppPage(Page):
    """A page that is constructed from an `AppContext`."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.navigator)
        self.context = context
