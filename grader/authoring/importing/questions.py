"""Cuts a teacher's file into questions, and finds what each one asks for."""

import ast
import re
from collections.abc import Container

from msgspec import Struct

from grader.authoring.importing.flow import Flow, Instruction, free_names, steps_of
from grader.authoring.importing.material import (
    AnswerCell,
    Check,
    Given,
    Material,
    MaterialPart,
    Passage,
)
from grader.authoring.importing.testing import compared, needs_namespace, without_nose
from grader.core.errors import InputError
from grader.core.i18n import Catalogue, Text
from grader.course.definitions import definitions_in, names_in
from grader.python.notebook import without_magics

_ = Catalogue("authoring")

_CHANCE = re.compile(r"\b(random|rng|rand\w*|shuffle|choices?|sample)\b")


class SourceQuestion(Struct, eq=False):
    text: list[Passage | Given] = []
    answers: list[AnswerCell] = []
    checks: list[Check] = []
    names: list[str] = []  # what the student defines
    is_manual: bool = False
    id: str = ""

    @property
    def name(self) -> str:
        return self.answers[-1].name

    @property
    def points(self) -> float:
        return sum(check.points for check in self.checks) or self.answers[-1].points


def _is_test_next(parts: list[MaterialPart]) -> bool:
    code = (
        p for p in parts if isinstance(p, Check) or (isinstance(p, AnswerCell) and not p.points)
    )
    return isinstance(next(code, None), Check)


