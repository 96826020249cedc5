"""The composition root: the only package that depends on every feature package."""
