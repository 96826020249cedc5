"""Shared Qt code for the user interface: widgets, theme, navigation and device access."""
