"""The files of a course for the questions of one outline. Each exercise is tried first."""

import ast
import json
import textwrap
from contextlib import AbstractContextManager, suppress
from copy import deepcopy
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from grader.authoring.draft import tried, yaml_file
from grader.authoring.importing import inputs
from grader.authoring.importing.checks import Checks, checks_of
from grader.authoring.importing.code import Excerpt, joined
from grader.authoring.importing.material import AnswerCell, Check, Material
from grader.authoring.importing.names import identifier, unique
from grader.authoring.importing.questions import Outline, SourceQuestion
from grader.authoring.importing.statement import (
    Statements,
    data_named,
    fenced,
    heading_of,
    opening,
)
from grader.authoring.importing.testing import LIKE_REFERENCE
from grader.authoring.scaffold import Files
from grader.core.errors import CourseError
from grader.core.i18n import Catalogue
from grader.core.results import ExerciseResult
from grader.course.drafting import Keys, libraries, read_file, title_of, trimmed
from grader.kinds.verifier import Verifier
from grader.python import File
from grader.sandbox.interface import Unavailable

_ = Catalogue("authoring")

SLOW_SECONDS = 10  # The time limit where a library works, or the file works as it loads.
_GROUP = ("title", "points", "hint", "public", "hidden", "generate", "tests", "beside")


def files_of(outline: Outline, id: str, lang: str) -> tuple[Files, set[Check]]:
    """One question is an exercise. Several are an assignment, in a chapter of their own.
    Also gives the tests of a notebook that its own answers fail."""
    questions, material = outline.questions, outline.material
    statements, is_alone = Statements(material, id), len(questions) == 1
    folder = "exercises" if is_alone else f"exercises/{id}"
    first, start = questions[0], opening(questions[0].text)
    headings = filter(None, map(heading_of, first.text[: None if is_alone else start]))
    title = material.title or next(headings, title_of(id))
    files: Files = {}
    _give_ids(questions, id)
    if not is_alone:
        introduction, first.text = first.text[:start], first.text[start:]
        keys: Keys = {"title": title, "statement": statements.markdown(introduction, title)}
        keys["exercises"] = [question.id for question in questions]
        files[f"{folder}/{id}.yaml"] = yaml_file(_tidy(keys), lang, folder)
    started: set[object] = set()
    failed: dict[str, set[Check]] = {}
    for question in questions:
        if not is_alone:
            heading = heading_of(question.text[opening(question.text)]) if question.text else ""
            title = heading or title_of(question.id.removeprefix(f"{id}_"))
        if question.is_manual:
            keys = _manual(question, title, statements)
            files[f"{folder}/{question.id}.yaml"] = yaml_file(_tidy(keys), lang, folder)
        else:
            code = Excerpt(outline, question, started)
            writer = _Writer(code, title, statements, folder, lang, files)
            files |= writer.settled()
            # If a question that it uses has failed, it is tried once that one is set aside.
            if material.solved and not any(map(failed.get, code.uses)):
                failed[question.id] = writer.failed()
    files |= {f"{folder}/{name}": data for name, data in statements.files.items()}
    found = set[Check]().union(*failed.values())
    if material.solved and not (found or is_alone):
        # A cell that one question can do without is run if another question needs it.
        with suppress(CourseError, Unavailable), tried(files, id) as verifier:
            results = verifier.grader.grade(id, [solved_notebook(material)]).exercises
            found = found.union(*map(_lost, questions, results))
    return files, found


def _lost(question: SourceQuestion, result: ExerciseResult) -> set[Check]:
    """The tests that did not earn their points. Each one that has some is a group."""
    counted = (check for check in question.checks if check.points and not question.is_manual)
    groups = zip(counted, result.groups, strict=False)
    return {check for check, group in groups if group.score < group.max_score}


def solved_notebook(material: Material) -> File:
    cells = [{"cell_type": "code", "source": code} for code in material.solved]
    return File(material.path.name, json.dumps({"cells": cells}).encode())


def _give_ids(questions: list[SourceQuestion], id: str) -> None:
    taken: set[str] = set()
    for number, question in enumerate(questions, 1):
        name = question.name if question.name and not question.name.startswith("cell-") else ""
        own = identifier(f"{id}_{name or number}") if questions[1:] else id
        question.id = unique(own, taken)
        taken.add(question.id)


