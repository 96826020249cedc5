"""Classifies face poses into states and engagement. Runs only in the worker process."""
