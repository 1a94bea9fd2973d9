"""A folder or zip goes into the gradebook, and the teacher chooses among a student's files.

    with book.write():
        taken = take_in(book, class_id, task, read_source(path), roster=data)
        if taken.doubts and not confirmed: raise ...   # which undoes it all
    grade_due(Sheet(book, class_id, course, task), pool)

Work that the gradebook already has is no new attempt, so a source can be given any number of times.
A run that is killed loses nothing: files are stored first, and results as they come.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import InputError
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.course.records import Task
from grader.python.files import is_submission_name, read_header
from grader.school import enrolment
from grader.school.intake.choice import Gathered, choose
from grader.school.intake.gathering import gather
from grader.school.intake.layouts import OwnFile, OwnFiles
from grader.school.intake.sources import Found
from grader.school.owners import Owners
from grader.school.records import Attempt, HandedFile, Person
from grader.school.roster import read_roster
from grader.school.store import Gradebook, files_digest

_ = Catalogue("school")

MOST_DOCUMENT_BYTES = 2_000_000_000  # The most bytes of all that is not code, in one source.


class Taken(Struct):
    doubts: list[Text] = []  # reasons to think that this is not for this class, or this task
    attempts: list[Attempt] = []  # those that the source's files are, new or known


def take_lists(
    book: Gradebook, class_id: int, task: Task, roster: bytes | None, worksheet: bytes | None
) -> list[Text]:
    """A class list and Moodle's worksheet, which may be given as the list. Gives the doubts."""
    doubts = []
    if roster is not None:
        from grader.school.exports.lms import is_worksheet

        if roster == worksheet or (worksheet is None and is_worksheet(roster)):
            worksheet = roster
        else:
            doubts += enrolment.set_list(book, class_id, read_roster(roster), task)
            # Canvas's export reads its maximum there.
            book.set_document(class_id, task.id, "roster", roster)
    if worksheet is not None:
        doubts += enrolment.set_worksheet(book, class_id, task, worksheet)
    return doubts


