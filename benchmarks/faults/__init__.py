"""Fault injection and load tests of the store: process kills, drive failures and a database with
one year of sessions.
"""
