"""Colours, fonts, icons and image rendering."""
