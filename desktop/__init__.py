"""The desktop app: records, sessions, the window and the command line."""
