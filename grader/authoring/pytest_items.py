"""A course as pytest sees it: a YAML file is a collector, and each condition is an item."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.authoring.conditions import conditions_of
from grader.authoring.plugin import exercises_folder
from grader.authoring.records import LOAD
from grader.authoring.reports import Reporter
from grader.authoring.verify import TaskCondition, Verification
from grader.core.errors import GraderError
from grader.core.i18n import printable
from grader.course import open_course
from grader.course.records import Course

_VERIFICATIONS = pytest.StashKey[dict[Path, Verification]]()
_COURSES = pytest.StashKey[dict[Path, Course | None]]()


class TaskFile(pytest.File):
    def collect(self) -> Iterator["ConditionItem"]:
        folder = exercises_folder(self.path.parent)
        assert folder
        if not (course := self._course(folder.parent)):
            return
        task = course.tasks.get(self.path.stem)
        if self.path.stem in course.faults:
            yield ConditionItem.from_parent(self, name=LOAD, course=course)
        elif task and folder.parent / task.path == self.path:
            for name in conditions_of(task):
                yield ConditionItem.from_parent(self, name=name, course=course)

    def _course(self, root: Path) -> Course | None:
        """The faults of a course that does not load are told once, by its first file."""
        courses = self.config.stash.setdefault(_COURSES, {})
        if root not in courses:
            courses[root] = None
            try:
                courses[root] = open_course(root)
            except GraderError as error:
                raise self.CollectError(printable(str(error))) from None
        return courses[root]


class ConditionItem(pytest.Item):
    def __init__(self, *, course: Course, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.course = course
        self.job: TaskCondition = (self.path.stem, self.name)

    def runtest(self) -> None:
        lang = os.environ.get("GRADER_LANG") or self.course.language
        try:
            self.course.task(self.job[0])  # This raises the faults of a task that cannot be loaded.
            finding = self._verification().finding(self.job)
            status, details = finding.status, Reporter(self.course.root, lang).details(finding)
            # Selected alone, a condition must not hide a faulty reference behind a skip.
            if status == "blocked" and not self._reference_is_selected():
                status = "failed"
        except GraderError as error:
            status, details = "failed", printable(error.text[lang])
        if status == "blocked":
            pytest.skip(details)
        if status != "passed":
            pytest.fail(details, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, "::".join(self.job)

    def _selected(self) -> list[TaskCondition]:
        items = (item for item in self.session.items if item.name != LOAD)
        return [i.job for i in items if isinstance(i, ConditionItem) and i.course is self.course]

    def _reference_is_selected(self) -> bool:
        exercises = self.course.task(self.job[0]).exercises
        return {(e.id, "reference") for e in exercises} <= set(self._selected())

    def _verification(self) -> Verification:
        verifications = self.config.stash.setdefault(_VERIFICATIONS, {})
        if self.course.root not in verifications:
            verification = verifications[self.course.root] = Verification(self.course)
            self.config.add_cleanup(verification.close)
            if not hasattr(self.config, "workerinput"):  # A worker of xdist gets only some items.
                verification.start(self._selected())
        return verifications[self.course.root]
