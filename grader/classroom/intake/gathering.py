"""The whole of intake: who handed in what, set against the roster."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.intake.choice import choose
from grader.classroom.intake.classes import Clues
from grader.classroom.intake.layouts import Bundle, sort_out
from grader.classroom.intake.sources import Found
from grader.classroom.records import Entry, Person
from grader.classroom.roster import Line, is_group, match, sure
from grader.course.records import Task
from grader.i18n import NO_TEXT, Catalogue, Text
from grader.names import name_key
from grader.submission.records import File

_ = Catalogue("classroom")


class Work(Struct, frozen=True):
    person: Person
    files: tuple[File, ...] = ()
    held: Text = NO_TEXT

    @property
    def absent(self) -> bool:
        return not (self.files or self.held)


def gather(
    found: Sequence[Found], task: Task, chosen: Sequence[str] = (), roster: Sequence[Line] = ()
) -> tuple[list[Work], list[Entry]]:
    """The work of each student who has any, and the fate of every file."""

    def on_roster(names: Collection[str]) -> set[str]:
        people = [Person(key="", name=name) for name in names] if roster else []
        return {people[i].name for claim in match(roster, people, noise(task)) for i in claim}

    ids = {line.lms_id for line in roster if line.lms == "canvas"}
    bundles, entries = sort_out(found, Clues(task, noise(task), on_roster, ids, set(chosen)))
    listed = {i for claim in match(roster, [b.person for b in bundles], noise(task)) for i in claim}
    works = []
    for index, bundle in enumerate(bundles):
        if bundle.certain or index in listed:
            choice = choose(bundle, task, chosen)
            works.append(Work(bundle.person, choice.files, choice.held))
            entries += choice.entries
        else:
            entries += _strays(bundle)
    return works, sorted(entries, key=lambda entry: entry.path)


def _strays(bundle: Bundle) -> list[Entry]:
    reason = _("not a student's Python file or notebook")
    return [Entry(p.found.path, "ignored", p.found.problem or reason) for p in bundle.pieces]


def noise(task: Task) -> set[str]:
    return set(name_key(" ".join([task.id, *(e.id for e in task.exercises)])).split())


def against_roster(works: Sequence[Work], roster: Sequence[Line], task: Task) -> list[Work]:
    """One Work for each line of the roster, in its order, then those of anyone else."""
    people = [work.person for work in works]
    claims = match(roster, people, noise(task))
    matched = sure(roster, people, claims)
    keys = {person.key for person in people}
    listed = []
    for position, line in enumerate(roster):
        if position in matched:
            work = works[matched[position]]
            if is_group(line, work.person) and "/" not in work.person.key:
                member = f"{work.person.key}/{line.lms_id}"
                work = replace(work, person=replace(work.person, key=member))
        elif not line.listed:
            continue
        else:
            doubt = _doubt([people[index] for index in claims[position]])
            work = Work(_from_line(line, keys), held=doubt)
        person = replace(
            work.person, listed_as=line.name, position=position if line.listed else None
        )
        if line.lms and not person.lms:
            person = replace(person, lms=line.lms, lms_id=line.lms_id)
        listed.append(replace(work, person=person))
    taken = set(matched.values())
    return listed + [work for index, work in enumerate(works) if index not in taken]


def _from_line(line: Line, keys: set[str]) -> Person:
    key = first = f"{line.lms}:{line.lms_id}" if line.lms else f"roster:{name_key(line.name)}"
    count = 1
    while key in keys:
        count += 1
        key = f"{first}#{count}"
    keys.add(key)
    return Person(key=key, name=line.name)


def _doubt(people: Sequence[Person]) -> Text:
    if not people:
        return NO_TEXT
    names = ", ".join(f"`{p.name}`" + (f" ({p.lms_id})" if p.lms_id else "") for p in people[:5])
    return _("Namesakes: the class list does not say which work is whose ({names}).", names=names)
