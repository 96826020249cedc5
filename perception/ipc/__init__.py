"""The message protocol and the supervisor for a worker process."""
