"""The concepts of a course, and the lesson snapshots that are built from them."""
