"""Performance and accuracy benchmarks. Run each module as `python -m benchmarks.NAME`."""
