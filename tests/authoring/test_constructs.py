"""Keywords, operators and recursion in `forbid` and `must_use`, and entries that match nothing."""

import json

import pytest

from grader import File, Grader, open_course
from tests.helpers import check, run, write_files

START = "title: T\nstatement: S\nfunction: f\nhidden: [f(3), f(5)]\n"
RECURSIVE = "def f(n: int | None):\n    return n + f(n - 1) if n else 0\n"
LOOP = "def f(n):\n    t = 0\n    for i in range(n + 1):\n        t += i\n    return t\n"
SUM = "def f(n): return sum(range(n + 1))\n"
RULES = {
    "loops": ("forbid: [for, while, lambda, '|']", RECURSIVE),
    "signs": ("forbid: ['*', '**', '%', in, '==', recursion]", LOOP),
    "deep": ("must_use: [recursion, '+']", RECURSIVE),
    "turns": ("must_use: [for]", LOOP),
}
COURSE = {f"exercises/{id}.yaml": START + keys for id, (keys, _source) in RULES.items()}
COURSE |= {f"solutions/{id}.py": source for id, (_keys, source) in RULES.items()}
COURSE |= {
    "exercises/g.yaml": "title: T\nstatement: S\nuses: [turns]\nmust_use: [f]\nhidden: [g(4)]",
    "solutions/g.py": "from turns import f\ndef g(n): return -f(n)",
    "exercises/p.yaml": "title: T\nstatement: S\nkind: program\nforbid: [for, if, '==']\n"
    "examples: [{input: a, prints: aa}]\nhidden: [b]",
    "solutions/p.py": "print(input() * 2)",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("constructs"), COURSE)


@pytest.fixture(scope="module")
def grade(folder):
    course = open_course(folder)
    with Grader(course) as grader:
        yield lambda id, text: grader.grade(course.task(id), [File("a.py", text.encode())])


@pytest.mark.parametrize(
    ("id", "source"),
    [
        ("loops", RECURSIVE + "for n in range(3):\n    print(f(n))\nwhile False: pass"),
        ("loops", LOOP + RECURSIVE + LOOP.replace("f(n)", "unused(n)")),
        ("loops", "M = {}\n" + SUM[:-1] + " + len(M)\nfor i in [1]:\n    M.clear()\n    f(i)"),
        ("loops", "def f(n):\n    'for, while'  # lambda\n    return sum(range(n + 1))"),
        ("signs", LOOP),
        ("signs", "def f(*n, **k): return int('%d' % sum([*range(n[0] + 1)], **k))"),
        ("signs", "FORM = '%d'\ndef f(n): return int(FORM % sum(range(n + 1)))"),
        ("signs", "def f(n):\n    f = sum(range(n + 1))\n    return f"),
        (
            "signs",
            "class A(list):\n def pop(self): return super().pop()\n" + SUM[:-1] + "+len(A())",
        ),
        ("deep", "def f(n): return h(n)\ndef h(n): return n and n + f(n - 1)"),
        ("deep", "def f(n):\n    def h(k): return k and k + h(k - 1)\n    return h(n)"),
        ("deep", "f = lambda n: n and n + f(n - 1)"),
        ("deep", "class A:\n def h(a, n): return n and n + A().h(n - 1)\nf = A().h"),
        ("turns", "def f(n): return sum(i for i in range(n + 1))"),
        ("g", LOOP + "def g(n): return -f(n)"),
        ("p", "if __name__ == '__main__':\n    print(input() * 2)"),
    ],
)
def test_allowed(grade, id, source):
    assert grade(id, source).passed


