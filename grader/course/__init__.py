"""Stage 1: a course's YAML and Python files become checked, frozen records."""