class Outline:
    """The questions of one file."""

    def __init__(self, material: Material, failed: Container[Check] = ()) -> None:
        """`failed` has the tests that the teacher's own answers did not pass when run."""
        self.material, self._failed = material, failed
        self._everything = repr(material.parts)
        self.steps: dict[object, list[Instruction]] = {}  # The steps of each part.
        self.start: dict[object, int] = {}  # the rank of each part's first step
        every: list[Instruction] = []
        for part in material.parts:
            self.start[part], self.steps[part] = len(every), self._steps(part)
            every += self.steps[part]
        self.flow = Flow(every)
        self.questions: list[SourceQuestion] = []
        for question in self._in_order():
            self._settle(question)

    def _steps(self, part: Passage | Given | AnswerCell | Check) -> list[Instruction]:
        if isinstance(part, Passage) or (isinstance(part, AnswerCell) and part.is_text):
            return []
        try:
            steps = self._test_steps(part) if isinstance(part, Check) else self._read(part.code)
        except SyntaxError as error:
            if isinstance(part, Given) and not part.is_unseen:
                return []  # A lesson may show an error on purpose.
            text = _(
                "This is not valid Python ({why}): `{line}`. Correct it.",
                why=error.msg,
                line=(error.text or "").strip()[:80],
            )
            raise InputError(text) from None
        starter = "".join(part.starter.split()) if isinstance(part, AnswerCell) else ""
        same = self._shapes(part.starter) if isinstance(part, AnswerCell) else set()
        for step in steps:
            step.part = part
            if isinstance(part, AnswerCell):
                is_given = ast.dump(step.node) in same or (
                    not same and "".join(step.source.split()) in starter
                )
                is_data = part.has_data and step.is_action
                step.is_work = not (is_given or is_data or step.is_import)
            elif isinstance(part, Given):
                step.is_seen = not part.is_unseen
            # A test cannot draw the same numbers again, so it has to read the student's.
            if step.is_seen and step.is_action and step.binds and not step.is_test:
                step.is_work |= bool(self.material.solved and _CHANCE.search(step.source))
        return steps

    def _read(self, code: str) -> list[Instruction]:
        return steps_of(without_nose(without_magics(code), self._everything))

    def _shapes(self, starter: str) -> set[str]:
        try:
            return {ast.dump(step.node) for step in self._read(starter)}
        except SyntaxError:
            return set()

    def _test_steps(self, check: Check) -> list[Instruction]:
        """A hidden region may lie inside a loop, which is then hidden as a whole."""
        seen = [is_seen for code, is_seen in check.blocks for _line in code.split("\n")]
        steps = self._read("\n".join(code for code, _is_seen in check.blocks))
        for step in steps:
            step.is_test = True
            step.is_seen = all(seen[step.line - 1 : step.line + step.source.count("\n")])
        return steps

    def _in_order(self) -> list[SourceQuestion]:
        """A question has the answers that precede its tests, and the text that precedes them."""
        questions: list[SourceQuestion] = []
        pending: list[Passage | Given] = []
        current, parts = None, self.material.parts
        for index, part in enumerate(parts):
            if isinstance(part, Passage | Given):
                pending.append(part)
            elif isinstance(part, AnswerCell) and part.points:
                if current and not current.checks and not _is_test_next(parts[index + 1 :]):
                    questions.remove(current)  # That code belongs to what the teacher marks.
                    pending, current = current.text + pending, None
                questions.append(SourceQuestion(pending, [part], is_manual=True))
                pending = []
            elif isinstance(part, AnswerCell) and not part.is_text:
                if current is None or current.points:
                    questions.append(current := SourceQuestion())
                current.text, pending = current.text + pending, []
                current.answers.append(part)
            elif isinstance(part, Check) and current:
                current.text, pending = current.text + pending, []
                current.checks.append(part)
            elif isinstance(part, Check) and part.points:
                self._leave_out(part)
        if current and not current.points:
            questions.remove(current)
            pending = current.text + pending
            if questions:
                self.note(_("`{name}` earns no points, and was left out.", name=current.name))
        if questions:
            questions[-1].text += pending
        return questions

    def note(self, text: Text) -> None:
        self.material.notes.append(text)

    def _leave_out(self, check: Check) -> None:
        text = _(
            "The test `{name}` uses nothing that students write. It was left out, with its "
            "points: {points:g}.",
            name=check.name,
            points=check.points,
        )
        self.note(text)

    def _settle(self, question: SourceQuestion) -> None:
        """The teacher marks the tests that cannot run here, so that their points still count."""
        if question.is_manual:
            self.questions.append(question)
            return
        read = {check: self._work_read(check) for check in question.checks if check.points}
        reasons = {check: why for check in read if (why := self._why_manual(check, read[check]))}
        if not any(read[check] for check in read if check not in reasons):
            none = _("Its tests use no function or variable that students write.")
            self._add_manual(question, [(question.name, next(iter(reasons.values()), none))])
            return
        question.checks = [check for check in question.checks if check not in reasons]
        self._add_tested(question, {c: read[c] for c in read if c not in reasons})
        if reasons:
            rest = SourceQuestion([*question.text], question.answers, list(reasons))
            self._add_manual(rest, [(c.name or question.name, why) for c, why in reasons.items()])

    def _add_manual(self, question: SourceQuestion, reasons: list[tuple[str, Text]]) -> None:
        for name, reason in reasons:
            if not self.material.solved:
                raise InputError(reason)
            self.note(_("`{name}` is marked by the teacher. {why}", name=name, why=reason))
        question.is_manual = True
        self.questions.append(question)

    def _add_tested(
        self, question: SourceQuestion, read: dict[Check, dict[str, list[Instruction]]]
    ) -> None:
        """If it only adds work or tests to an earlier question, the two become one."""
        wanted = {name: steps for found in read.values() for name, steps in found.items()}
        owners = {name: other for other in self.questions for name in other.names}
        # An earlier question asks for it, and this one does not work on it any further.
        old = {n for n in wanted.keys() & owners.keys() if not self._goes_on(n, owners[n], wanted)}
        own = sorted(wanted.keys() - old, key=lambda name: self.flow.rank[wanted[name][-1]])
        for check in [check for check in read if not read[check]]:
            question.checks.remove(check)
            self._leave_out(check)
        question.names = own
        continued = {owners[name] for name in own or old if name in owners}
        while continued:
            earlier = next(q for q in reversed(self.questions) if not q.is_manual)
            self.questions.remove(earlier)
            continued.discard(earlier)
            question = SourceQuestion(
                earlier.text + question.text,
                question.answers + earlier.answers,  # The last one gives its name.
                earlier.checks + question.checks,
                list(dict.fromkeys(earlier.names + question.names)),
            )
        self.questions.append(question)

    def _goes_on(
        self, name: str, owner: SourceQuestion, wanted: dict[str, list[Instruction]]
    ) -> bool:
        return any(s.is_work and self.flow.rank[s] >= self.end_of(owner) for s in wanted[name])

    def end_of(self, question: SourceQuestion) -> int:
        return self.start[question.checks[-1]]

    def _work_read(self, check: Check) -> dict[str, list[Instruction]]:
        """The names that a test takes from the student, each with the steps that make it."""
        found: dict[str, list[Instruction]] = {}

        def is_work(name: str, history: list[Instruction]) -> bool:
            if any(step.is_work for step in history) and not history[0].is_import:
                found[name] = [step for step in history if not step.is_test]
            return name in found

        names = free_names(self.steps[check])
        self.flow.needed(names, self.start[check], is_work, tests=True)
        # The stub cannot do without a base class, or a name that gives a default value.
        for step in (waiting := [steps[-1] for steps in found.values()]):
            for definition in definitions_in([step.node]).values():
                for name in names_in(definition, hints=False) - found.keys():
                    history = self.flow.history(name, self.flow.rank[step])
                    if any(self._cannot_be_provided(s, self.start[check]) for s in history):
                        history[-1].is_work, found[name] = True, history
                        waiting.append(history[-1])
        return found

    def _cannot_be_provided(self, step: Instruction, at: int) -> bool:
        is_fixed = all(map(self.flow.is_fixed, self.flow.with_needs(step, at)))
        return step.is_work or (step.is_seen and (step.is_action or not is_fixed))

    def _why_manual(self, check: Check, read: dict[str, list[Instruction]]) -> Text | None:
        steps = self.steps[check]
        functions = {name for name in read if not read[name][-1].is_action}
        if any(map(compared, steps)) and needs_namespace(steps, functions):
            return _("Its `AUTOTEST` works only among the notebook's own variables.")
        # A student's file is run to its end before any test is, so a name has a single value.
        for name, (*earlier, last) in read.items():
            if name not in definitions_in(step.node for step in (*earlier, last)):
                return _("It reads `{name}`, which only a loop or a block sets.", name=name)
            for step in self.flow.touching(name):
                is_later = self.flow.rank[step] > self.flow.rank[last] and step.is_seen
                is_deleted = isinstance(step.node, ast.Delete) and name in step.binds
                if is_later and (step.replaces(name) or is_deleted) and not step.is_test:
                    return _("A later cell gives `{name}` another value.", name=name)
        if check in self._failed:
            return _(
                "Your own answer fails this test here, where tests run after the whole notebook. "
                "A later cell may change what it reads, or the test may be wrong."
            )
        return None
