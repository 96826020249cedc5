"""Readers for Anki deck packages and Anki plain-text exports."""
