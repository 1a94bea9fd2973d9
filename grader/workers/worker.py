"""What runs in a worker, on this machine or on a cluster: a warm Grader for each course."""

import atexit
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.core.errors import GraderError
from grader.core.i18n import Catalogue
from grader.version import VERSION

if TYPE_CHECKING:
    from grader.api import Grader

_ = Catalogue("workers")

MAX_COURSES = 8  # Past this, the Grader that was used longest ago is closed.


class CourseKey(NamedTuple):
    digest: str  # The digest of the course's snapshot.
    sandbox: str | None
    engine: str = VERSION


class UnknownCourse(Exception):
    """The call must be sent again, with its course."""


_graders: dict[CourseKey, "Grader"] = {}  # The one that was used last comes last.
_lock = threading.Lock()  # A cluster's worker may have several threads, and a Grader serves one.


def work(key: CourseKey, course: bytes | None, function: Callable[..., Any], *args: Any) -> Any:
    """Call `function(grader, *args)`. A course is large, so it is sent (pickled) only to the
    workers that lack it."""
    with _lock:
        grader = _graders[key] = _graders.pop(key) if key in _graders else _open(key, course)
        if len(_graders) > MAX_COURSES:
            _graders.pop(next(iter(_graders))).close()
        return function(grader, *args)


def on_core(grader: "Grader", core: int, function: Callable[..., Any], *args: Any) -> Any:
    """Call `function(grader, *args)` on one core. The native sandbox's processes follow."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            stack.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
            with suppress(OSError):  # The core may have been taken away since.
                os.sched_setaffinity(0, {core})
        return function(grader, *args)


def _open(key: CourseKey, course: bytes | None) -> "Grader":
    if key.engine != VERSION:
        raise GraderError(_("A worker does not have the same version of the grader."))
    if course is None:
        raise UnknownCourse
    from grader.sandbox.choice import head_start

    head_start(key.sandbox)
    from grader.api import Grader

    return Grader(pickle.loads(course), key.sandbox)


def release(keys: list[CourseKey]) -> None:
    """A cluster's worker outlives the pool, and should keep neither its sandbox nor its course."""
    with _lock:
        for key in _graders.keys() & keys:
            _graders.pop(key).close()


@atexit.register
def _close_all() -> None:
    for grader in _graders.values():
        grader.close()
