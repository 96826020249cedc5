"""Clocks, progress callbacks, hashing and the error log."""
