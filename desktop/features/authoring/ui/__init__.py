"""The pages that import a course, preview it and edit it."""
