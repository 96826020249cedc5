"""The camera and audio output. Both are optional in a lesson."""
