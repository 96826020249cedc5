"""Converts MediaPipe's face networks to ONNX at build time. It is not part of the wheel."""
