"""Readers that convert imported files to word lists."""
