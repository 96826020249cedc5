"""Tabular word lists: detecting column roles and reading the words."""
