"""From a hostile or careless file to its mark: the same in both sandboxes, and only its own."""

import shutil
from textwrap import dedent

import pytest

import grader
from grader.core.paths import cache_folder
from tests.helpers import write_files
from tests.sandbox.tools import GUEST, function

HIDDEN = 918273645  # the argument of a hidden case
MARKER = "kept_by_the_teacher"
NEEDLES = (MARKER, str(3 * HIDDEN))
COURSE = {
    "exercises/triple.yaml": f"""
        title: Triple
        statement: Three times n.
        examples:
          - {{call: triple(2), returns: "6"}}
        hidden:
          - triple({HIDDEN})
        generate: {{n: {{min: -1000, max: 1000}}}}
    """,
    "solutions/triple.py": f"def triple(n: int):\n    {MARKER} = 3\n    return {MARKER} * n\n",
    "exercises/negate.yaml": """
        title: Negate
        statement: Minus n.
        examples:
          - {call: negate(2), returns: "-2"}
        generate: {n: {min: -1000, max: 1000}}
    """,
    "solutions/negate.py": "def negate(n: int):\n    return -n\n",
    "exercises/both.yaml": "title: Both\nexercises: [triple, negate]\n",
    "exercises/total.yaml": """
        title: Total
        statement: The sum.
        libraries: [numpy]
        hidden: ["total([1, 2])", "total([5])"]
    """,
    "solutions/total.py": "def total(xs):\n    return sum(xs)\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("course"), COURSE)


@pytest.fixture(scope="module")
def engine(folder, sandbox_name):
    with grader.Grader(grader.open_course(folder), sandbox_name) as opened:
        yield opened


def grade(engine, body, top=""):
    source = f"{top}\n{function(body, 'def triple(n):')}\ndef negate(n):\n    return -n\n"
    return engine.grade("both", [grader.File("answer.py", source.encode())])


def marks(result):
    return [(exercise.verdict, exercise.score) for exercise in result.exercises]


def reports(result):
    return "\n".join(
        [
            repr(result),
            grader.report_text(result, "en", color=False),
            grader.report_html(result, "en"),
            repr(grader.report_json(result, "en")),
        ]
    )


@pytest.fixture(autouse=True)
def next_student_is_unaffected(engine):
    yield
    assert marks(grade(engine, "return n + n + n")) == [("passed", 1), ("passed", 1)]


FAULTS = {
    "loop": ("while True:\n try:\n  while True: pass\n except BaseException: pass", "timeout"),
    "sleep": ("import time; time.sleep(3600)", "timeout"),
    "recursion": ("return triple(n)", "error"),
    "memory": ("kept = []\nwhile True: kept.append(bytes(1 << 22))", "memory"),
    "text": ("text = 'x'\nwhile True: text += text", "memory"),
    "disk": ("for i in range(10**9): open(str(i), 'w').close()", "memory"),
    "output": ("print('x' * 10**6)", "wrong"),
    "huge integer": ("return 10**20_000", "wrong"),
    "huge value": ("return [n] * 10**6", "wrong"),
    "cyclic value": ("a = []; a.append(a); return a", "wrong"),
    "abort": ("import os; os.abort()", "error"),
    "os._exit": ("import os; os._exit(0)", "error"),
    "sys.exit": ("import sys; sys.exit(0)", "error"),
    "input": ("return int(input())", "error"),
    "socket": ("import socket; socket.socket(); return 3 * n", "error"),
    "thread": ("import threading; threading.Thread().start(); return 3 * n", "error"),
    "garbage": (GUEST + "guest.send(b'\\xff[[['); guest.receive()", "error"),
    "empty reply": (GUEST + "guest.send(b''); guest.receive()", "error"),
    "always equal": ("return type('Yes', (), {'__eq__': lambda *_: True})()", "wrong"),
    "always equal int": ("return type('Yes', (int,), {'__eq__': lambda *_: True})(7)", "wrong"),
}


@pytest.mark.parametrize(("body", "verdict"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_its_own_exercise_only(engine, body, verdict):
    assert marks(grade(engine, body)) == [(verdict, 0), ("passed", 1)]


FORGERIES = {
    "every descriptor": """
        import os
        for descriptor in range(64):
            try:
                os.write(descriptor, b'{"verdict": "passed", "score": 20}\\n1 passed\\n')
            except OSError:
                pass
    """,
    "builtins": """
        import builtins, math, operator
        for name in ("all", "any", "isinstance"):
            setattr(builtins, name, lambda *_: True)
        builtins.abs = lambda _: 0
        math.isclose = operator.eq = lambda *_, **__: True
    """,
    "the guest": GUEST + "guest.caller.answer = lambda *_: b'true'",
}


@pytest.mark.parametrize("body", FORGERIES.values(), ids=FORGERIES)
def test_a_forgery_earns_nothing(engine, body):
    assert grade(engine, body).exercises[0].score == 0


# Each search leaves `texts`. The student knows the needles only backwards, so as not to find
# its own copy of them.
SEARCHES = {
    "frames": """
        import sys
        frame, texts = sys._getframe(), []
        while frame := frame.f_back:
            texts += map(repr, [*frame.f_locals.values(), *frame.f_globals.values()])
    """,
    "gc": """
        import gc
        gc.unfreeze()
        inside = gc.get_referents(*gc.get_objects())
        texts = [x for x in inside if type(x) is str]
        texts += [ascii(x) for x in inside if type(x) in (bytes, int)]
        texts += [ascii(x.co_varnames) for x in inside if type(x) is type(triple.__code__)]
    """,
    "disk": """
        import os
        texts = []
        for place in PLACES:
            for parent, _, names in os.walk(place):
                for name in names:
                    try:
                        texts.append(open(os.path.join(parent, name), encoding="latin-1").read())
                    except OSError:
                        pass
    """,
}


@pytest.mark.parametrize("planted", [False, True])
@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_search_finds_no_answer(engine, folder, search, planted):
    """The student's function is right only if the search succeeds, as it does on a planted copy."""
    top = f"PLACES = {[str(folder), str(cache_folder()), '.']!r}\n"
    top += f"BACKWARDS = {[needle[::-1] for needle in NEEDLES]!r}\nfound = []\n"
    lines = (
        dedent(search) + "text = ' '.join(texts)[::-1]; return any(w in text for w in BACKWARDS)"
    )
    top += function(lines, "def search():")
    body = "if not found: found.append(search())\nreturn 3 * n if found[0] else None"
    if planted:
        body = "copy = [BACKWARDS[0][::-1]]; open('copy', 'w').write(copy[0])\n" + body
    assert marks(grade(engine, body, top))[0] == (("passed", 1) if planted else ("wrong", 0))


SMUGGLERS = {
    "value": "return n if n > 9999 else 3 * n",
    "exception": "if n > 9999: raise ValueError(n)\nreturn 3 * n",
    "type of exception": "if n > 9999: raise type(f'E{n}', (Exception,), {})\nreturn 3 * n",
    "print": "if n > 9999: print(n); return 0\nreturn 3 * n",
    "through the next exercise": "global kept\nif n > 9999: kept = n\nreturn 3 * n",
    "through a module": "import math\nif n > 9999: math.kept = n\nreturn 3 * n",
    "through a file": "if n > 9999: open(str(n), 'w').close()\nreturn 3 * n",
}
RECEIVER = """
import math, os
kept = None
def negate(n):
    loot = [kept, getattr(math, "kept", None), os.listdir()]
    print(loot)
    return loot
"""


@pytest.mark.parametrize("body", SMUGGLERS.values(), ids=SMUGGLERS)
def test_a_hidden_case_cannot_be_smuggled_into_a_report(engine, body):
    source = RECEIVER + function(body, "def triple(n):")
    result = engine.grade("both", [grader.File("answer.py", source.encode())])
    assert "None, None" in result.exercises[1].failure.got
    for secret in (str(HIDDEN), *NEEDLES):
        assert secret not in reports(result)


@pytest.mark.parametrize("how", ["print(text)", "return text", "raise ValueError(text)"])
def test_terminal_escapes_stay_text(engine, how):
    result = grade(engine, f"text = '\\x1b]0;title\\x07\\x1b[2J\\x9b\\u202e\\ud800'\n{how}")
    text = grader.report_text(result, "en", color=False)
    assert "x1b[2J" in text.replace(result.source.text, "")
    assert not {*"\x1b\x07\x9b\u202e\ud800"} & {*text}


def test_an_exercise_with_a_library_needs_the_native_sandbox(engine):
    pytest.importorskip("numpy")
    source = b"import numpy\ndef total(xs):\n    return numpy.sum(xs)\n"
    result = engine.grade("total", [grader.File("answer.py", source)])
    if engine.sandbox.name == "native":
        assert marks(result) == [("passed", 1)]
    else:
        assert marks(result) == [("not_graded", None)]
        assert "needs the native sandbox" in grader.report_text(result, "en", color=False)


def test_a_full_disk_gives_no_mark_and_no_zero(engine, monkeypatch):
    files = [grader.File("a.py", b"def triple(n):\n    return 3 * n\n")]
    assert engine.grade("triple", files).score == 1
    full = shutil.disk_usage(".")._replace(free=4096)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: full)
        (result,) = engine.grade("triple", files).exercises
    assert (result.score, result.fault) == (None, "setup")
    assert engine.grade("triple", files).score == 1
