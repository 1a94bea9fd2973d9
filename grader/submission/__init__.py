"""Stage 3: whatever a student hands in becomes a Submission."""
