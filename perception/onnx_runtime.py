"""Creates onnxruntime sessions with telemetry disabled.

No other module may import onnxruntime, because telemetry must be disabled before the import.
"""

import os
from pathlib import Path
from typing import Any


def create_session(path: Path) -> Any:
    """Return a single-threaded CPU `onnxruntime.InferenceSession` for the model at `path`."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    # Also disable the telemetry that onnxruntime sends through Event Tracing for Windows.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
