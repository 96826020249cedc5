"""Code that every other package may import. It depends on the standard library alone."""
