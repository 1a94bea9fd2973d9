"""What crosses of an author's files, and what is left of a run. `habits/` has temporary folders."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

from grader.results import Verdict
from grader.sandbox import open_sandbox
from tests.suites.support import Suite

REFERENCE = """
import os
def load(path): return open(path).read()
def save(path, text):
    with open(path, "w") as file: file.write(text)
    return path
def total(paths): return "".join(map(load, paths))
def names(folder): return sorted(os.listdir(folder))
def choose(): return "nothing"
"""
TESTS = """
import os
from pathlib import Path
from work import *
HERE = Path(__file__).parent
def test_untouched():
    assert load(HERE / "data/a.txt") == "a" == (HERE / "data/a.txt").read_text()
def test_relative():
    assert total(["data/a.txt", "data/b.txt"]) == "ab"
def test_folder():
    assert names("data") == names(HERE / "data") == ["a.txt", "b.txt"]
def test_beside():
    save(HERE / "out.txt", "x")
    assert open(HERE / "out.txt").read() == "x"
    os.remove(HERE / "out.txt")
def test_compared(tmp_path):
    assert open(save(tmp_path / "out", "hidden")).read() == open("wanted/text.txt").read()
def test_passed_on():
    assert not os.path.exists(name := choose()) or load(name + "/text.txt")
"""
DATA = {"data/a.txt": "a", "data/b.txt": "b", "wanted/text.txt": "hidden"}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=["", "tests/work/"], ids=["in the course", "in a copy"])
def suite(request, any_sandbox, tmp_path_factory):
    files = {request.param + name: text for name, text in {"test_it.py": TESTS, **DATA}.items()}
    made = Suite(tmp_path_factory.mktemp("course"), any_sandbox, REFERENCE, files)
    assert made.problems == []
    before = contents(made.exercise.folder)
    assert not any(path.name == "out.txt" for path in before)
    yield made
    assert contents(made.exercise.folder) == before


def test_right_answers_pass(suite):
    assert suite.failures(REFERENCE, shortcuts=False) == {}


def test_a_change_to_the_authors_data_is_seen_by_the_test_alone(suite):
    load = "def load(path):\n    text = open(path).read()\n    save(path, 'z')\n    return text"
    assert suite.failures(REFERENCE + load) == {"test_untouched": Verdict.WRONG}


def test_a_file_that_is_not_written_is_missed(suite):
    failures = suite.failures(REFERENCE + "def save(path, text): return path")
    assert failures == dict.fromkeys(("test_beside", "test_compared"), Verdict.WRONG)


@pytest.mark.parametrize(
    "code",
    [
        "return 'wanted/text.txt'",
        "import pathlib; return pathlib.Path('./wanted/../wanted/text.txt')",
        "os.makedirs('wanted'); open('wanted/text.txt', 'w'); open(path, 'w'); return path",
        "open(path, 'w').write(load('wanted/text.txt')); return path",
    ],
    ids=["named", "named in another way", "overwritten", "read"],
)
def test_the_expected_file_earns_nothing(suite, code):
    assert "test_compared" in suite.failures(f"{REFERENCE}def save(path, text): {code}")


def test_a_folder_that_the_student_names_does_not_cross(suite):
    assert list(suite.failures(REFERENCE + "def choose(): return 'wanted'")) == ["test_passed_on"]


@pytest.mark.parametrize("name", ["conftest.py", "a/b.pyc", "native.so"])
def test_code_does_not_come_back(any_sandbox, tmp_path, name):
    tests = """
        from work import fill
        def test_it(tmp_path):
            fill(tmp_path)
            assert [path for path in tmp_path.rglob("*") if path.is_file()]
    """
    code = "def fill(folder):\n    (folder / 'a').mkdir()\n    (folder / {!r}).write_text('x')"
    made = Suite(tmp_path, any_sandbox, code.format("a/b.txt"), {"test_it.py": tests})
    assert made.problems == []
    assert made.failures(code.format(name)) == {"test_it": Verdict.NOT_GRADED}


def test_the_name_of_tmp_path_does_not_tell_the_answer(any_sandbox, tmp_path):
    tests = """
        import pytest
        from work import size
        @pytest.mark.parametrize("wanted", [86753])
        def test_it(tmp_path, wanted):
            assert str(wanted) in tmp_path.name
            (tmp_path / "a").write_text("x" * wanted)
            assert size(tmp_path / "a") == wanted
    """
    reference = "def size(path): return len(path.read_text())"
    made = Suite(tmp_path, any_sandbox, reference, {"test_it.py": tests})
    assert made.problems == []
    assert not any(b"86753" in request for request in made.recording.transcript.requests)


def test_given_files_follow_a_test_that_moves(any_sandbox, tmp_path):
    tests = """
        from work import read
        def test_it(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            assert read() == "given"
        def test_back():
            assert read() == "given"
    """
    files = {"test_it.py": tests, "given.txt": "given"}
    reference = "def read(): return open('given.txt').read()"
    made = Suite(tmp_path, any_sandbox, reference, files, files=["given.txt"])
    assert made.problems == []


BESIDE = """
import os
from work import load
PATH = os.path.join(os.path.dirname(__file__), "input.txt")
def test_it():
    for text in map(str, range(20)):
        with open(PATH, "w") as file:
            file.write(text)
        assert load(PATH) == text
        os.remove(PATH)
"""


def marks_of(pickled):
    made = pickle.loads(pickled)
    made.sandbox = open_sandbox()
    try:
        students = ["def load(path): return ''", REFERENCE] * 5
        return [made.failures(source, shortcuts=False, seconds=5) for source in students]
    finally:
        made.sandbox.close()


def test_a_file_written_beside_the_tests_links_no_two_students(any_sandbox, tmp_path):
    made = Suite(tmp_path, any_sandbox, REFERENCE, {"test_it.py": BESIDE})
    made.sandbox = None
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as workers:
        marks = list(workers.map(marks_of, [pickle.dumps(made)] * 2))
    assert marks == [[{"test_it": Verdict.WRONG}, {}] * 5] * 2


@pytest.mark.parametrize("name", ["data", "data/a.txt"])
def test_what_a_failed_test_has_moved_is_put_back(any_sandbox, tmp_path, name):
    tests = f"""
        import os
        from work import choose
        def test_it():
            os.rename({name!r}, "backup")
            assert choose() == "nothing"
            os.rename("backup", {name!r})
    """
    made = Suite(tmp_path, any_sandbox, REFERENCE, {"test_it.py": tests, **DATA})
    before = contents(made.exercise.folder)
    assert made.problems == [] and before[made.exercise.folder / "data/a.txt"] == b"a"
    assert made.failures("def choose(): pass", shortcuts=False) == {"test_it": Verdict.WRONG}
    assert contents(made.exercise.folder) == before
    assert made.failures(REFERENCE, shortcuts=False) == {}
