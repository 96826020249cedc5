"""Bundles, and the merging of records from other machines.

A merge takes the union of the rows (`row_copying`, `histories`), then applies the profile merges
and erasures of both stores (`profile_merging`, `deletions`). It is idempotent and commutative,
except that an erasure marker's `Scope` depends on which store the marker came from.
"""
