"""Stage 1: a course's YAML and Python files become checked, frozen records."""

import os
from pathlib import Path

from grader.cache import cached, stamp
from grader.course.records import Course
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.paths import BUNDLED

_ = Catalogue("course")

FOLDERS = ("exercises", "solutions")


def is_course(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in FOLDERS)


def open_course(folder: str | os.PathLike[str] | None = None) -> Course:
    """Load a course: by default the current folder if it is one, else the bundled course.
    Raises CourseError with all of its faults."""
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

        return load_course(root)

    return cached("courses", str(root) + stamp(*(root / name for name in FOLDERS)), load)
