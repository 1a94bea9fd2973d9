"""The sandbox's side of authors' pytest files.

A sandbox imports this package only when a suite needs it, under the name `_guest.suites`. The host
imports parts of it too, so its modules take what they need from `sandbox/guest` through this file.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING or __name__.startswith("grader."):
    from grader.sandbox.guest import FILENAME, console, environment, failures, wire
else:
    from .. import FILENAME, console, environment, failures, wire

__all__ = ["FILENAME", "console", "environment", "failures", "wire"]