def _manual(question: SourceQuestion, title: str, statements: Statements) -> Keys:
    answers = question.answers
    starters = (fenced(a.starter) for a in answers if a.starter.strip(" \n."))
    models = (a.code if a.is_text else _written(a) for a in answers)
    tests = (code for check in question.checks if check.points for code, _seen in check.blocks)
    tested = "\n".join(tests).replace(LIKE_REFERENCE, "").strip()
    return {
        "title": title,
        "kind": "manual",
        "statement": "\n\n".join([statements.markdown(question.text, title) or title, *starters]),
        "points": question.points,
        "model": "\n\n".join([*models, fenced(tested) if tested else answers[-1].scheme]).strip(),
        "cell": answers[-1].cell,
    }


def _written(answer: AnswerCell) -> str:
    """The teacher's own lines. With those of the starter, the model would look given away."""
    starter, rows = answer.starter.split("\n"), answer.code.split("\n")
    changes = SequenceMatcher(None, starter, rows, autojunk=False).get_opcodes()
    runs = ("\n".join(rows[start:end]) for tag, _i, _j, start, end in changes if tag != "equal")
    code = "\n".join(run for run in runs if run.strip())
    return fenced(textwrap.dedent(code)) if code else ""


def _tidy(keys: Keys) -> Keys:
    """Leaves out empty keys, and trims texts so that YAML can write them as blocks."""
    found = {key: value for key, value in keys.items() if value or key == "generate"}
    for key, value in found.items():
        if isinstance(value, float) and value.is_integer():
            found[key] = int(value)
        elif isinstance(value, str) and "\n" in value:
            found[key] = trimmed(value) + "\n"
    return found


