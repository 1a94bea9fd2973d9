"""Where the students are: a folder may wrap a class, be one of several classes, or be a student's.

`2A/a.py, 2A/b.py` and `A/first.py, A/second.py` have one shape. A folder is a class only if the
teacher says so, or if it holds an LMS's download or the files of two known students. Where folders
merely look like classes, their work is held and the teacher is asked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.core.i18n import Catalogue, Text
from grader.core.names import fold
from grader.course.records import Task
from grader.kinds import own_files
from grader.python import File
from grader.python.files import is_code_name, is_sql_name, stem_of
from grader.school.intake import canvas
from grader.school.intake.names import (
    answers_in,
    is_capytale_log,
    is_moodle,
    may_be_work,
    unzipped,
)
from grader.school.intake.sources import Found, Parts

_ = Catalogue("school")

MAX_LEVELS = 3  # Folders may hold classes this deep: a school, its years, their classes.

_COPY = re.compile(r"\(\d+\)")
WORK_WORD = re.compile(
    r"(?:tp|td|dm|ds|ex|exo|exercice|exercise|question|q|part|partie|devoir|travail|work|projet"
    r"|project|rendu|answer|reponse|solution|code|script|programme|program|main|src|python|py"
    r"|notebook|test|essai|brouillon|draft|copie|copy|final|finale|fini|corrige|old|ancien|new"
    r"|nouveau|backup|sauvegarde|bis|v|version|untitled|sans|titre|mon|my|de|outil|tool|util)s?\d*"
)


class Clues(Struct, frozen=True):
    """What is known besides the files."""

    task: Task
    noise: Collection[str]  # the words of the task's ids
    listed: Callable[[Collection[str]], set[str]]  # which of these names the class list has
    canvas_ids: Collection[str]  # those of the class list
    chosen: Collection[str]  # the paths that the teacher preferred to their rivals
    unsure: Collection[str]  # students known only from held files, who may be a class's folder
    class_folders: bool  # The teacher says that each top folder is a class.


class ClassFiles(Struct, frozen=True):
    """Files whose part at `depth` is a student's file or folder."""

    files: Sequence[Found]
    depth: int
    folder: Parts  # The class's folder, if there are several classes.
    doubts: dict[str, Text]  # For each doubtful folder, why it may not be one student's.

    @property
    def root(self) -> Parts:
        return max((file.parts[: self.depth] for file in self.files), key=len, default=())


def groups(files: Sequence[Found], clues: Clues) -> Iterator[ClassFiles]:
    return _split(ClassFiles(files, _wrapping(files, clues), (), {}), clues, MAX_LEVELS)


def _split(whole: ClassFiles, clues: Clues, levels: int) -> Iterator[ClassFiles]:
    folders = _folders(whole.files, whole.depth, clues) if levels else []
    told = clues.class_folders and levels == MAX_LEVELS
    classes, doubts = (folders, {}) if told else _tell_apart(folders, clues)
    taken = {file.parts for inner in classes for file in inner.files}
    yield replace(whole, files=[f for f in whole.files if f.parts not in taken], doubts=doubts)
    for inner in classes:
        yield from _split(ClassFiles(inner.files, inner.depth, inner.path, {}), clues, levels - 1)


def _wrapping(files: Sequence[Found], clues: Clues) -> int:
    """The depth below the folders that only wrap a class."""
    depth, ids = 0, {clues.task.id, *(e.id for e in clues.task.exercises)}
    ids |= {stem_of(exercise.file) for exercise in clues.task.with_own_file}
    ids.update(clues.task.modules)
    while True:
        here = [f.parts[depth] for f in files if len(f.parts) == depth + 1]
        folders = {f.parts[depth] for f in files if len(f.parts) > depth + 1}
        code = {stem_of(name).lower() for name in here if may_be_work(name)}
        if depth and code and code <= ids:
            # Files that are named after the work are in one student's folder.
            return depth - (len(folders) < 2)
        if code or len(folders) != 1 or _is_from_lms(name := folders.pop()):
            return depth
        # The only student's folder, as with late work.
        if _has_log(files, depth) or clues.listed([unzipped(name)]):
            return depth
        depth += 1


def _is_from_lms(folder: str) -> bool:
    return is_moodle(folder) or (folder != unzipped(folder) and bool(canvas.readings(folder)))


def _has_log(files: Sequence[Found], depth: int) -> bool:
    return any(len(f.parts) == depth + 1 and is_capytale_log(f) for f in files)


