"""The application's managed store, the single-instance lock, and restoring from a backup."""
