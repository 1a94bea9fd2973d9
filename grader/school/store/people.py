"""Classes and students. A student is an id: names, numbers and places on a list are labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from msgspec.structs import replace

from grader.core.names import free_name
from grader.school.records import (
    FIRST_TEACHER,
    OWN_NAME,
    PARTICIPANT,
    Alias,
    Class,
    Person,
    Student,
)
from grader.school.store import schema
from grader.school.store.database import Database

_COLUMNS = ("id", "class_id", "name", "listed_as", "seed", "position", "trial_of")


class People(Database):
    def add_class(self, name: str, owner_id: int = FIRST_TEACHER, course: str = "") -> Class:
        sql = "INSERT INTO classes (name, owner_id, course) VALUES (?, ?, ?)"
        return Class(self._change(sql, name, owner_id, course), name, owner_id, course)

    def classes(self) -> list[Class]:
        """Everyone's. A teacher's page takes `classes_of`."""
        return self._classes("1")

    def classes_of(self, teacher_id: int) -> list[Class]:
        """Those that they own, and those that are shared with them."""
        shared = "SELECT class_id FROM shares WHERE teacher_id = ?1"
        return self._classes(f"owner_id = ?1 OR id IN ({shared})", teacher_id)

    def group(self, class_id: int) -> Class | None:
        return next(iter(self._classes("id = ?", class_id)), None)

    def class_called(self, name: str, owner_id: int) -> Class | None:
        """Names are each teacher's own, and an archived class leaves its name for next year's."""
        found = self._classes("name = ? AND owner_id = ? AND NOT archived", name, owner_id)
        return next(iter(found), None)

    def free_class_name(self, name: str, owner_id: int) -> str:
        """With a number after it, if that teacher already has such a class."""
        return free_name(name, lambda one: self.class_called(one, owner_id))

    def set_owner(self, class_id: int, teacher_id: int) -> None:
        """A zip finds its class by name, so the new owner must not get two with the same one."""
        with self.write() as db:
            group = self.group(class_id)
            if group and group.owner_id != teacher_id and not group.archived:
                self.rename_class(class_id, self.free_class_name(group.name, teacher_id))
            ours = (teacher_id, class_id)
            db.execute("DELETE FROM shares WHERE teacher_id = ? AND class_id = ?", ours)
            db.execute("UPDATE classes SET owner_id = ? WHERE id = ?", ours)

    def _classes(self, where: str, *parameters: object) -> list[Class]:
        rows = self.read(f"SELECT * FROM classes WHERE {where} ORDER BY id", *parameters)
        return [Class(id, name, owner, course, bool(old)) for id, name, owner, course, old in rows]

    def set_archived(self, class_id: int, archived: bool) -> None:
        self._change("UPDATE classes SET archived = ? WHERE id = ?", archived, class_id)

    def set_course(self, class_id: int, course: str) -> None:
        self._change("UPDATE classes SET course = ? WHERE id = ?", course, class_id)

    def class_name(self, class_id: int) -> str:
        return self._value("SELECT name FROM classes WHERE id = ?", class_id) or ""

    def rename_class(self, class_id: int, name: str) -> None:
        self._change("UPDATE classes SET name = ? WHERE id = ?", name, class_id)

    def delete_class(self, class_id: int) -> None:
        """Call `scrub` afterwards, as after `delete_student`."""
        self._change("DELETE FROM classes WHERE id = ?", class_id)

    def add_student(self, class_id: int, name: str, *, listed: bool = False) -> int:
        """`listed` says that the name is the teacher's spelling, and not that of a file."""
        sql = "INSERT INTO students (class_id, name, listed_as, seed) VALUES (?, ?, ?, ?)"
        return self._change(sql, class_id, name, name if listed else "", name)

    def new_trial_student(self, class_id: int, teacher_id: int, name: str) -> int:
        """It replaces that teacher's last one, with all that it handed in."""
        with self.write():
            self._change("DELETE FROM students WHERE trial_of = ?", teacher_id)
            id = self.add_student(class_id, name)
            self._change("UPDATE students SET aside = 1, trial_of = ? WHERE id = ?", teacher_id, id)
        return id

    def student(self, id: int) -> Student | None:
        return next(iter(self._students("id = ?", id)), None)

    def students(self, class_id: int, task: str = "", *, aside: bool = False) -> list[Student]:
        """In the list's order, then the others by name. Each has the key, name and LMS number
        under which they are known for `task`. With `aside`, those whom version 0.2.0 left out."""
        aliases = defaultdict(list)
        for alias in self.aliases(class_id):
            if (
                alias.task == task
                or alias.person.lms == "canvas"
                or alias.person.key.startswith(OWN_NAME)
            ):
                aliases[alias.student_id].append(alias.person)
        found = self._students("class_id = ? AND aside = ? AND trial_of IS NULL", class_id, aside)
        found = [_known_as(student, aliases[student.id]) for student in found]
        return sorted(found, key=lambda s: (s.position is None, s.position, s.shown.casefold()))

    def _students(self, where: str, *parameters: object) -> list[Student]:
        sql = f"SELECT {', '.join(_COLUMNS)} FROM students WHERE {where} ORDER BY id"
        rows = self.read(sql, *parameters)
        return [Student(key="", **dict(zip(_COLUMNS, row, strict=True))) for row in rows]

    def name_student(self, id: int, name: str, seed: str) -> None:
        sql = "UPDATE students SET name = ?, listed_as = ?, seed = ? WHERE id = ?"
        with self.write():
            self._change(sql, name, name, seed, id)
            self._change(  # The stored reports have the old name.
                "UPDATE results SET look = '', body = x'' WHERE look != '' AND attempt_id IN"
                " (SELECT id FROM attempts WHERE student_id = ?)",
                id,
            )

    def set_positions(self, positions: Mapping[int, int | None]) -> None:
        """Each student's line on the class list, by their id. None takes them off it."""
        with self.write() as db:
            rows = [(position, id) for id, position in positions.items()]
            db.executemany("UPDATE students SET position = ? WHERE id = ?", rows)

    def add_to_list(self, class_id: int, student_ids: Iterable[int]) -> None:
        """Those who are not on the class list go at its end."""
        with self.write():
            places = {s.id: s.position for s in self.students(class_id) if s.position is not None}
            new = [id for id in dict.fromkeys(student_ids) if id not in places]
            self.set_positions(dict(zip(new, count(max(places.values(), default=-1) + 1))))

    def aliases(self, class_id: int) -> list[Alias]:
        """Oldest first."""
        sql = (
            "SELECT student_id, task, key, aliases.name, lms, lms_id FROM aliases"
            " JOIN students ON id = student_id WHERE class_id = ? ORDER BY aliases.rowid"
        )
        return [
            Alias(id, task, Person(key=key, name=name, lms=lms, lms_id=lms_id))
            for id, task, key, name, lms, lms_id in self.read(sql, class_id)
        ]

    def add_alias(self, student_id: int, task: str, person: Person) -> None:
        row = (student_id, task, person.key, person.name, person.lms, person.lms_id)
        with self.write() as db:
            db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?, ?)", row)
            sql = "UPDATE students SET aside = 0, position = NULL WHERE id = ? AND aside"
            db.execute(sql, (student_id,))

    def forget_participants(self, class_id: int, task: str) -> None:
        """Remove the numbers that this task's worksheet gave."""
        self._change(
            "DELETE FROM aliases WHERE task = ? AND key LIKE ?"
            " AND student_id IN (SELECT id FROM students WHERE class_id = ?)",
            *(task, f"{PARTICIPANT}%", class_id),
        )

    def drop_unused(self, student_ids: Iterable[int]) -> None:
        """Of these students, remove those who were only ever a line of a list or a file's name:
        they have no work, decision or way to sign in, and the teacher never typed their name."""
        facts = [table for table, columns in schema.TABLES.items() if "student_id" in columns]
        absent = "".join(
            f" AND NOT EXISTS (SELECT 1 FROM {table} WHERE student_id = students.id"
            + (f" AND key LIKE '{OWN_NAME}%')" if table == "aliases" else ")")
            for table in facts
        )
        with self.write() as db:
            rows = [(id,) for id in student_ids]
            db.executemany(f"DELETE FROM students WHERE id = ?{absent}", rows)

    def delete_student(self, id: int) -> None:
        """The others keep their lines on the class list, so that no pasted mark shifts."""
        self._change("DELETE FROM students WHERE id = ?", id)


def _known_as(student: Student, aliases: list[Person]) -> Student:
    """The student under their most precise alias. From most to least precise: a Moodle group's,
    a Moodle download's, a worksheet's, any other with a number, and a file's name."""

    def weight(alias: Person) -> tuple[bool, ...]:
        return bool(alias.member), alias.is_from_moodle, alias.lms == "moodle", bool(alias.lms_id)

    typed = [alias for alias in aliases if alias.key.startswith(OWN_NAME)]
    student = replace(student, typed_names=tuple(alias.name for alias in typed))
    if not (others := [alias for alias in reversed(aliases) if alias not in typed]):
        return student
    best = max(others, key=weight)
    name = best.name if student.listed_as else student.name
    return replace(student, key=best.key, name=name, lms=best.lms, lms_id=best.lms_id)
