"""The little that a report may say of an exception in a hidden test: its type and its line."""

from typing import TYPE_CHECKING

from . import failures, wire

if TYPE_CHECKING:
    from grader.sandbox.guest.runner import Guest


def origin(error: BaseException) -> list[object]:
    """The fields of `Raised`, without the message. The line is 0 if none is the student's."""
    lines = failures.student_lines(error)
    return [type(error).__name__[:80], "", lines[-1] if lines else 0, ""]


def serve(guest: "Guest", start: int, stop: int | None) -> bytes:
    """The last exception that went through the proxy, among its replies from `start` to `stop`."""
    raised = guest.handles[0].raised if guest.handles else {}
    found = [error for n, error in raised.items() if start <= n and (stop is None or n < stop)]
    return wire.encode(found[-1] if found else None)
