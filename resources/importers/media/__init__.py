"""Validating and sanitising imported pictures and sounds before they are decoded by Qt."""
