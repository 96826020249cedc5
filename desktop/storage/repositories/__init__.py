"""Queries and row classes, one module for each group of tables."""
