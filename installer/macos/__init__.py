"""Keenly.app, and the package that installs it."""