def take_in(
    book: Gradebook,
    class_id: int,
    task: Task,
    found: Sequence[Found],
    roster: bytes | None = None,
    worksheet: bytes | None = None,
    *,
    class_folders: bool = False,
) -> Taken:
    """Store what is new, as pending attempts."""
    if sum(file.size for file in found) > MOST_DOCUMENT_BYTES:
        text = _("This holds more than {mb} MB of documents.", mb=MOST_DOCUMENT_BYTES // 10**6)
        raise InputError(text)
    with book.write():
        taken = Taken(take_lists(book, class_id, task, roster, worksheet))
        owners = Owners(book, class_id, task)
        attempts: dict[int, list[Attempt]] = defaultdict(list)
        for attempt in book.class_attempts(class_id, task.id):
            attempts[attempt.student_id].append(attempt)
        known = owners.lines(owners.students)
        chosen = _chosen_paths(book, class_id, task)
        unsure = {s.name for s in owners.students if not s.listed_as and _all_held(attempts[s.id])}
        works, entries = gather(found, task, chosen, known, unsure, class_folders=class_folders)
        if not works:
            raise InputError(_("No Python file or notebook was found there."))
        recognised = owners.recognise([work.person for work in works])
        holders: dict[str, list[int]] = {}  # For each path, the students whose file it is.
        for work in works:
            ids = recognised.get(work.person) or [book.add_student(class_id, work.person.name)]
            holders |= dict.fromkeys(work.paths, ids)
            files = work.handed()
            for id in ids:
                if not ids[1:] and not enrolment.members(owners.worksheet, work.person):
                    book.add_alias(id, task.id, work.person)
                taken.attempts.append(_store(book, id, task, files, work))
        strays = [e for e in (*book.strays(class_id, task.id), *entries) if e.path not in holders]
        book.set_strays(class_id, task.id, strays)
        shared = len(recognised) + _merge_misread(book, owners, found, holders)
    if enrolment.mostly_others(shared, len(works), len(owners.students)):
        taken.doubts.append(_("Most of these files are not from the students of this class."))
    new = [attempt for attempt in taken.attempts if attempt not in attempts[attempt.student_id]]
    if new and _answer_something_else(works, task):
        taken.doubts.append(_("Most of these files do not answer `{id}`.", id=task.id))
    return taken


def _all_held(attempts: Sequence[Attempt]) -> bool:
    return bool(attempts) and all(attempt.held for attempt in attempts)


def _store(
    book: Gradebook, student_id: int, task: Task, files: Sequence[HandedFile], work: Gathered
) -> Attempt:
    """The attempt that these files are: a known one, or else a new one."""
    whole, held = files_digest(files), work.held
    used = files_digest(file for file in files if file.fate in ("graded", "held"))
    for known in reversed(book.attempts(student_id, task.id)):
        if known.whole == whole or (not known.whole and known.digest == used):
            # Store the files again if version 0.2.0 kept only the graded ones, or if a class list
            # has since removed the reason for holding them.
            if not known.whole or (known.held and known.held != held):
                book.set_fates(known, files, held)
            return book.attempt(known.id) or known
    return book.add_attempt(student_id, task.id, files, held, "source", work.dated, work.person.key)


def _merge_misread(
    book: Gradebook, owners: Owners, found: Sequence[Found], holders: dict[str, list[int]]
) -> int:
    """An earlier run may have taken a class's folder, such as `2A`, for one student. Once each of
    its files belongs to a real student, that row goes. Gives how many rows went."""
    task, present = owners.task.id, {id for ids in holders.values() for id in ids}
    suspects = {s.id for s in owners.students if not s.listed_as and s.id not in present}
    paths = defaultdict(set)
    for path, student_id, _attempt in book.paths(owners.class_id, task) if suspects else ():
        paths[student_id].add(path)
    data, count = {file.path: file.data for file in found}, 0
    for id in suspects:
        if not (paths[id] and paths[id] <= holders.keys()):
            continue
        files = [f for a in book.attempts(id, task) for f in book.handed_files(a.id)]
        heirs = {heir for path in paths[id] for heir in holders[path]}
        same = all(f.path and data[f.path] in (None, f.data) for f in files)
        # A mark that the teacher gave to the folder cannot be shared out, so that row stays.
        if same and (len(heirs) == 1 or not book.history(id, task)):
            book.pass_on(id, task, list(heirs) if len(heirs) == 1 else [])
            book.drop_unused([id])
            count += 1
    return count


def _answer_something_else(works: Sequence[Gathered], task: Task) -> bool:
    """Whether over three quarters of the hand-ins seem to be for another task."""
    names = [name for exercise in task.exercises for name in exercise.names]
    ids = {task.id, *(exercise.id for exercise in task.everything)}

    def fits(work: Gathered) -> bool:
        if all(exercise.names for exercise in task.exercises):
            texts = (decode(file.data) for file in work.files)
            return any(name in text for text in texts for name in names)
        return read_header(work.files).task in (None, *ids)  # A program has no name to look for.

    with_code = [work for work in works if work.files][:100]
    return 4 * sum(map(fits, with_code)) < len(with_code)


def _chosen_paths(book: Gradebook, class_id: int, task: Task) -> list[str]:
    """The latest choice comes last."""
    return [r.file for r in book.reviews(class_id, task.id) if r.kind == "choice" and r.file]


def choose_file(book: Gradebook, task: Task, attempt: Attempt, path: str = "") -> None:
    """Make this attempt the one that counts, graded with the file at `path` if one is given."""
    with book.write():
        history = book.history(attempt.student_id, task.id)
        choices = [review for review in history if review.kind == "choice"]
        latest = book.attempts(attempt.student_id, task.id)[-1].at
        if any((c.handed, c.file) == (attempt.at, path) and latest <= c.at for c in choices[-1:]):
            return
        files = book.handed_files(attempt.id)
        if path and not any(file.path == path and can_be_chosen(file) for file in files):
            raise InputError(_("`{path}` is not a file that can be graded.", path=path))
        book.choose(attempt, path)
        if path:
            bundle = OwnFiles(Person(key="", name=""), list(map(_piece, files)))
            choice = choose(bundle, task, [*(review.file for review in choices), path])
            fates = zip(files, choice.fates, strict=True)
            files = [replace(file, fate=fate, reason=why) for file, (_piece, fate, why) in fates]
            book.set_fates(attempt, files, choice.held)


def can_be_chosen(file: HandedFile) -> bool:
    return bool(file.path) and file.data is not None and file.fate != "ignored"


def _piece(file: HandedFile) -> OwnFile:
    """A stored file, as it was when its source was read."""
    parts = tuple(file.path.split("/"))
    if can_be_chosen(file):
        return OwnFile(file.name, Found(parts, file.data))
    unread = file.fate == "ignored" and file.data is None and is_submission_name(file.name)
    return OwnFile(file.name, Found(parts, problem=file.reason if unread else NO_TEXT))


def choose_path(
    book: Gradebook, class_id: int, task: Task, wanted: str, among: Sequence[Attempt] = ()
) -> None:
    """Choose a file by its path in its source, or the end of that path. If it is in one of the
    attempts `among`, that one is meant. Running the same command twice records one choice."""
    tail = "/" + Path(wanted).as_posix()
    fits = [
        (path, student_id, attempt_id)
        for path, student_id, attempt_id in book.paths(class_id, task.id)
        if f"/{path}".endswith(tail) or tail.endswith(f"/{path}")
    ]
    given = {attempt.id for attempt in among}
    fits = [fit for fit in fits if fit[2] in given] or fits
    if len(paths := {path for path, _student, _attempt in fits}) != 1:
        text = _(
            "`{path}` must name one file, and names {count}. Copy its path from the list "
            "of files in the class report.",
            path=wanted,
            count=len(paths),
        )
        raise InputError(text)
    path = paths.pop()
    for student_id, attempt_id in {student: attempt for _path, student, attempt in fits}.items():
        attempt = book.attempt(attempt_id)
        assert attempt
        choices = [r for r in book.history(student_id, task.id) if r.kind == "choice"]
        repeated = choices and choices[-1].file == path and choices[-1].handed in (None, attempt.at)
        if not (among and repeated):
            choose_file(book, task, attempt, path)
