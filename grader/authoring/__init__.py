"""Tools for those who write exercises: `init`, `new`, `verify`, the schema and the pytest plugin.

pytest imports this package at every start, so nothing is imported here.
"""
