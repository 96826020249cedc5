"""Spaced repetition: cards, the due queue and progress statistics."""
