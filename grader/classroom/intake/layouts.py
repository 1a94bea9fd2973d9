"""Whose files they are: Moodle's and Canvas's names, Capytale, a folder or a file per student."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.intake.sources import Found
from grader.classroom.records import Entry, Person
from grader.course.records import Task
from grader.encoding import decode
from grader.i18n import Catalogue, Text
from grader.names import name_key
from grader.submission.files import Document, is_submission_name
from grader.submission.records import Header

_ = Catalogue("classroom")

_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<rest>.*)|\.zip)?", re.DOTALL
)
_CANVAS = re.compile(
    r"(?:(?:(?i:late)_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>[^A-Z ]*?)(?:_(?i:late))?_(?P<id>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<rest>.+)|(?:text|link)\.html)"
)
_CANVAS_REPEAT = re.compile(r"-\d+(?=\.\w+$)")
_CAPYTALE_LOG = "Archive créée le".encode()[:10]


class Piece(Struct, frozen=True):
    name: str  # as the student named it, with their own folders
    found: Found


class Bundle(Struct):
    """One student's files."""

    person: Person
    pieces: list[Piece]
    # False for a stray document or folder, which is a student's only if the roster says so.
    certain: bool = True


class _Sorter:
    def __init__(self) -> None:
        self.bundles: dict[str, Bundle] = {}
        self.ignored: list[Entry] = []

    def give(self, person: Person, inner: Sequence[str], file: Found, certain: bool = True) -> None:
        bundle = self.bundles.setdefault(person.key, Bundle(person, [], certain))
        bundle.pieces.append(
            Piece("/".join(part for part in inner if part) or file.parts[-1], file)
        )
        bundle.certain |= certain

    def ignore(self, file: Found, reason: Text) -> None:
        self.ignored.append(Entry(file.path, "ignored", file.problem or reason))


def sort_out(
    found: Sequence[Found], task: Task, is_listed: Callable[[str], bool]
) -> tuple[list[Bundle], list[Entry]]:
    """Each student's files, and the files that are nobody's. `is_listed` knows the roster."""
    sorter = _Sorter()
    files = []
    teams = any("Submitted files" in file.parts[:-1] for file in found)
    for file in found:
        if teams and "Working files" in file.parts[:-1]:
            sorter.ignore(file, _("a draft that was not handed in"))
        elif not file.litter:
            files.append(file)
    depth = _wrapping(files, task, is_listed)
    rest = [file for file in files if not _moodle(sorter, file)]
    canvas = _is_canvas([file for file in rest if len(file.parts) > depth], depth)
    rest = [file for file in rest if not (canvas and _canvas(sorter, file, depth))]
    _plain(sorter, rest, depth, task)
    _litter(sorter, [file for file in found if file.litter], depth if canvas else None)
    return list(sorter.bundles.values()), sorter.ignored


def _litter(sorter: _Sorter, files: Sequence[Found], canvas_depth: int | None) -> None:
    """A student who sent an LMS nothing but a checkpoint or a hidden file is not absent."""
    reason = _("left by the system or an editor")
    for file in files:
        probe, unread = _Sorter(), replace(file, problem=reason)
        copied = any(part.startswith((".", "__")) for part in file.parts[:-1])
        sent = is_submission_name(file.parts[-1]) and not (file.problem or copied)
        if sent and not _moodle(probe, unread) and canvas_depth is not None:
            _canvas(probe, unread, canvas_depth)
        if probe.bundles.keys() - sorter.bundles.keys():
            sorter.bundles |= probe.bundles
        else:
            sorter.ignore(file, reason)


def stem_of(name: str) -> str:
    return Document(name, (), Header()).stem


def _may_be_work(name: str) -> bool:
    return is_submission_name(name) or name.lower().endswith(".zip")


def _wrapping(files: Sequence[Found], task: Task, is_listed: Callable[[str], bool]) -> int:
    """How many folders only wrap the class."""
    depth = 0
    while True:
        here = [f.parts[depth] for f in files if len(f.parts) == depth + 1]
        folders = {f.parts[depth] for f in files if len(f.parts) > depth + 1}
        code = [stem_of(name).lower() for name in here if _may_be_work(name)]
        if depth and code and set(code) <= {task.id, *(e.id for e in task.exercises)}:
            return depth - (len(folders) < 2)  # named after the work: the folder is one student's
        if code or len(folders) != 1 or _MOODLE.fullmatch(name := folders.pop()):
            return depth
        if _CANVAS.fullmatch(name) and name.lower().endswith(".zip"):
            return depth
        # The only student's folder, as with late work.
        beside_log = any(len(f.parts) == depth + 1 and _is_capytale_log(f) for f in files)
        if beside_log or is_listed(name.removesuffix(".zip")):
            return depth
        depth += 1


