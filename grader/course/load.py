"""A whole course: every file is read, so that all the faults are told at once."""

from pathlib import Path

from grader.cache import digest
from grader.course.build import Builder
from grader.course.document import Document, Key
from grader.course.fields import as_text
from grader.course.records import Course, Exercise, Task
from grader.course.sources import Sources
from grader.course.spec import AssignmentSpec, CourseSpec, ExerciseSpec
from grader.errors import CourseError, Problem
from grader.i18n import NO_TEXT, Catalogue, Text

_ = Catalogue("course")

SETTINGS = "course"


def load_course(root: Path) -> Course:
    return _Loader(root).course()


class _Loader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[Problem] = []
        self.sources = Sources(root, self.problems)
        self.documents = self._read_documents()
        settings = self.documents.pop(SETTINGS, None)
        self.settings = (settings and settings.validate(CourseSpec)) or CourseSpec.model_construct()
        self.specs = {
            id: document.validate(ExerciseSpec)
            for id, document in self.documents.items()
            if "exercises" not in (document.data or ())
        }
        self.exercises: dict[str, Exercise | None] = {}

    def _read_documents(self) -> dict[str, Document]:
        documents: dict[str, Document] = {}
        for path in sorted((self.root / "exercises").iterdir()):
            if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
                document = Document(self.root, path, self.problems)
                if not path.stem.isidentifier() or path.stem in documents:
                    text = _(
                        "`{id}` cannot be an id. Give this file a name of its own, made of "
                        "letters, digits and `_`.",
                        id=path.stem,
                    )
                    document.complain((), text)
                else:
                    documents[path.stem] = document
        return documents

    def course(self) -> Course:
        exercises = [e for id in self.specs if (e := self._exercise(id, ()))]
        assignments = [self._assignment(id) for id in self.documents if id not in self.specs]
        tasks = {task.id: task for task in assignments if task}
        for exercise in (*(e for task in list(tasks.values()) for e in task.exercises), *exercises):
            tasks[exercise.id] = self._task(
                exercise.id, exercise.title, NO_TEXT, exercise.language, [exercise]
            )
        if self.problems:
            raise CourseError(self.problems)
        language, scale = self.settings.language, self.settings.scale
        return Course(root=self.root, language=language, scale=scale, tasks=tasks)

    def _exercise(self, id: str, users: tuple[str, ...]) -> Exercise | None:
        spec, document = self.specs[id], self.documents[id]
        if id in self.exercises or spec is None:
            return self.exercises.get(id)
        used: dict[str, Exercise | None] = {}
        chain = (*users, id)
        for index, other in enumerate(spec.uses):
            if other in chain:
                text = _(
                    "`uses` goes round in a circle: {circle}. Remove one of these links.",
                    circle=" → ".join((*chain[chain.index(other) :], other)),
                )
                document.complain(("uses", index), text)
            elif helper := self._referred(document, ("uses", index), other, chain):
                used.update({name: self.exercises[name] for name in (*helper.uses, other)})
        builder = Builder(id, spec, document, self.sources, [e for e in used.values() if e])
        self.exercises[id] = builder.build(self.settings.language)
        return self.exercises[id]

    def _referred(
        self, document: Document, key: Key, id: str, users: tuple[str, ...] = ()
    ) -> Exercise | None:
        if id in self.specs:
            return self._exercise(id, users)
        text = _(
            "There is no exercise `{id}`. Create `exercises/{id}.yaml`, or use one of: {known}.",
            id=id,
            known=", ".join(self.specs),
        )
        document.complain(key, text)
        return None

    def _assignment(self, id: str) -> Task | None:
        document = self.documents[id]
        if not (spec := document.validate(AssignmentSpec)):
            return None
        exercises: list[Exercise] = []
        for index, name in enumerate(spec.exercises):
            if exercise := self._referred(document, ("exercises", index), name):
                if clash := _clash(exercise, exercises, len(spec.exercises)):
                    document.complain(("exercises", index), clash)
                exercises.append(exercise)
        language = spec.language or self.settings.language
        return self._task(id, as_text(spec.title), as_text(spec.statement), language, exercises)

    def _task(
        self, id: str, title: Text, statement: Text, language: str, exercises: list[Exercise]
    ) -> Task:
        marked = {e.id for e in exercises}
        helpers = {name: self.exercises[name] for e in exercises for name in e.uses}
        return Task(
            id=id,
            title=title,
            statement=statement,
            language=language,
            is_assignment=id not in self.specs,
            exercises=tuple(exercises),
            helpers=tuple(e for name, e in helpers.items() if e and name not in marked),
            version=digest(id, title, statement, [e.version for e in exercises]),
        )


def _clash(exercise: Exercise, earlier: list[Exercise], count: int) -> Text | None:
    """Why an exercise cannot be answered in the same file as the earlier ones."""
    if exercise.kind == "program" and count > 1:
        return _("`{id}` is a whole program. Give it a file of its own.", id=exercise.id)
    for other in earlier:
        common = exercise.given.keys() & other.given.keys()
        names = {n for n in common if exercise.given[n] != other.given[n]}
        names.update(set(exercise.names) & set(other.names))
        if names:
            return _(
                "`{id}` and `{other}` both define `{name}`. Rename one, or remove one exercise.",
                id=exercise.id,
                other=other.id,
                name=min(names),
            )
    return None
