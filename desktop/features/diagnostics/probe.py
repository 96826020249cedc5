"""Reports Qt's display and audio capabilities, for `keenly doctor`.

It runs in a subprocess, because Qt aborts without a usable display. Each result is printed
immediately as a JSON line.
"""

import json

from PySide6.QtGui import QGuiApplication

from desktop.ui.devices.sound import Sound


def _print_json(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def main() -> None:
    application = QGuiApplication(["keenly"])
    size = application.primaryScreen().size()
    _print_json(platform=application.platformName(), width=size.width(), height=size.height())
    sound = Sound(application)
    _print_json(loudspeaker=sound.has_output)
    sound.voice.start_loading()
    sound.voice.ready.wait()
    _print_json(voices=sorted(sound.voice.languages))


if __name__ == "__main__":
    main()
