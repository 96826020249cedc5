"""Persistence: the SQLite store, its schema, repositories, backups and erasure."""
