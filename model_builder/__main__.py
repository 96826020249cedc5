"""Regenerates the face networks in a checkout: `python -m model_builder`."""

from model_builder.build import build_models

if __name__ == "__main__":
    print(*build_models(), sep="\n")
