"""The lesson page, its views and the preference pages."""
