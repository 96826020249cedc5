"""Exports the stored records to files. Sessions are read one at a time, which bounds memory use and
avoids long read locks on the store.
"""
