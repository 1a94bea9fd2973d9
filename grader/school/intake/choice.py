"""Which of a student's files to grade. When two of them compete, the teacher chooses."""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.core.encoding import decode
from grader.core.errors import InputError
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.course.records import Task
from grader.kinds import is_attachment, kind_of, own_files
from grader.python.files import MAX_FILES, is_submission_name, stem_of
from grader.python.records import File
from grader.school.intake.layouts import OwnFile, OwnFiles
from grader.school.intake.names import answers_in
from grader.school.intake.sources import Found
from grader.school.records import Fate, HandedFile, Person

_ = Catalogue("school")

MOST_DOCUMENT_BYTES = 50_000_000  # The most bytes of what is not code, in one hand-in.
_VERSION = re.compile(r"(?:^|/)Version (\d+)/")
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")


class Gathered(Struct, frozen=True):
    """One student's files, and what becomes of each."""

    person: Person
    held: Text  # why the files cannot be graded as they are
    # What becomes of each file, in the bundle's order.
    fates: tuple[tuple[OwnFile, Fate, Text], ...]

    @property
    def files(self) -> tuple[File, ...]:
        """Those to grade."""
        used = (piece for piece, fate, _why in self.fates if fate in ("graded", "held"))
        return tuple(
            File(p.name, p.found.load() or b"") if p.found.load else _file(p) for p in used
        )

    @property
    def paths(self) -> list[str]:
        return [piece.found.path for piece, _fate, _why in self.fates]

    @property
    def dated(self) -> str:
        return max((piece.found.dated for piece, _fate, _why in self.fates), default="")

    def handed(self) -> list[HandedFile]:
        """Every file. Documents are read only now, so that one student's are in memory at once."""
        files, room = [], MOST_DOCUMENT_BYTES
        for piece, fate, why in self.fates:
            found, data = piece.found, piece.found.data
            if found.load and found.size <= room:
                data, room = found.load(), room - found.size
            files.append(HandedFile(piece.name, data, found.path, fate, why))
        return files


class _Content(Struct, frozen=True):
    """What a file does for the task."""

    code: dict[str, str]  # The code of each global name.
    answers: frozenset[str]  # the names that the task asks for, unless left as in the stub
    blank: bool  # It is a stub that nobody filled in.
    home: frozenset[str]  # the names of the exercise that this file is for


def choose(bundle: OwnFiles, task: Task, chosen: Sequence[str] = ()) -> Gathered:
    """`chosen` holds the paths of the files that the teacher prefers to their rivals, the latest
    choice last."""
    read = [p for p in bundle.pieces if p.found.data is not None]
    attached = [p for p in bundle.pieces if not p.found.problem and is_attachment(_file(p), task)]
    code = [p for p in read if p not in attached and _is_code(p, task)]
    if not (code or all(kind_of(e).rubric(e) for e in task.exercises)):
        attached = []  # The code may be in one of them, so the teacher must look first.
    others = [p for p in bundle.pieces if not any(p is kept for kept in (*code, *attached))]
    fates: dict[int, tuple[Fate, Text]] = {
        id(p): ("ignored", p.found.problem or _("not a Python file or a notebook")) for p in others
    }
    # Code that could not be read may be the real work: the rest alone would give a wrong mark.
    unread = [p for p in others if p.found.problem]
    lost = [p for p in unread if _is_code(p, task) or is_attachment(_file(p), task) or not code]
    held = NO_TEXT
    if bundle.doubt:
        held = bundle.doubt
    elif lost:
        held = _(
            "`{name}` was not read: {reason}.", name=lost[0].name, reason=lost[0].found.problem
        )
    elif attached and not _can_be_kept(bundle, attached):
        held = _("Some of {names} are damaged, or too large to keep.", names=_names(attached))
    elif not code and task.with_own_file:
        wanted = ", ".join(f"`{exercise.file}`" for exercise in task.with_own_file)
        held = _("{files} was not handed in, only {names}.", files=wanted, names=_names(others))
    elif not (code or attached):
        held = _("No Python file or notebook was handed in, only {names}.", names=_names(others))
    elif len(code) > MAX_FILES:
        held = _("More than {count} files of code were handed in.", count=MAX_FILES)
    elif len(code) > 1:
        code, superseded, held = _settle(code, task, chosen)
        fates |= {id(piece): ("superseded", why) for piece, why in superseded}
    held = held or _unopened_archive(code, others, task, chosen)
    fates |= {id(piece): ("held" if held else "graded", held) for piece in (*code, *attached)}
    return Gathered(
        bundle.person, held, tuple((piece, *fates[id(piece)]) for piece in bundle.pieces)
    )


