"""Putting names in a class. A list may be given again: those already there keep code and work."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Person, Student
from grader.classroom.roster import Line, match
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.names import name_key
from grader.render.stub import header_name

_ = Catalogue("portal")

KEY = "portal:"  # starts the key of each pupil who was enrolled here
MOST_PUPILS = 2000
LONGEST_NAME = 100


def clean_name(typed: str) -> str:
    name = header_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(_("A name must have from 1 to {most} characters.", most=LONGEST_NAME))
    return name


def typed_lines(text: str) -> list[Line]:
    return [Line(line) for line in text.splitlines() if header_name(line)]


def enrol(book: Gradebook, class_id: int, lines: Sequence[Line], *, reorder: bool) -> int:
    """How many were new. With `reorder` the class takes the list's order; else they come last."""
    too_many = InputError(_("A class holds {most} pupils at most.", most=MOST_PUPILS))
    if len(lines) > MOST_PUPILS:
        raise too_many
    # Moodle's participant numbers belong to one assignment, and a class outlives that.
    lines = [replace(line, lms="", lms_id="") if line.lms == "moodle" else line for line in lines]
    with book.write():
        known = book.students(class_id)
        unclaimed: dict[int, Person] = dict(enumerate(known))
        listed, new = [], []
        for line, claim in zip(lines, match(lines, known), strict=True):
            if (index := next((i for i in claim if i in unclaimed), None)) is None:
                new.append(_person(line))
            listed.append(new[-1] if index is None else unclaimed.pop(index))
        people = [*listed, *unclaimed.values()] if reorder else [*known, *new]
        if len(people) > MOST_PUPILS:
            raise too_many
        book.enrol(class_id, [replace(p, position=place) for place, p in enumerate(people)])
    return len(new)


def _person(line: Line) -> Person:
    name = clean_name(line.name)
    key = KEY + secrets.token_hex(8)
    return Person(key=key, name=name, listed_as=name, lms=line.lms, lms_id=line.lms_id)


def rename(book: Gradebook, pupil: Student, typed: str) -> None:
    """Numbers are drawn from the name, so answers already given on them must keep it."""
    name = clean_name(typed)
    with book.write():
        attempts = [a for task in book.tasks(pupil.class_id) for a in book.attempts(pupil.id, task)]
        if name_key(name) != name_key(pupil.shown) and any(
            a.variant or a.pending for a in attempts
        ):
            text = _(
                "This pupil has handed in work on numbers drawn from their name. Only its case, "
                "accents and word order can change."
            )
            raise InputError(text)
        book.enrol(pupil.class_id, [replace(pupil, name=name, listed_as=name)])
