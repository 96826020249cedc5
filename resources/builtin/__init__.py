"""The courses that come with Keenly."""
