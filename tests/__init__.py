"""The test suite. This file makes `tests` a regular package, because a dependency installs its own
top-level `tests` package, which would otherwise shadow it.
"""
