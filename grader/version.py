VERSION = "0.2.0"
DISTRIBUTION = "fair-grader"