class _Writer:
    """One exercise that the grader marks."""

    def __init__(
        self,
        code: Excerpt,
        title: str,
        statements: Statements,
        folder: str,
        lang: str,
        earlier: Files,
    ) -> None:
        self.code, self.folder, self.lang, self.earlier = code, folder, lang, earlier
        self.id, self.material = code.question.id, code.outline.material
        self.title, self.provided = title, joined(code.provided)
        in_stub = f"{self.provided}\n{code.starter}"
        self.statement = statements.markdown(code.question.text, title, in_stub)
        self.checks = checks_of(code, with_calls=True)
        self.more: Keys = {}  # the keys found by running the draft
        self.unpassed: set[str] = set()  # the groups that the reference fails wherever they run
        functions = {s.node.name: s.node for s in code.own if isinstance(s.node, ast.FunctionDef)}
        names = code.question.names
        self.main = next((name for name in reversed(names) if name in functions), names[-1])
        self.function = functions.get(self.main)

    def settled(self) -> Files:
        """If something cannot be made to work, it is kept as it is, and `verify` names it."""
        with suppress(Unavailable):
            if self.checks.stated and not self._calls_agree():
                self.checks = checks_of(self.code, with_calls=False)
            with suppress(CourseError):
                self._place_tests()
            self._add_inputs()
        if any(group.get("beside") for group in self.checks.groups.values()):
            text = _(
                "`{id}` has `beside: true`: some tests work only inside the sandbox, where a "
                "hostile student could read them and forge their verdicts.",
                id=self.id,
            )
            self.material.notes.append(text)
        return self._files(self.checks)

    def _works(self, checks: Checks, **keys: object) -> bool:
        with suppress(CourseError), self._tried(checks, **keys) as verifier:
            verifier.grader.prepared(verifier.exercise)
            if self.function and "drawn" in checks.groups:
                return inputs.are_fair(verifier, self.function, self.checks.stated)
            return True
        return False

    def _tried(self, checks: Checks, **keys: object) -> AbstractContextManager[Verifier]:
        return tried(self.earlier | self._files(checks, keys), self.id)

    def _calls_agree(self) -> bool:
        """Whether the reference gives each call the result that its test states."""
        return self._works(Checks({"calls": {"title": "-", "points": 1}}, self.checks.stated))

    def _place_tests(self) -> None:
        """A test runs `beside` the student's code only if the proxy cannot serve it."""
        groups = {id: g for id, g in self.checks.groups.items() if g.get("tests")}
        if not groups:
            return
        passed = self._passing(self.checks)
        if unserved := [id for id in groups if id not in passed and not groups[id]["beside"]]:
            other = deepcopy(self.checks)
            for id in unserved:
                other.groups[id]["beside"] = True
            for id in self._passing(other).intersection(unserved):
                groups[id]["beside"] = True
                passed.add(id)
        self.unpassed = groups.keys() - passed

    def failed(self) -> set[Check]:
        """The tests that fail with the reference, or when it or the notebook is handed in."""
        question = self.code.question
        counted = zip(self.checks.groups, (c for c in question.checks if c.points), strict=True)
        if self.unpassed:
            return {check for id, check in counted if id in self.unpassed}
        with suppress(CourseError, Unavailable), self._tried(self.checks) as verifier:
            notebook = verifier.grader.grade(self.id, [solved_notebook(self.material)])
            return _lost(question, verifier.grade()) | _lost(question, notebook.exercises[-1])
        return set()

    def _passing(self, checks: Checks) -> set[str]:
        with self._tried(checks) as verifier:
            passed = verifier.groups_whose_tests_pass()
        # A lone group is written without its id, so groups are matched by their order.
        return {id for id, passes in zip(checks.groups, passed, strict=True) if passes}

    def _add_inputs(self) -> None:
        keys = inputs.proposed(self.function, self.checks.stated) if self.function else {}
        if not keys:
            return
        *_others, last = self.checks.groups.values()
        drawn = {"title": "-", "points": 1, "generate": keys["generate"]}
        if self._works(Checks({"drawn": drawn}, self.checks.examples), requires=keys["requires"]):
            last["generate"], self.more["requires"] = keys["generate"], keys["requires"]
            last["public"] = last["public"] and bool(last["hidden"] or last.get("tests"))
            text = _(
                "`{id}` is also checked on generated inputs, within the range of its tests. Make "
                "sure that the statement allows them.",
                id=self.id,
            )
            self.material.notes.append(text)

    def _files(self, checks: Checks, more: Keys | None = None) -> Files:
        code, beside = self.code, self.material.path.parent
        tests = [text.decode() for text in checks.files.values()]
        sources = [self.provided, code.reference]
        imported = libraries([*sources, *tests]) - {self.id, *code.uses}
        modules = {name for name in imported if (beside / f"{name}.py").is_file()}
        extra = {f"{name}.py": read_file(beside / f"{name}.py") for name in modules}
        with suppress(SyntaxError, ValueError):
            imported |= libraries(text.decode(errors="replace") for text in extra.values())
        public = [text.decode() for n, text in checks.files.items() if n.endswith("_public.py")]
        helpers = sorted(modules & libraries(public) - libraries(sources))
        data = data_named(beside, [*sources, *public])
        extra |= {f"data/{self.id}/{name}": content for name, content in data.items()}
        extra |= {f"tests/{self.id}/{n}": c for n, c in data_named(beside, tests).items()}
        imported = (imported | code.given_libraries) - modules
        is_slow = imported or any(step.is_action and step.is_work for step in code.own)
        names = ", ".join(f"`{name}`" for name in code.question.names)
        statement = self.statement or _("Write {names}.", names=names)[self.lang]
        shown = "\n".join(filter(None, checks.shown))
        keys = {
            "title": self.title,
            "imported": self.material.path.name,
            "statement": f"{statement}\n\n{fenced(shown) if shown else ''}",
            "function": self.main if self.main != self.id else "",
            "defines": [name for name in code.question.names if name != self.main],
            "uses": code.uses,
            "libraries": sorted(imported),
            "seconds": SLOW_SECONDS if is_slow else 0,
            "files": [*(f"data/{self.id}/{name}" for name in data), *(f"{m}.py" for m in helpers)],
            "forbid": self.material.forbid,
            "provided": "\n".join(filter(None, [*_put_in_folders(data), self.provided])),
            "starter": code.starter + "\n" if code.starter else "",
            # The original tests did not look at the arguments after a call.
            "arguments": "free" if any({"[", "{"} & {*e["call"]} for e in checks.stated) else "",
            **_check_keys(checks),
            **self.more,
            **(more or {}),
        }
        return {
            f"{self.folder}/{self.id}.yaml": yaml_file(_tidy(keys), self.lang, self.folder),
            f"solutions/{self.id}.py": code.reference.encode(),
            **{f"{self.folder}/{name}": text for name, text in (checks.files | extra).items()},
        }


def _put_in_folders(data: Files) -> list[str]:
    """Students get data files in one folder, but their notebooks look for `data/x.csv`."""
    lines = []
    for path in filter(lambda path: path.parent.name, map(PurePosixPath, data)):
        lines.append(f"os.makedirs({str(path.parent)!r}, exist_ok=True)")
        lines.append(f"shutil.copyfile({path.name!r}, {str(path)!r})")
    return ["import os", "import shutil", *lines] if lines else []


def _check_keys(checks: Checks) -> Keys:
    groups = {id: _tidy({k: g[k] for k in _GROUP if k in g}) for id, g in checks.groups.items()}
    *others, last = groups.values()
    examples = checks.examples
    if last.keys().isdisjoint(("hidden", "generate", "tests")):
        # A group needs a check of its own, so it repeats the last example.
        last |= {"public": True, "hidden": [examples[-1]["call"]]}
    if others:
        return {"examples": examples, "groups": groups}
    del last["title"]
    return {"examples": examples, **last}
