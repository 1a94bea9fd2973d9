"""Whose files they are: Moodle's and Canvas's names, Capytale, a folder or a file per student."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.i18n import NO_TEXT, Catalogue, Text
from grader.core.names import name_key
from grader.course.records import Task
from grader.kinds import is_attachment, kind_of
from grader.kinds.own_files import may_answer
from grader.python.files import is_code_name, is_sql_name, stem_of
from grader.python.records import File
from grader.school.intake import canvas
from grader.school.intake.classes import ClassFiles, Clues, groups
from grader.school.intake.names import (
    MOODLE,
    answers_in,
    is_capytale_log,
    may_be_work,
    unzipped,
)
from grader.school.intake.sources import Found, Parts
from grader.school.records import Entry, Person, key_in_folder

_ = Catalogue("school")

_Canvas = dict[Parts, list[canvas.Reading]]  # The keys are the paths of students' files or zips.


class OwnFile(Struct, frozen=True):
    name: str  # The name that the student gave it, with their own folders.
    found: Found


class OwnFiles(Struct):
    """One student's files."""

    person: Person
    pieces: list[OwnFile]
    # False for a stray document or folder, which is a student's only if the roster says so.
    certain: bool = True
    doubt: Text = NO_TEXT  # why these files may not be that student's


class _Sorter:
    def __init__(self) -> None:
        self.bundles: dict[str, OwnFiles] = {}
        self.ignored: list[Entry] = []

    def give(
        self,
        person: Person,
        inner: Sequence[str],
        file: Found,
        certain: bool = True,
        doubt: Text = NO_TEXT,
    ) -> None:
        bundle = self.bundles.setdefault(person.key, OwnFiles(person, [], certain))
        bundle.pieces.append(
            OwnFile("/".join(part for part in inner if part) or file.parts[-1], file)
        )
        bundle.certain |= certain
        bundle.doubt = bundle.doubt or doubt

    def ignore(self, file: Found, reason: Text) -> None:
        self.ignored.append(Entry(file.path, "ignored", file.problem or reason))


def sort_out(found: Sequence[Found], clues: Clues) -> tuple[list[OwnFiles], list[Entry]]:
    """Each student's files, and the files that are nobody's."""
    sorter = _Sorter()
    files = []
    teams = any("Submitted files" in file.parts[:-1] for file in found)
    for file in found:
        if teams and "Working files" in file.parts[:-1]:
            sorter.ignore(file, _("a draft that was not handed in"))
        elif not file.litter:
            files.append(file)
    litter = [file for file in found if file.litter]
    from_canvas: _Canvas = {}
    plain = []
    for group in groups(files, clues):
        rest = [file for file in group.files if not _moodle(sorter, file)]
        from_canvas |= _canvas_names(group, rest, litter, clues)
        rest = [file for file in rest if not _canvas(sorter, file, from_canvas)]
        plain.append((group, _plain(replace(group, files=rest), clues.task)))
    _join(sorter, plain)
    _litter(sorter, litter, from_canvas)
    return list(sorter.bundles.values()), sorter.ignored


def _join(sorter: _Sorter, classes: Sequence[tuple[ClassFiles, _Sorter]]) -> None:
    """One name in two classes is two students."""
    uses = Counter(key for _group, found in classes for key in found.bundles)
    for group, found in classes:
        sorter.ignored += found.ignored
        for key, bundle in found.bundles.items():
            if uses[key] > 1 and group.folder:
                own = key_in_folder(bundle.person.name, [unzipped(part) for part in group.folder])
                bundle.person = replace(bundle.person, key=own)
            if (kept := sorter.bundles.setdefault(bundle.person.key, bundle)) is not bundle:
                kept.pieces += bundle.pieces  # `2A` and `2A.zip`


def _litter(sorter: _Sorter, files: Sequence[Found], from_canvas: _Canvas) -> None:
    """A student who sent an LMS nothing but a checkpoint or a hidden file is not absent."""
    reason = _("left by the system or an editor")
    for file in files:
        probe, unread = _Sorter(), replace(file, problem=reason)
        copied = any(part.startswith((".", "__")) for part in file.parts[:-1])
        sent = is_code_name(file.parts[-1]) and not (file.problem or copied)
        if sent and not _moodle(probe, unread):
            _canvas(probe, unread, from_canvas)
        if probe.bundles.keys() - sorter.bundles.keys():
            sorter.bundles |= probe.bundles
        else:
            sorter.ignore(file, reason)


def _moodle(sorter: _Sorter, file: Found) -> bool:
    for index, part in enumerate(file.parts):
        if "_assignsubmission_" in part and (match := MOODLE.fullmatch(part)):
            name, id = match["name"], match["id"] or ""
            # With blind marking, Moodle calls everybody "Participant".
            shown = f"{name} {id}" if name == "Participant" else name
            person = Person(key=f"moodle:{id or name}", name=shown, lms="moodle", lms_id=id)
            sorter.give(person, (match["rest"], *file.parts[index + 1 :]), file)
            return True
    return False


