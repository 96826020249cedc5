"""A connected camera, as the operating system describes it."""

import re
from dataclasses import dataclass

ID_SEPARATOR = "|"
_INFRARED_NAME = re.compile(r"\b(IR|infrared)\b", re.IGNORECASE)


@dataclass(frozen=True)
class CameraDevice:
    """A connected camera.

    `index` is the OpenCV device index, which is valid only until a camera is connected or
    disconnected. `address` distinguishes cameras of the same model, and may change with the USB
    port. `system_id` is the device path on Linux, the symbolic link on Windows and the unique ID on
    macOS.
    """

    index: int
    name: str
    address: str
    system_id: str
    is_monochrome: bool = False

    @property
    def is_infrared(self) -> bool:
        """Whether the camera is monochrome, or has "IR" or "infrared" in its name.

        The name is checked because only Linux reports pixel formats, and some infrared cameras
        report colour formats.
        """
        return self.is_monochrome or bool(_INFRARED_NAME.search(self.name))

    @property
    def model(self) -> str:
        """The camera's `name`, followed by "(monochrome)" if `is_monochrome` is true.

        The suffix distinguishes a laptop's colour and infrared cameras, which can share a name.
        """
        return f"{self.name} (monochrome)" if self.is_monochrome else self.name

    @property
    def id(self) -> str:
        """The identifier that a learner's settings store. It does not depend on `index`."""
        return f"{self.model}{ID_SEPARATOR}{self.address}"
