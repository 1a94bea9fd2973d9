"""Auto-graded Python exercises."""