def _canvas_names(
    group: ClassFiles, files: Sequence[Found], litter: Sequence[Found], clues: Clues
) -> _Canvas:
    """What each name says in Canvas's form. Empty unless the files are a download from Canvas."""
    root, depth = group.root, group.depth
    names = {file.parts[depth] for file in files if len(file.parts) > depth}
    hidden = {f.parts[depth] for f in litter if len(f.parts) > depth and f.parts[:depth] == root}
    found = canvas.read(names | hidden, clues.canvas_ids)
    shown = [ways for name, ways in found.items() if name in names]
    if not canvas.is_download(shown, sum(map(may_be_work, names))):
        return {}
    return {(*root, name): ways for name, ways in found.items()}


def _canvas(sorter: _Sorter, file: Found, names: _Canvas) -> bool:
    for depth, name in enumerate(file.parts if names else (), 1):
        if ways := names.get(file.parts[:depth]):
            person, doubt = ways[0].person, NO_TEXT
            if ways[1:]:
                person, doubt = Person(key=f"file:{name}", name=name), canvas.doubt(name, ways)
            sorter.give(person, (ways[0].file, *file.parts[depth:]), file, doubt=doubt)
            return True
    return False


def _plain(group: ClassFiles, task: Task) -> _Sorter:
    """A file, a folder or a zip per student."""
    sorter, files, depth = _Sorter(), group.files, group.depth
    capytale = any(is_capytale_log(file) for file in files)
    needs_code = not all(kind_of(exercise).rubric(exercise) for exercise in task.exercises)

    def is_attached(file: Found) -> bool:
        return is_attachment(File(file.parts[-1], file.data or b""), task)

    by_folder = any(
        len(f.parts) > depth + 1
        and (may_be_work(f.parts[-1]) or (not needs_code and is_attached(f)))
        for f in files
    )
    owners = _one_per_exercise([f.parts[depth] for f in files if len(f.parts) == depth + 1], task)
    for file in files:
        if len(file.parts) <= depth or is_capytale_log(file):
            sorter.ignore(file, _("not a student's work"))
            continue
        top, *inner = file.parts[depth:]
        if inner:
            name = unzipped(top)
            certain = by_folder or name != top
        else:
            name = stem_of(top) if is_code_name(top) else top.rpartition(".")[0] or top
            certain = may_be_work(top) or (
                top.lower().endswith(".txt") and bool(answers_in(file, task))
            )
            if is_sql_name(top):
                certain = may_answer(top, task)
            if capytale and top.endswith(".py") and not answers_in(file, task):
                # Otherwise it is one of the activity's own files.
                certain = "_" in name and _logged(name, files)
            if is_attached(file):
                name, certain = _without_ids(name, task), not needs_code
            name = owners.get(top, name)
        doubt = group.doubts.get(top, NO_TEXT)
        sorter.give(Person(key=f"file:{name}", name=name), inner, file, certain, doubt)
    return sorter


def _without_ids(name: str, task: Task) -> str:
    """`a_curve.png` is `a`'s, when `curve` is an exercise of the task."""
    ids = "|".join(re.escape(exercise.id) for exercise in task.exercises)
    return re.sub(rf"(?i)^(?:{ids})[ _-]+|[ _-]+(?:{ids})$", "", name) or name


def _one_per_exercise(names: Sequence[str], task: Task) -> dict[str, str]:
    """`a_first.py` and `a_second.py` are both `a`'s, when those are two exercises of the task."""
    stems = {*(e.id for e in task.exercises), *(stem_of(e.file) for e in task.with_own_file)}
    stems.update(task.modules)
    ids = "|".join(sorted(map(re.escape, stems), key=len, reverse=True))
    forms = (rf"(?P<name>.+?)[ _-]+(?P<id>{ids})", rf"(?P<id>{ids})[ _-]+(?P<name>.+)")
    answered: dict[str, dict[str, str]] = defaultdict(dict)
    for name in filter(is_code_name, names):
        matches = (re.fullmatch(form, stem_of(name), re.IGNORECASE) for form in forms)
        if match := next(filter(None, matches), None):
            answered[match["name"]][name] = match["id"].casefold()
    several = {owner: files for owner, files in answered.items() if len(set(files.values())) > 1}
    return {name: owner for owner, files in several.items() for name in files}


def _logged(name: str, files: Sequence[Found]) -> bool:
    """Whether Capytale's list of copies has a line with every word of this name."""
    log = next(file.data or b"" for file in files if is_capytale_log(file))
    words = {word for word in name_key(name).split() if not word.isdigit()}
    return any(words <= set(name_key(line).split()) for line in decode(log).splitlines())
