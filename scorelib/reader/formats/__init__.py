"""Bytes of any accepted format as a table."""
