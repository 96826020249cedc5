"""The Hatch build hook that generates the ONNX face models for wheels and editable installs."""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FaceModelsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A build backend does not put the project's root on the import path.
        sys.path.insert(0, self.root)
        from model_builder.build import build_models

        paths = build_models()
        build_data["artifacts"] += [f"/{path.relative_to(self.root).as_posix()}" for path in paths]