class _Folder:
    """A folder or zip that holds code, and what its members would be if it were a class."""

    def __init__(self, path: Parts, files: Sequence[Found], clues: Clues) -> None:
        self.path, self.files, self.clues = path, files, clues
        self.name = unzipped(path[-1])
        code = [file for file in files if is_code_name(file.parts[-1])]
        self.depth = _members_depth(code, len(path))
        self.members: dict[str, list[Found]] = defaultdict(list)
        for file in code:
            self.members[file.parts[self.depth]].append(file)
        self.names = {member: stem_of(unzipped(member)) for member in self.members}
        # Each member by the words that could be a person's.
        self.own = {m: words for m, name in self.names.items() if (words := self.personal(name))}

    def personal(self, name: str) -> str:
        ours = _words(self.name)
        words = [w for w in _words(name) if w not in ours and w not in self.clues.noise]
        kept = [word for word in words if not WORK_WORD.fullmatch(word)]
        return " ".join(kept) if any(len(w) > 2 or not w.isdigit() for w in kept) else ""

    @property
    def crowded(self) -> bool:
        """Two members, under unrelated names, answer the same question."""
        found: dict[str, set[str]] = defaultdict(set)
        for member, words in self.own.items() if len(set(self.own.values())) > 1 else ():
            for file in self.members[member]:
                found[words] |= _answers(file, self.clues.task)
        return any(n > 1 for n in Counter(a for names in found.values() for a in names).values())

    @property
    def is_download(self) -> bool:
        if _has_log(self.files, self.depth) or any(map(is_moodle, self.members)):
            return True
        found = canvas.read(self.members, self.clues.canvas_ids).values()
        several = len({ways[0].person.name for ways in found}) > 1
        return several and canvas.is_download(found, len(self.members))

    @property
    def doubt(self) -> Text:
        first, second, *_others = {words: member for member, words in self.own.items()}.values()
        return _(
            "`{folder}` may be one student's folder or a whole class's: it holds `{first}` and "
            "`{second}`. For a class, give the work again with the class list, or with "
            "`grader batch --class-folders`. For one student, choose the file to grade.",
            folder=self.name,
            first=first,
            second=second,
        )


def _members_depth(code: Sequence[Found], depth: int) -> int:
    """Below the folders that only wrap the code. A lone file's own folder may be its author's."""
    below = 1 if code[1:] else 2
    while all(len(file.parts) > depth + below for file in code):
        name, *others = {file.parts[depth] for file in code}
        if others or _is_from_lms(name):
            break
        depth += 1
    return depth


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(_COPY.sub("", name)))


def _answers(file: Found, task: Task) -> set[str]:
    """What the file seems to answer. A program or a notebook is taken to answer everything."""
    if exercise := own_files.exercise_of(File(file.parts[-1], file.data or b""), task):
        return {exercise.file}
    if is_sql_name(file.parts[-1]):
        return set()
    names = {name for exercise in task.exercises for name in exercise.names}
    whole = not names or ".ipynb" in file.parts[-1].lower()
    return names | {""} if whole else answers_in(file, task)


def _folders(files: Sequence[Found], depth: int, clues: Clues) -> list[_Folder]:
    """Those at this depth that no LMS has named after a student."""
    inside = defaultdict(list)
    for file in () if _has_log(files, depth) else files:
        if len(file.parts) > depth + 1:
            inside[file.parts[: depth + 1]].append(file)
    folders = [
        _Folder(path, found, clues)
        for path, found in inside.items()
        if not _is_from_lms(path[-1]) and any(is_code_name(f.parts[-1]) for f in found)
    ]
    # A name that comes back in most folders is the work's, not a student's.
    uses = Counter(words for folder in folders for words in set(folder.own.values()))
    common = {words for words, count in uses.items() if count > max(1, len(folders) / 2)}
    for folder in folders:
        folder.own = {m: words for m, words in folder.own.items() if words not in common}
    return folders


def _tell_apart(folders: Sequence[_Folder], clues: Clues) -> tuple[list[_Folder], dict[str, Text]]:
    """The folders that are classes, and why some others may be."""
    listed = clues.listed({name for f in folders for name in (f.name, *f.names.values())})
    unlisted = [f for f in folders if f.name not in listed or f.name in clues.unsure]
    on_list = {f: {name for name in f.names.values() if name in listed} for f in unlisted}
    classes = {f for f in unlisted if f.is_download or len(set(map(f.personal, on_list[f]))) > 1}
    if classes:  # Beside a class, a folder of one known student's file is a class too.
        classes |= {f for f in unlisted if on_list[f] == set(f.names.values())}
    crowded = [f for f in unlisted if f not in classes and f.crowded]
    # If most folders are clearly one student's, one with two answers is a student's with drafts.
    mostly = 2 * (len(crowded) + len(classes)) >= len(folders)
    doubts = {
        f.path[-1]: f.doubt
        for f in crowded
        if mostly and all(file.path not in clues.chosen for file in f.files)
    }
    return [f for f in folders if f in classes], doubts