@pytest.mark.parametrize(
    ("id", "source", "words", "line"),
    [
        ("loops", LOOP, "`for` is not", 3),
        ("loops", "def f(n): return sum([i for i in range(n + 1)])", "comprehension", 1),
        ("loops", "def h():\n    while 0: pass\ndef f(n): return h()", "`while`", 2),
        ("loops", "T = [0]\nfor i in range(9): T.append(i)\ndef f(n): return T[n]", "`for`", 2),
        ("loops", "f = lambda n: sum(range(n + 1))", "`lambda`", 1),
        ("signs", "def f(n):\n    n *= n + 1\n    return n // 2", "`*`", 2),
        ("signs", "def f(n): return (n**2 + n) // 2", "`**`", 1),
        ("signs", "def f(n): return eval('n**2')", "`**`", 1),
        ("signs", "def f(n): return n % 2", "`%`", 1),
        ("signs", "def f(n): return 0 < n not in [1]", "`in`", 1),
        ("signs", "\n" + RECURSIVE, "Recursion is not", 2),
        ("deep", LOOP + "def h(n): return h(n)\nprint(f(2))", "must use recursion", None),
        ("turns", SUM + "for i in range(3): print(f(i))", "must use `for`", None),
        ("g", LOOP + "def g(n): return -sum(range(n + 1))", "must use `f`", None),
        ("p", "s = input()\nfor i in s: print(s + s)", "`for`", 2),
    ],
)
def test_refused(grade, id, source, words, line):
    (result,) = grade(id, source).exercises
    (feedback,) = result.feedback
    assert (result.verdict, result.score, feedback.line) == ("forbidden", 0, line)
    assert words in feedback.text.en


@pytest.mark.parametrize(
    ("id", "work", "verdict"),
    [
        ("loops", RECURSIVE, "passed"),
        ("p", "print(input() * 2)\n", "passed"),
        ("turns", SUM, "forbidden"),
    ],
)
def test_the_self_check_is_not_the_students_code(folder, tmp_path, id, work, verdict):
    run("stub", id, "--out", tmp_path, cwd=folder)
    start, marker, end = (tmp_path / f"{id}.py").read_text("utf-8").partition("if __name__")
    assert "for (comprehensions included)" in start
    (tmp_path / f"{id}.py").write_text(start + work + marker + end, "utf-8")
    assert check(tmp_path / f"{id}.py", "--course", folder)["exercises"][0]["verdict"] == verdict


MEANT = {
    "sort": ".sort",
    "count": ".count",
    "sortd": "sorted",
    "sorted()": "sorted",
    ".sorted": "sorted",
    "list.sort": ".sort",
    ".srot": ".sort",
    "apend": ".append",
    "whlie": "while",
    "For": "for",
    "loops": "for, while",
    "math.sqr": "math.sqrt",
    "maths.sqrt": "math.sqrt",
    "np.sort": "numpy.sort",
}
SOUND = ["sqrt", "Counter", ".popleft", ".sqrt", "path.join", "datetime.now", "heapq", "sympy"]
SOUND += ["g", "torch", "torch.sort", ".fit", "index", ".index", "//", "builtins.max"]


def test_verify_names_entries_that_match_nothing(tmp_path):
    entries = [*MEANT, "math.racine", "[::-1]", "return", *SOUND]
    files = {
        "exercises/loops.yaml": f"{START}forbid: {json.dumps(entries)}",
        "exercises/turns.yaml": f"{START}must_use: [rnage]",
    }
    course = write_files(tmp_path, COURSE | files | {"a.py": RECURSIVE})
    done = run("verify", "loops", "turns", cwd=course)
    told = [line.split("`")[1] for line in done.stdout.splitlines() if "[rules]" in line]
    assert (done.returncode, told) == (1, entries[: -len(SOUND)]), done.stdout + done.stderr
    for entry, meant in (MEANT | {"rnage": "range"}).items():
        assert f"`{entry}` matches nothing. Did you mean `{meant}`?" in done.stdout
    assert "leaves out what `must_use` demands" in done.stdout and "`forbid`" not in done.stdout
    assert check(course / "a.py", "--course", course, "--exercise", "loops")["score"] == 1
    write_files(course, {"exercises/loops.yaml": f"{START}forbid: {json.dumps(SOUND)}"})
    said = run("verify", "loops", cwd=course).stdout
    assert "[rules]" not in said and "[remark] `g` is forbidden only as something imported" in said


def test_verify_sees_weak_checks_past_an_operator(tmp_path):
    weak = {"exercises/deep.yaml": COURSE["exercises/deep.yaml"].replace(", f(5)", "")}
    done = run("verify", "deep", cwd=write_files(tmp_path, COURSE | weak))
    assert "[constants] The constant answer `return 6`" in done.stdout