def refuse_rivals(files: Sequence[File], task: Task) -> None:
    """Refuse files that disagree. For the portal and `check`, whose user can choose at once."""
    files = [file for file in files if not is_attachment(file, task)]
    if 1 < len(files) <= MAX_FILES:
        pieces = [OwnFile(file.name, Found((file.name,), file.data)) for file in files]
        if held := _settle(pieces, task, ())[2]:
            raise InputError(_("{reason} Keep only the one to grade.", reason=held))


def _unopened_archive(
    code: Sequence[OwnFile], others: Sequence[OwnFile], task: Task, chosen: Sequence[str]
) -> Text:
    """The reason to hold the work, if missing answers may be in an archive that was not opened."""
    archives = [piece for piece in others if piece.name.lower().endswith(_ARCHIVES)]
    if not archives or any(piece.found.path in chosen for piece in code):
        return NO_TEXT
    answers = {name for piece in code for name in _content(piece, task).answers}
    asked = {name for e in task.exercises for name in e.names}
    asked |= {exercise.file for exercise in task.with_own_file}
    if "" in answers or asked <= answers:
        return NO_TEXT
    return _(
        "Some answers are missing, and {names} could not be opened. Unpack it, or choose a file "
        "to grade without it.",
        names=_names(archives),
    )


def _can_be_kept(bundle: OwnFiles, attached: Sequence[OwnFile]) -> bool:
    """If an attachment cannot be stored, its question would seem to have been left blank."""
    if sum(piece.found.size for piece in bundle.pieces) > MOST_DOCUMENT_BYTES:
        return False
    return all(piece.found.load() is not None for piece in attached if piece.found.load)


def _is_code(piece: OwnFile, task: Task) -> bool:
    is_named = is_submission_name(piece.name) or own_files.may_answer(piece.name, task)
    return is_named or bool(answers_in(piece.found, task))


def _file(piece: OwnFile) -> File:
    return File(piece.name, piece.found.data or b"")


def _names(pieces: Sequence[OwnFile]) -> str:
    return ", ".join(f"`{piece.name}`" for piece in pieces[:5]) + ("…" if pieces[5:] else "")


