"""Answers that take no work: one constant, an argument handed back, the examples by heart."""

import ast
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from grader.core.syntax import is_future
from grader.course.records import Exercise, Solution
from grader.kinds.function.checks.calls import Answer, read_answer
from grader.kinds.function.prepare.checker import Checker
from grader.reports.show import show

# The most constants that are taken from pytest files. Each costs a run of the tests.
MAX_LITERALS = 24
_USUAL: tuple[object, ...] = (None, True, False, 0, "", [])
_ANY_ARGUMENTS = "def _(*args, **kwargs): pass"


class Cheat(Struct, frozen=True):
    shown: str  # How the author is told of it, such as `return 0`.
    code: str
    argument: int | None = None  # the index of the argument that fills the `{}` of `code`


def constants(checker: Checker) -> list[Cheat]:
    exercise = checker.exercise
    answers = likely_answers(checker)
    values = [answer.value for answer in answers]
    suites = [ast.parse((exercise.folder / name).read_bytes()) for name in exercise.test_files]
    distinct = {show(value, 10**6): value for value in (*_USUAL, *values, *_literals(suites))}
    found = [Cheat(f"return {show(v, 60)}", f"return {_code(v)}") for v in distinct.values()]
    found += dict.fromkeys(_printer(answer) for answer in answers if answer.output)
    functions = [f for d in exercise.definitions for f in (d, *d.members) if f.kind == "function"]
    longest = max(
        ([p for p in f.parameters if p != "self"] for f in functions), key=len, default=[]
    )
    for form in ("return {}", "print({})") if exercise.printing else ("return {}",):
        found += [Cheat(form.format(name), form, index) for index, name in enumerate(longest)]
    raised = {*_exceptions(suites), *(example.raises for example in exercise.examples)} - {""}
    found += [Cheat(f"raise {name}", f"raise {name}") for name in sorted(raised)]
    return found if functions else []


def likely_answers(checker: Checker) -> list[Answer]:
    examples = (read_answer(line) for _case, line in checker.prepared.examples)
    return [*examples, *_commonest(checker)]


def _printer(answer: Answer) -> Cheat:
    returned = "" if answer.value is None else f"; return {show(answer.value, 60)}"
    code = f"print({answer.output!r}); return {_code(answer.value)}"
    return Cheat(f"print({show(answer.output, 60)}){returned}", code)


def solution_for(checker: Checker, cheat: Cheat, *, by_heart: bool) -> Solution:
    """With `by_heart`, it also gives the right answer to each public example."""
    exercise = checker.exercise
    known = {}
    for case, line in checker.prepared.examples if by_heart else ():
        answer = read_answer(line)
        known[repr((case.function, *case.arguments))] = answer.output, answer.value
    tree = ast.parse(exercise.reference.source)
    _hollow(tree.body, exercise, cheat, inside=False)
    start = sum(map(is_future, tree.body)) + (ast.get_docstring(tree) is not None)
    tree.body[start:start] = ast.parse(f"import pickle\n_known = {_code(known)}").body
    return Solution(exercise.reference.path, ast.unparse(tree))


def feigned_uses(exercise: Exercise) -> str:
    """Code that satisfies `must_use` and does nothing. Without it a cheat would get 0 for breaking
    that rule, and weak checks would go unnoticed."""
    return "".join(f"if False: eval({rule!r})\n" for rule in exercise.must_use)


def _hollow(body: list[ast.stmt], exercise: Exercise, cheat: Cheat, *, inside: bool) -> None:
    """Puts the cheat in place of each function's body. What the stub gives away stays: the
    classes, their fields and the names."""
    for node in body:
        match node:
            case ast.ClassDef():
                _hollow(node.body, exercise, cheat, inside=True)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                empty = ast.parse(_ANY_ARGUMENTS).body[0]
                assert isinstance(empty, ast.FunctionDef)
                node.args, node.returns = empty.args, None
                makes = node.name in ("__init__", "__post_init__")
                work = empty.body if makes else _body(node.name, cheat, inside)
                node.body = ast.parse(feigned_uses(exercise)).body + work
            case ast.Assign(targets=[ast.Name(id=name)]) if name in exercise.names or (
                inside and not name.startswith("_")
            ):
                node.value = ast.Constant(None)
            case ast.AnnAssign(target=ast.Name(id=name)) if name in exercise.names and not inside:
                node.value = ast.Constant(None)


def _body(name: str, cheat: Cheat, is_method: bool) -> list[ast.stmt]:
    code = cheat.code
    if cheat.argument is not None:
        code = code.format(f"[*args, *kwargs.values()][{cheat.argument + is_method}]")
    recall = (
        f"if known := _known.get(repr(({name!r}, args, kwargs))):\n"
        "    print(end=known[0]); return known[1]\n"
    )
    return ast.parse(code if is_method else recall + code).body


def _code(value: object) -> str:
    """An expression that gives this value. Its `repr` would not always be valid Python."""
    return f"pickle.loads({pickle.dumps(value, 4)!r})"


def _commonest(checker: Checker) -> Iterator[Answer]:
    """The most frequent expected answer of each group, leaving out the public examples."""
    public = dict(checker.prepared.examples)
    counts: dict[str, Counter[bytes]] = {}
    for oracle in (checker.visible, checker.hidden):
        for case, line in zip(oracle.cases, oracle.lines, strict=True):
            if case not in public:
                counts.setdefault(case.group, Counter())[line.partition(b"\t")[0]] += 1
    for count in counts.values():
        yield read_answer(count.most_common(1)[0][0] + b"\t\t")


def _nodes(suites: Iterable[ast.Module]) -> Iterator[ast.AST]:
    return (node for suite in suites for node in ast.walk(suite))


def _literals(suites: list[ast.Module]) -> list[object]:
    """The values that tests compare with, the most frequent first."""
    values: dict[str, object] = {}
    counts: Counter[str] = Counter()
    for node in _nodes(suites):
        for candidate in _compared(node):
            with suppress(ValueError, TypeError):
                value = ast.literal_eval(candidate)
                values[repr(value)] = value
                counts[repr(value)] += 1
    return [values[text] for text, _count in counts.most_common(MAX_LITERALS)]


def _compared(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.Call(args=[_, ast.List(elts=rows) | ast.Tuple(elts=rows)]) if _is(
            node, "parametrize"
        ):
            return [row.elts[-1] for row in rows if isinstance(row, ast.Tuple) and row.elts]
        case ast.Call() if _is(node, "approx", "Equal"):
            return node.args[:2]
    return []


def _is(call: ast.Call, *endings: str) -> bool:
    return ast.unparse(call.func).endswith(endings)


def _exceptions(suites: list[ast.Module]) -> list[str]:
    """The names of the exceptions that the tests expect."""
    names = (
        ast.unparse(node.args[0]).rpartition(".")[2]
        for node in _nodes(suites)
        if isinstance(node, ast.Call) and node.args and _is(node, "raises", "Raises", "RaisesRegex")
    )
    return sorted({name for name in names if name.isidentifier()})
