"""Stage 1: a course's YAML and Python files become checked, frozen records."""

import os
from pathlib import Path

from grader.core.cache import cached
from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.core.paths import BUNDLED
from grader.course.records import Course
from grader.course.snapshot import stamp_of, take

_ = Catalogue("course")


def is_course(folder: Path) -> bool:
    """A course of quizzes has no solutions, and Git and zips drop its empty folder."""
    if (folder / "exercises/course.yaml").is_file():
        return True
    return (folder / "exercises").is_dir() and (folder / "solutions").is_dir()


def open_course(folder: str | os.PathLike[str] | None = None) -> Course:
    """Load a course: by default the current folder if it is one, else the bundled course.
    Faulty exercises are in its `faults`. Raises CourseError if `course.yaml` is faulty."""
    if folder is None:
        folder = Path.cwd() if is_course(Path.cwd()) else BUNDLED
    root = Path(folder).resolve()
    if not is_course(root):
        raise InputError(
            _(
                "{folder} is not a course: it needs the folders `exercises` and `solutions`. "
                "`grader init` makes one.",
                folder=folder,
            )
        )

    def load() -> Course:
        from grader.course.load import load_course

        return load_course(root, take(root))

    return cached("courses", str(root) + stamp_of(root), load)


_stamps: dict[Path, tuple[str, str]] = {}  # Each course's last stamp, and its snapshot's digest.


def current(course: Course) -> Course:
    """The course as its folder is now: the same object if nothing changed, which costs one
    `stat` for each file."""
    stamp = stamp_of(course.root)
    if _stamps.get(course.root) == (stamp, course.snapshot.digest):
        return course
    new = open_course(course.root)
    _stamps[course.root] = (stamp, new.snapshot.digest)
    return course if new.snapshot.digest == course.snapshot.digest else new
