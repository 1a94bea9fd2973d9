"""Canvas's names: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

`<name>` may end in a number and `<file>` may start with one, so a name can have several readings.
The class list and the rest of the download tell them apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from msgspec import Struct

from grader.core.i18n import Catalogue, Text
from grader.school.records import Person

_ = Catalogue("school")

_TAIL = r"_(?:(?P<attachment>[1-9]\d{2,17})_(?P<rest>.+)|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?:(?i:late)_)?anon_(?P<id>[A-Za-z0-9]+){_TAIL}")
_NUMBERS = re.compile(rf"(?=_(?P<id>[1-9]\d{{0,17}}){_TAIL}\Z)")
_NAME = re.compile(r"(?P<name>[^A-Z ]*?)(?:_(?i:late))?")
_REPEAT = re.compile(r"-\d+(?=\.\w+$)")
_LONGEST = 1000  # No system keeps a name of more characters.


class Reading(Struct, frozen=True):
    name: str | None  # None when grading is anonymous
    id: str
    attachment: int  # 0 for a text or a link
    file: str

    @property
    def person(self) -> Person:
        if self.name is None:
            return Person(key=f"canvas:anon_{self.id}", name=f"anon_{self.id}")
        name = self.name or self.id
        return Person(key=f"canvas:{self.id}", name=name, lms="canvas", lms_id=self.id)


def readings(name: str) -> list[Reading]:
    """Every way to read a file's name, the one with the shortest `<name>` first."""

    def reading(who: str | None, found: re.Match[str]) -> Reading:
        # Canvas adds -1, -2 to a name that the student has used before, and imports would miss it.
        file = _REPEAT.sub("", found["rest"] or "")
        return Reading(who, found["id"], int(found["attachment"] or 0), file)

    if len(name) > _LONGEST:
        return []
    if anonymous := _ANONYMOUS.fullmatch(name):
        return [reading(None, anonymous)]
    heads = ((_NAME.fullmatch(name[: found.start()]), found) for found in _NUMBERS.finditer(name))
    return [reading(head["name"], found) for head, found in heads if head]


def read(names: Collection[str], listed_ids: Collection[str]) -> dict[str, list[Reading]]:
    """For each name that has Canvas's form, its reading; several if nothing decides."""
    found = {name: ways for name in names if (ways := readings(name))}
    clues = _clues(found.values(), listed_ids)
    namesakes = _numbered(found.values())
    for name, ways in found.items():
        for clue in clues:
            ways = list(filter(clue, ways)) or ways
        # A file's name starts with a long number far more often than a student's ends with one.
        first = ways[0]
        usual = len(first.id) > 2 and first.id.isdecimal() and int(first.id) < first.attachment
        found[name] = ways[:1] if usual and first.name not in namesakes else ways
    return found


def _clues(
    files: Collection[list[Reading]], listed_ids: Collection[str]
) -> list[Callable[[Reading], bool]]:
    """What the right reading is like, the surest sign first."""
    sure = [ways[0] for ways in files if len(ways) == 1]
    names = {way.id: way.name for way in sure}
    sizes = [way.attachment for way in sure if way.attachment]
    least, most = min(sizes, default=0), max(sizes, default=0)
    uses = Counter(number for ways in files for number in {way.attachment for way in ways})
    numbered = _numbered(files)
    return [
        lambda way: way.id in listed_ids,
        lambda way: names.get(way.id, way.name) == way.name,
        # Attachments are numbered in sequence, and those of one assignment come close together.
        lambda way: not (sizes and way.attachment) or least / 2 <= way.attachment <= most * 2,
        lambda way: not way.attachment or uses[way.attachment] == 1,
        lambda way: len(way.id) > 2 or way.name not in numbered,  # `team_1`, `team_2`
    ]


def _numbered(files: Collection[list[Reading]]) -> set[str | None]:
    """The names that come with several numbers."""
    ids = defaultdict(set)
    for first, *_others in files:
        ids[first.name].add(first.id)
    return {name for name, found in ids.items() if len(found) > 1}


def is_download(files: Collection[list[Reading]], count: int) -> bool:
    """Whether a folder with these names, and `count` files of work in all, is Canvas's.

    Names like `tp_1_200_x.py` have the form by chance, and would merge students. In a real
    download no two files share an attachment id, and a user id has one name.
    """
    attachments = [ways[0].attachment for ways in files if ways[0].attachment]
    users = {(ways[0].id, ways[0].name) for ways in files}
    return (
        2 * len(files) > count
        and len(set(attachments)) == len(attachments)
        and len(users) == len(dict(users))
    )


def doubt(name: str, ways: list[Reading]) -> Text:
    return _(
        "In `{name}`, Canvas's number for the student may be {first} or {second}. Give Canvas's "
        "gradebook export as the class list, or take the other numbers out of the file's name.",
        name=name,
        first=ways[0].id,
        second=ways[1].id,
    )
