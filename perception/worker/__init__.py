"""The worker process's input and output: cameras, files and the pipe to the app."""
