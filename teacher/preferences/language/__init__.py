"""Parses English utterances into phrases, each with a subject and a sentiment."""

MAX_UTTERANCE_LENGTH = 500
