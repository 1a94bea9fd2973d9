VERSION = "0.1.0"
DISTRIBUTION = "fair-grader"
