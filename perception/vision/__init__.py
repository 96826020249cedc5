"""Face detection, landmark fitting and tracking. Runs only in the worker process."""
