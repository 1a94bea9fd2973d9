"""A folder or zip, as it was downloaded, becomes students and their files.

sources (the files) -> layouts (whose they are) -> choice (which of them to grade)
"""