def _moodle(sorter: _Sorter, file: Found) -> bool:
    for index, part in enumerate(file.parts):
        if "_assignsubmission_" in part and (match := _MOODLE.fullmatch(part)):
            name, id = match["name"], match["id"] or ""
            shown = f"{name} {id}" if name == "Participant" else name  # blind marking
            person = Person(key=f"moodle:{id or name}", name=shown, lms="moodle", lms_id=id)
            sorter.give(person, (match["rest"], *file.parts[index + 1 :]), file)
            return True
    return False


def _is_canvas(files: Sequence[Found], depth: int) -> bool:
    """Names like `tp_1_2_x.py` have the form by chance, and would merge students. In a real
    download no two files share an attachment id, and a user id has one name."""
    names = {file.parts[depth] for file in files}
    matches = [match for name in names if (match := _CANVAS.fullmatch(name))]
    attachments = [match["attachment"] for match in matches if match["attachment"]]
    users = {(match["id"], match["name"]) for match in matches}
    return (
        2 * len(matches) > sum(map(_may_be_work, names))
        and all(len(id) > 2 for id in attachments)
        and len(set(attachments)) == len(attachments)
        and len(users) == len(dict(users))
    )


def _canvas(sorter: _Sorter, file: Found, depth: int) -> bool:
    if len(file.parts) <= depth or not (match := _CANVAS.fullmatch(file.parts[depth])):
        return False
    if id := match["anonymous"]:
        person = Person(key=f"canvas:anon_{id}", name=f"anon_{id}")
    else:
        id = match["id"]
        person = Person(key=f"canvas:{id}", name=match["name"] or id, lms="canvas", lms_id=id)
    # Canvas adds -1, -2 to a name that the student has used before, and imports would miss it.
    sorter.give(
        person, (_CANVAS_REPEAT.sub("", match["rest"] or ""), *file.parts[depth + 1 :]), file
    )
    return True


def _plain(sorter: _Sorter, files: Sequence[Found], depth: int, task: Task) -> None:
    """A file, a folder or a zip per student."""
    capytale = any(_is_capytale_log(file) for file in files)
    by_folder = any(len(f.parts) > depth + 1 and _may_be_work(f.parts[-1]) for f in files)
    owners = _one_per_exercise([f.parts[depth] for f in files if len(f.parts) == depth + 1], task)
    for file in files:
        if len(file.parts) <= depth or _is_capytale_log(file):
            sorter.ignore(file, _("not a student's work"))
            continue
        top, *inner = file.parts[depth:]
        if inner:
            name = top[:-4] if top.lower().endswith(".zip") else top
            certain = by_folder or name != top
        else:
            name = stem_of(top) if is_submission_name(top) else top.rpartition(".")[0] or top
            certain = _may_be_work(top) or (
                top.lower().endswith(".txt") and defines_some(file, task)
            )
            if capytale and top.endswith(".py") and not defines_some(file, task):
                certain = "_" in name and _logged(name, files)  # else one of the activity's files
            name = owners.get(top, name)
        sorter.give(Person(key=f"file:{name}", name=name), inner, file, certain)


def _one_per_exercise(names: Sequence[str], task: Task) -> dict[str, str]:
    """`a_first.py` and `a_second.py` are both `a`'s, when those are two exercises of the task."""
    ids = "|".join(sorted((re.escape(e.id) for e in task.exercises), key=len, reverse=True))
    forms = (rf"(?P<name>.+?)[ _-]+(?P<id>{ids})", rf"(?P<id>{ids})[ _-]+(?P<name>.+)")
    answered: dict[str, dict[str, str]] = defaultdict(dict)
    for name in filter(is_submission_name, names):
        matches = (re.fullmatch(form, stem_of(name), re.IGNORECASE) for form in forms)
        if match := next(filter(None, matches), None):
            answered[match["name"]][name] = match["id"].casefold()
    several = {owner: files for owner, files in answered.items() if len(set(files.values())) > 1}
    return {name: owner for owner, files in several.items() for name in files}


def _is_capytale_log(file: Found) -> bool:
    return file.parts[-1] == "rapport.txt" and _CAPYTALE_LOG in (file.data or b"")[:20]


def _logged(name: str, files: Sequence[Found]) -> bool:
    """Whether Capytale's list of copies has a line with every word of this name."""
    log = next(file.data or b"" for file in files if _is_capytale_log(file))
    words = {word for word in name_key(name).split() if not word.isdigit()}
    return any(words <= set(name_key(line).split()) for line in decode(log).splitlines())


def defines_some(file: Found, task: Task) -> bool:
    """A quick look for an answer, in a file whose name does not say that it is a student's code."""
    names = "|".join(re.escape(name) for exercise in task.exercises for name in exercise.names)
    pattern = rf"(?m)^(?:(?:def|class) +(?:{names})\b|(?:{names}) *=)"
    return bool(names and re.search(pattern, decode(file.data or b"")))
