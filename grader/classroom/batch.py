"""A folder or zip goes into the gradebook, and whatever needs it is graded.

    take_in(book, class_id, task, source, options)
    grade_due(book, class_id, task, pool, options, progress)
    sheet = Sheet(book, class_id, course, task)   # then exports, or folder.publish

A run that is killed loses nothing: files are stored first, and results as they come.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

from msgspec import Struct, json

from grader.classroom.exports.lms import check_worksheet, is_worksheet
from grader.classroom.gradebook import Gradebook, files_digest
from grader.classroom.grading import Grading
from grader.classroom.intake.gathering import Work, against_roster, gather
from grader.classroom.intake.sources import read_source
from grader.classroom.pool import Pool
from grader.classroom.records import Attempt, Person, Student
from grader.classroom.roster import Line, read_roster, with_worksheet
from grader.course.records import Task
from grader.errors import InputError
from grader.i18n import Catalogue
from grader.names import name_key

_ = Catalogue("classroom")


class Options(Struct, frozen=True, kw_only=True):
    roster: bytes | None = None  # CSV or xlsx. Default: the one given last time, if any.
    worksheet: bytes | None = None  # Moodle's, to fill in; it is the roster if there is no other
    chosen: tuple[str, ...] = ()  # paths of files preferred to their rivals; remembered too
    secret: bytes | None = None  # each student has their own numbers
    lang: str | None = None  # of the reports that workers render ahead of the exports
    # Keep the class's students who are not in this source. Otherwise they are set aside.
    add: bool = False


class Run(Struct, frozen=True):
    graded: frozenset[int]  # the attempts graded in this run
    set_aside: tuple[Student, ...]


def grade_due(
    book: Gradebook,
    class_id: int,
    task: Task,
    pool: Pool,
    options: Options,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> frozenset[int]:
    """Grade, or regrade, the attempts that count and need it. Gives their ids."""
    grading = Grading(book, pool.course, task, secret=options.secret, lang=options.lang)
    attempts = book.class_attempts(class_id, task.id)
    marking = book.marking(class_id, task.id)
    if not (marking and marking.keep == "best"):  # earlier attempts keep the result that they had
        last = {attempt.student_id: attempt for attempt in attempts}
        attempts = [a for a in attempts if a.pending or last[a.student_id] is a]
    due = grading.due(class_id, attempts)
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done, len(due))

    if due:
        grading.run(pool, due, advance)
    return frozenset(attempt.id for attempt in due)


def take_in(
    book: Gradebook, class_id: int, task: Task, source: Path | IO[bytes], options: Options
) -> list[Student]:
    """Store what is new, as pending attempts. Gives the students who were set aside."""
    lists = _class_lists(book, class_id, task, options)
    roster = read_roster(next(iter(lists.values()))) if lists else []
    if len(set(lists.values())) > 1:
        roster = with_worksheet(roster, read_roster(lists["worksheet"]))
    found = read_source(source)
    chosen = _chosen(book, class_id, task, options.chosen, [file.path for file in found])
    works, entries = gather(found, task, chosen, roster)
    if not works:
        raise InputError(_("No Python file or notebook was found there."))
    with book.write():
        latest = {a.student_id: a for a in book.class_attempts(class_id, task.id, aside=True)}
        if options.add:
            works += _earlier(book, class_id, works, latest, roster)
            paths = {entry.path for entry in entries}
            entries += [e for e in book.ledger(class_id, task.id) if e.path not in paths]
        works = against_roster(works, roster, task)
        aside = _store(book, class_id, task, works, latest, options.add and not roster)
        book.set_document(class_id, task.id, "files", json.encode(entries))
        book.set_document(class_id, task.id, "chosen", json.encode(chosen))
        for name, data in lists.items():
            book.set_document(class_id, task.id, name, data)
    reviewed = {review.student_id for review in book.reviews(class_id, task.id)}
    return [student for student in aside if student.id in latest or student.id in reviewed]


def _class_lists(book: Gradebook, class_id: int, task: Task, options: Options) -> dict[str, bytes]:
    """The roster, then the worksheet: those that are given, else those that were."""
    given = {"roster": options.roster, "worksheet": options.worksheet}
    if options.worksheet is not None:
        check_worksheet(options.worksheet)
    elif options.roster is not None and is_worksheet(options.roster):
        given["worksheet"] = options.roster
    lists = {n: book.document(class_id, task.id, n) if d is None else d for n, d in given.items()}
    return {name: data for name, data in lists.items() if data is not None}


def _chosen(
    book: Gradebook, class_id: int, task: Task, new: Sequence[str], paths: Sequence[str]
) -> list[str]:
    kept = json.decode(book.document(class_id, task.id, "chosen") or b"[]", type=list[str])
    for wanted in new:
        tail = "/" + Path(wanted).as_posix()
        fits = [p for p in paths if f"/{p}".endswith(tail) or tail.endswith(f"/{p}")]
        if len(fits) != 1:
            raise InputError(
                _(
                    "`{path}` must name one file, and names {count}. Copy its path from the list "
                    "of files in the class report.",
                    path=wanted,
                    count=len(fits),
                )
            )
        kept = [path for path in kept if path != fits[0]] + fits
    return kept


def _earlier(
    book: Gradebook,
    class_id: int,
    works: Sequence[Work],
    latest: dict[int, Attempt],
    roster: Sequence[Line],
) -> list[Work]:
    """The work of earlier sources, so that the roster is matched against all of it."""
    if not roster:
        return []
    keys = {work.person.key for work in works}
    return [
        Work(Person(key=s.key, name=s.name, lms=s.lms, lms_id=s.lms_id), files, attempt.held)
        for s in book.students(class_id)
        if s.key.partition("/")[0] not in keys and (attempt := latest.get(s.id))
        if (files := book.files(attempt.id))
    ]


def _store(
    book: Gradebook,
    class_id: int,
    task: Task,
    works: Sequence[Work],
    latest: dict[int, Attempt],
    keep_others: bool,
) -> list[Student]:
    _follow_renames(book, class_id, works, latest)
    students = book.enrol(class_id, [work.person for work in works])
    for student, work in zip(students, works, strict=True):
        last = latest.get(student.id)
        held = work.held
        if work.absent and last:  # neither the old mark nor "absent" would be safe
            held = _("Work was handed in earlier, and is no longer among the files.")
        if (work.files or held) and (
            not last or (last.digest, last.held) != (files_digest(work.files), held)
        ):
            book.hand_in(student.id, task.id, work.files, held)
    present = {student.id for student in students}
    others = [] if keep_others else [s for s in book.students(class_id) if s.id not in present]
    book.set_aside(student.id for student in others)
    return others


def _follow_renames(
    book: Gradebook, class_id: int, works: Sequence[Work], latest: dict[int, Attempt]
) -> None:
    """Someone on the roster who was absent, or whose file was renamed, is still the same person,
    and keeps the teacher's decisions."""
    known = book.students(class_id)
    old_keys = {s.key for s in (*known, *book.students(class_id, aside=True))}
    new_keys = {work.person.key for work in works}
    uses = Counter(name_key(p.listed_as) for p in (*known, *(work.person for work in works)))
    gone = {name_key(s.listed_as): s for s in known if s.listed_as and s.key not in new_keys}
    for work in works:
        name = name_key(work.person.listed_as)
        renamed = name in gone and uses[name] == 2 and work.person.key not in old_keys
        if renamed and not (work.absent and gone[name].id in latest):
            book.rekey(gone[name].id, work.person.key)
