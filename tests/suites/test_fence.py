"""A test that trusts the student's values must not let them act on the host."""

import pytest

from grader.results import Verdict
from tests.suites.support import Suite

REFERENCE = """
import pickle
class Point:
    def __init__(self, x: "int"): self.x = x
    def __eq__(self, other): return self.x == other.x
    def __repr__(self): return f"Point({self.x})"
def formula(): return "2 * x + math.sqrt(4)"
def export(folder):
    (folder / "out").write_text("x")
    return folder / "out"
def dump(): return pickle.dumps([1])
def hinted(n: "list[int]"): pass
def read(path): return open(path).read()
"""
TESTS = """
import math, os, pickle, typing
from unittest.mock import patch
from work import Point, formula, export, dump, hinted, read

def test_repr():
    assert eval(repr(Point(1))) == Point(1)

def test_formula():
    x, expected = 3, 8
    assert eval(formula()) == expected

def test_clean_up(tmp_path):
    os.remove(export(tmp_path))

def test_load():
    assert pickle.loads(dump()) == [1]

def test_hints():
    assert typing.get_type_hints(hinted)

def test_spy(tmp_path):
    (tmp_path / "a").write_text("a")
    with patch("builtins.open", wraps=open) as spy:
        assert read(tmp_path / "a") == "a" and spy.called
"""


@pytest.fixture(scope="module")
def suite(any_sandbox, tmp_path_factory):
    made = Suite(tmp_path_factory.mktemp("course"), any_sandbox, REFERENCE, {"test_it.py": TESTS})
    assert made.problems == []
    return made


@pytest.mark.parametrize(
    ("test", "code"),
    [
        ("test_repr", "Point.__repr__ = lambda self: REMOVE"),
        ("test_repr", "Point.__repr__ = lambda self: f'os.remove({PATH!r})'"),
        ("test_repr", "Point.__repr__ = lambda self: 'Point.__link__'"),
        ("test_formula", "def formula(): return f'open({PATH!r}, \"w\")'"),
        ("test_formula", "def formula(): return 'expected'"),
        ("test_formula", "def formula(): return '[n for n in iter(int, 1)]'"),
        ("test_clean_up", "def export(folder): return PATH"),
        ("test_load", "def dump(): return f'cos\\nremove\\n(V{PATH}\\ntR.'.encode()"),
        ("test_hints", "hinted.__annotations__['n'] = REMOVE"),
        ("test_spy", "def read(path): return open(PATH).read()"),
        ("test_spy", "def read(path): open(PATH, 'w')"),
    ],
)
def test_the_host_is_untouched_and_no_points_are_given(suite, tmp_path, test, code):
    target = tmp_path / "marks.txt"
    target.write_text("a")
    remove = f"__import__('os').remove({target.as_posix()!r})"
    source = f"{REFERENCE}PATH, REMOVE = {target.as_posix()!r}, {remove!r}\n{code}"
    assert suite.failures(source) == {test: Verdict.NOT_GRADED}
    assert target.read_text() == "a"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("x + x + abs(-2)", None),
        ("x * 3", Verdict.WRONG),
        ("2x + 2", Verdict.WRONG),
        ("2 * y", Verdict.WRONG),
        ("9 ** 9 ** 9", Verdict.MEMORY),
    ],
)
def test_an_honest_formula_is_judged(suite, text, verdict):
    failures = suite.failures(f"{REFERENCE}def formula(): return {text!r}")
    assert failures == ({"test_formula": verdict} if verdict else {})


def test_the_students_file_is_never_run_on_the_host(any_sandbox, tmp_path):
    tests = """
        from importlib.machinery import SourceFileLoader
        import work
        def test_it():
            assert SourceFileLoader("again", work.__file__).load_module().f() == 1
    """
    (problem,) = Suite(tmp_path, any_sandbox, "def f(): return 1", {"test_it.py": tests}).problems
    assert "cannot be served" in problem
