"""One exercise's YAML and files, checked against each other: the part that all kinds share."""

import ast
import sys
from collections.abc import Container, Iterable
from pathlib import PurePosixPath
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.course.definitions import definitions_in
from grader.course.document import Document, Key
from grader.course.expressions import read_value
from grader.course.fields import as_text
from grader.course.records import Exercise, Mistake, Solution
from grader.course.sources import Sources, at, file_clash
from grader.course.spec import DataSpec, ExerciseSpec, MistakeSpec, SolvedSpec
from grader.course.tables import read_table

_ = Catalogue("course")

S = TypeVar("S", bound=ExerciseSpec)


class Builder:
    """A kind starts from `exercise()` or `solved()`, and tells `document` of each fault."""

    def __init__(
        self,
        id: str,
        spec: ExerciseSpec,
        document: Document,
        sources: Sources,
        used: list[Exercise],
        language: str,
        ids: Container[str],
    ) -> None:
        self.id, self.spec, self.document, self.sources = id, spec, document, sources
        self.used = used
        self.language = language  # The course's language.
        self.ids = ids  # The ids of all the course's exercises.
        self.given = {name: value for e in used for name, value in e.given.items()}
        self.files: dict[str, bytes] = {}
        for helper in used:
            if clash := file_clash(self.files, helper.files):
                document.complain(("uses",), clash)
            self.files |= helper.files

    def spec_as(self, model: type[S]) -> S:
        assert isinstance(self.spec, model)
        return self.spec

    def exercise(self) -> Exercise:
        """The exercise that the keys of `ExerciseSpec` describe."""
        spec, document = self.spec, self.document
        if self.id in sys.stdlib_module_names:
            text = _("`{id}` is the name of a standard module. Rename this file.", id=self.id)
            document.complain((), text)
        self.check_dotted(("figure",), spec.figure)
        return Exercise(
            id=self.id,
            kind=spec.kind,
            title=as_text(spec.title),
            statement=as_text(spec.statement),
            language=spec.language or self.language,
            points=spec.points or 1,
            given=self.given,
            files=self.files,
            figure=spec.figure,
            snapshot=self.sources.snapshot,
            path=document.path,
            lines={str(key[0]): line for key, line in document.lines.items() if len(key) == 1},
        )

    def with_data(self) -> Exercise:
        """The same, with its given data and its files."""
        self._read_given(self.spec_as(DataSpec))
        return self.exercise()

    def solved(self, suffix: str = ".py") -> Exercise:
        """The same, with its data and its solutions, whose file names end in `suffix`."""
        spec = self.spec_as(SolvedSpec)
        reference = Solution(f"solutions/{self.id}{suffix}", "")
        with at(self.document):
            reference = self.sources.reference(self.id + suffix)
        return replace(
            self.with_data(),
            reference=reference,
            alternatives=self.sources.solutions(f"alternatives/{self.id}", f"*{suffix}"),
            mistakes=self._mistakes(spec, suffix),
            equivalent=spec.equivalent,
        )

    def points(self, parts: Iterable[float]) -> float:
        """Their sum, which must agree with the key `points`."""
        total = round(sum(parts), 6)
        if self.spec.points not in (None, total) and total:
            text = _(
                "`points` is {stated:g}, but the parts add up to {total:g}. "
                "Correct it or remove it.",
                stated=self.spec.points,
                total=total,
            )
            self.document.complain(("points",), text)
        return total

    def check_dotted(self, key: Key, dotted: str | None) -> None:
        if not dotted:
            return
        *module, name = dotted.split(".")
        with at(self.document, *key):
            source = self.sources.solution(self.sources.find("/".join(module) + ".py"))
            tree = self.sources.tree(source)
            if tree and name not in definitions_in(tree.body) and not _imports(tree, name):
                raise InputError(not_defined(source, name))

    def _read_given(self, spec: DataSpec) -> None:
        for index, path in enumerate(spec.files):
            with at(self.document, "files", index):
                self.add_file(path)
        for name, source in spec.given.items():
            self.given.setdefault(name, None)
            with at(self.document, "given", name):
                if source.lower().endswith((".csv", ".tsv")):
                    self.given[name] = _in_file(source, self.add_file(source))
                else:
                    self.given[name] = read_value(source, self.given)

    def add_file(self, path: str) -> bytes:
        name, data = PurePosixPath(path).name, self.sources.read(self.sources.find(path))
        if clash := file_clash(self.files, {name: data}):
            raise InputError(clash)
        self.files[name] = data
        return data

    def _mistakes(self, solved: SolvedSpec, suffix: str) -> tuple[Mistake, ...]:
        mistakes = []
        folder = f"mistakes/{self.id}"
        for id, entry in solved.mistakes.items():
            spec = (
                entry if isinstance(entry, MistakeSpec) else MistakeSpec.model_construct(hint=entry)
            )
            with at(self.document, "mistakes", id) as key:
                first = self.sources.solution(
                    self.sources.find(f"{folder}/{id}{suffix}", "solutions")
                )
                adapter = (
                    self.sources.solution(self.sources.find(spec.adapter)) if spec.adapter else None
                )
                mistakes.append(
                    Mistake(
                        id=id,
                        title=as_text(spec.title or id.replace("_", " ")),
                        hint=as_text(spec.hint),
                        solutions=(first, *self.sources.solutions(folder, f"{id}.*{suffix}")),
                        repeatable=spec.repeatable,
                        adapter=adapter,
                        line=self.document.line(key),
                    )
                )
        return tuple(mistakes)


def _in_file(path: str, data: bytes) -> list[dict[str, Any]]:
    try:
        return read_table(data)
    except InputError as error:
        raise InputError(_("In `{path}`: {problem}", path=path, problem=error.text)) from None


def not_defined(source: Solution, name: str) -> Text:
    return _(
        "`{path}` does not define `{name}`. Define it there, or correct the name here.",
        path=source.path,
        name=name,
    )


def _imports(tree: ast.Module, name: str) -> bool:
    aliases = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    return any((alias.asname or alias.name) in (name, "*") for alias in aliases)