def _settle(
    pieces: list[OwnFile], task: Task, chosen: Sequence[str]
) -> tuple[list[OwnFile], list[tuple[OwnFile, Text]], Text]:
    helpers = own_files.helpers_among([_file(piece) for piece in pieces], task)
    contents = [_content(piece, task, _file(piece) in helpers) for piece in pieces]
    ranks = {path: rank for rank, path in enumerate(chosen, 1)}
    picked = [ranks.get(piece.found.path, 0) for piece in pieces]

    def beats(winner: int, loser: int) -> Text:
        a, b, name = contents[winner], contents[loser], pieces[winner].name
        if picked[loser] > picked[winner]:
            return NO_TEXT
        if picked[winner] and (_disputed(a, b) or _twins(pieces[winner], pieces[loser], pieces)):
            return _("you chose `{name}`", name=name)
        if _version(pieces[winner]) > _version(pieces[loser]) > 0:
            return _("`{name}` is a later version", name=name)
        if _is_imported(pieces[loser], pieces) and stem_of(name) != stem_of(pieces[loser].name):
            return NO_TEXT
        if pieces[winner].found.data == pieces[loser].found.data:
            return _("the same as `{name}`", name=name)
        if b.blank and a.answers:
            return _("a stub that was not filled in")
        if b.answers and b.answers <= a.answers and b.code.items() <= a.code.items():
            return _("`{name}` holds all its code", name=name)
        return NO_TEXT

    kept, superseded = list(range(len(pieces))), []
    for loser in sorted(kept, key=lambda index: -len(pieces[index].name)):  # `tp (1).py` goes first
        if why := next(filter(None, (beats(i, loser) for i in kept if i != loser)), None):
            kept.remove(loser)
            superseded.append((pieces[loser], why))
    owned = [name for i in kept for name in contents[i].home & contents[i].answers]
    # A file that is named after its exercise wins.
    settled = {name for name in owned if owned.count(name) == 1}
    rivals = [
        pieces[i]
        for i in kept
        if any(
            _disputed(contents[i], contents[j]) - settled or _twins(pieces[i], pieces[j], pieces)
            for j in kept
            if j != i
        )
    ]
    held = _("Several files give different answers: {names}.", names=_names(rivals))
    return [pieces[i] for i in kept], superseded, held if rivals else NO_TEXT


def _disputed(a: _Content, b: _Content) -> set[str]:
    """The answers that both files give, in different ways."""
    return {name for name in a.answers & b.answers if a.code.get(name) != b.code.get(name)}


def _twins(a: OwnFile, b: OwnFile, pieces: Sequence[OwnFile]) -> bool:
    """Two versions of a module."""
    return stem_of(a.name) == stem_of(b.name) and _is_imported(a, pieces)


def _is_imported(module: OwnFile, pieces: Sequence[OwnFile]) -> bool:
    pattern = rf"\b(?:from|import) +{re.escape(stem_of(module.name))}\b"
    return any(re.search(pattern, decode(p.found.data or b"")) for p in pieces if p is not module)


def _version(piece: OwnFile) -> int:
    """Teams keeps each hand-in in a folder `Version N`."""
    return int(found[1]) if (found := _VERSION.search(piece.name)) else 0


def _content(piece: OwnFile, task: Task, is_helper: bool = False) -> _Content:
    from grader.kinds.grading import read_python
    from grader.python import names_used

    try:
        if not is_helper and (exercise := own_files.exercise_of(_file(piece), task)):
            text = own_files.text_of(_file(piece))
            given = {} if own_files.is_blank(exercise, text) else {exercise.file: text.strip()}
            return _Content(given, frozenset(given), not given, frozenset())
        submission = read_python([_file(piece)], task)
    except InputError:  # The report will say why.
        return _Content({}, frozenset(), False, frozenset())
    text = submission.source.text
    if submission.runs_whole:
        return _Content({"": text}, frozenset({""}), False, frozenset())
    own: dict[str, str] = dict.fromkeys(submission.broken, text)
    for statement in submission.statements:
        for name in statement.binds:
            own[name] = own.get(name, "") + statement.source
    asked = {name for exercise in task.everything for name in exercise.names}
    borrowed = {name for name, source in own.items() if source.startswith(("from ", "import "))}
    answers = ((own.keys() | submission.written.keys()) & asked) - submission.untouched - borrowed
    code = {name: source for name, source in own.items() if name not in submission.untouched}
    for name in answers:  # An answer differs as soon as one of its helpers does.
        helpers = sorted(names_used(submission, [name]) - asked)
        code[name] = submission.written.get(name) or "".join(
            own.get(n, "") for n in (name, *helpers)
        )
    labels = (submission.header.task, stem_of(piece.name).casefold())
    home = {name for e in task.everything if e.id in labels for name in e.names}
    blank = (
        bool(submission.untouched) and not answers and code.keys() <= borrowed | task.given.keys()
    )
    return _Content(code, frozenset(answers), blank, frozenset(home))
