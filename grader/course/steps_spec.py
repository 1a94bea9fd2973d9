"""The YAML of a hand calculation."""

from grader.course.fields import Spec


class CalculationSpec(Spec):
    """Steps worked by hand."""
