"""A test that the proxy cannot serve is told to the author, and never costs a student points."""

import json
import xml.etree.ElementTree as ET

import pytest

from tests.helpers import check, run, write_files

REFERENCE = """
def tally(words, key):
    return {key(word): 1 for word in words}
"""
TESTS = """
import json, time
from tally import tally

def test_json():
    assert json.dumps(tally(["a"], lambda word: word * 2)) == '{"aa": 1}'

def test_quick():
    start = time.perf_counter()
    assert tally("bc", str.upper) == {"B": 1, "C": 1}
    assert time.perf_counter() - start < 0.01
"""
MEMORY = """
def test_memory():
    import tracemalloc
    tracemalloc.start()
    tally("a", str.upper)
    assert tracemalloc.get_traced_memory()[1] < 10**6
    tracemalloc.stop()
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("a"), {"ref.py": REFERENCE, "test_it.py": TESTS})
    assert run("init", "course", cwd=folder).returncode == 0
    options = ["--solution", "ref.py", "--tests", "test_it.py", "--course", "course"]
    done = run("new", "tally", *options, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "course"


def mark(course, tmp_path, code):
    write_files(tmp_path, {"tally.py": code})
    return check(tmp_path / "tally.py", "--exercise", "tally", "--course", course)


def test_a_remark_is_shown_in_each_format_and_fails_nothing(course):
    text, github, junit = (
        run("verify", "tally", "--format", name, cwd=course) for name in ("text", "github", "junit")
    )
    assert text.returncode == github.returncode == junit.returncode == 0
    assert "exercises/tests/tally/test_it.py:8: [remark] `test_quick` sets" in text.stdout
    assert "::notice file=exercises/tests/tally/test_it.py,line=8," in github.stdout
    assert "under a second" in ET.fromstring(junit.stdout).findtext(".//system-out")


def test_a_subclass_of_dict_gets_full_marks(course, tmp_path):
    code = """
        class Counts(dict): pass
        def tally(words, key): return Counts.fromkeys(map(key, words), 1)
    """
    assert mark(course, tmp_path, code)["score"] == 2


@pytest.mark.parametrize("test", ["key.__code__.co_argcount", "type(key) is types.FunctionType"])
def test_code_that_the_proxy_refuses_gets_no_mark(course, tmp_path, test):
    code = """
        import types
        def tally(words, key):
            assert key == str.upper or TEST
            return {key(word): 1 for word in words}
    """
    report = mark(course, tmp_path, code.replace("TEST", test))
    (exercise,) = report["exercises"]
    assert (report["score"], exercise["verdict"]) == (None, "not_graded")
    assert "`test_json` cannot be run" in exercise["feedback"][0]["text"]


def test_a_test_that_measures_the_grader_turns_verify_red_and_carries_nothing(
    tmp_path, monkeypatch
):
    files = {
        "solutions/tally.py": REFERENCE,
        "exercises/test_it.py": TESTS + MEMORY,
        "exercises/tally.yaml": "title: T\nstatement: S\npoints: 2\ntests: [test_it.py]",
    }
    course = write_files(tmp_path / "course", files)
    done = run("verify", cwd=course)
    assert done.returncode == 1
    assert "exercises/test_it.py:15: [reference] `test_memory` cannot be served" in done.stdout
    assert mark(course, tmp_path, REFERENCE)["score"] == 2
    # With a cold cache, so that a worker of the batch is the one to try plain pytest.
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    source = write_files(tmp_path / "in", {"a.py": REFERENCE, "b.py": REFERENCE + "\n"})
    run("batch", source, "--exercise", "tally", "--out", "out", "--jobs", 2, cwd=course)
    lines = (course / "out/results.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["score"] for line in lines] == [2, 2]
