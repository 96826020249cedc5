"""One package for each exercise type."""
