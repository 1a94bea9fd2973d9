"""Exceptions as answers, and public groups."""

import subprocess
import sys

import pytest

from tests.helpers import check, run, write_files
from tests.marks.classes import assert_marks, said

RIGHT = "def first(items):\n    if not items:\n        raise {}\n    return items[0]\n"
RAISING = {
    "exercises/first.yaml": """
        title: F
        statement: The first item.
        examples: [{call: "first([])", raises: LookupError}]
        generate: {}
    """,
    "solutions/first.py": RIGHT.format("IndexError").replace("(items)", "(items: list[int])"),
}


def test_the_stated_exception_or_a_kind_of_it_is_right(tmp_path, sandbox_name):
    right = {
        "same": RIGHT.format("LookupError('empty')"),
        "derived": "def first(items):\n    return items[0]\n",
        "own": "class Empty(KeyError): pass\n" + RIGHT.format("Empty"),
    }
    wrong = {
        "other": RIGHT.format("ValueError"),
        "returned": RIGHT.replace("raise {}", "return 'LookupError'"),
        "always": "def first(items):\n    raise LookupError\n",
    }
    reports = assert_marks(tmp_path, RAISING, "first", sandbox_name, right, wrong)
    assert "must raise `LookupError`" in said(reports["other"])
    assert reports["returned"]["exercises"][0]["mistake"] == "no_exception"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            'examples: [{call: "first([])", raises: LookupError}]',
            "",
            "give an example with `raises`",
        ),
        ("first([])", "first([1])", "states `raise LookupError`, but the reference gives `1`"),
    ],
)
def test_students_are_never_asked_for_an_exception_unawares(tmp_path, old, new, told):
    yaml = RAISING["exercises/first.yaml"].replace(old, new)
    done = run("verify", cwd=write_files(tmp_path, RAISING | {"exercises/first.yaml": yaml}))
    assert done.returncode == 1 and told in done.stdout


PUBLIC = {
    "exercises/sheet.yaml": "title: Sheet\nexercises: [cube]",
    "exercises/cube.yaml": """
        title: C
        statement: The cube.
        groups:
          listed: {title: L, points: 1, public: true, hidden: ["cube(3)"], generate: {n: {min: 0}}}
          tested: {title: T, points: 1, public: true, tests: [test_cube.py]}
          secret: {title: S, points: 1, hidden: ["cube(-4242)", "cube(4243)"]}
    """,
    "exercises/test_cube.py": """
        from cube import cube

        def test_negative():
            assert cube(-2) == -8
            assert cube(-1) == -1
    """,
    "solutions/cube.py": "def cube(n: int):\n    return n * n * n\n",
}


def test_students_run_a_public_group_themselves(tmp_path):
    course, out = write_files(tmp_path / "course", PUBLIC), tmp_path / "out"
    assert "[secrecy]" not in run("verify", cwd=course).stdout
    assert run("stub", "sheet", "--course", course, "--out", out).returncode == 0
    assert not any(b"424" in path.read_bytes() for path in out.glob("*.py"))
    stub = (out / "sheet.py").read_text("utf-8")

    def tried(body):
        (out / "sheet.py").write_text(stub.replace("    ...\n", f"    return {body}\n", 1), "utf-8")
        own, tests = (
            subprocess.run([sys.executable, *command], cwd=out, capture_output=True, text=True)
            for command in (["sheet.py"], ["-m", "pytest", "test_cube.py"])
        )
        return own.stdout, tests.returncode, check(out / "sheet.py", "--course", course)

    own, status, report = tried("n ** 3")
    assert "passed: 6 of 6" in own and "pytest test_cube.py" in own
    assert (status, report["score"]) == (0, 3)
    own, status, report = tried("abs(n) ** 3")
    assert (status, report["score"]) == (1, 1)
    assert "A public test fails: T (`test_negative`)" in said(report)
    assert "test_cube.py:5: AssertionError: assert 8 == -8" in said(report)
    own, status, report = tried("n ** 3 + (n == 3)")
    assert "[X]  cube(3)\n       got 28\n       expected 27" in own
    assert report["exercises"][0]["failure"]["call"] == "cube(3)"


def test_verify_runs_public_tests_with_the_files_that_students_get(tmp_path):
    files = PUBLIC | {
        "exercises/test_cube.py": "from cube import cube\ndef test_two(two):\n"
        "    assert (cube(two), cube(-two)) == (8, -8)\n",
        "exercises/conftest.py": "import pytest\n@pytest.fixture\ndef two():\n    return 2\n",
    }
    done = run("verify", "cube", cwd=write_files(tmp_path, files))
    assert done.returncode == 1 and "fixture 'two' not found" in done.stdout
    yaml = tmp_path / "exercises/cube.yaml"
    yaml.write_text(yaml.read_text("utf-8") + "files: [conftest.py]\n", "utf-8")
    done = run("verify", "cube", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_a_file_cannot_hold_both_public_and_hidden_tests(tmp_path):
    yaml = PUBLIC["exercises/cube.yaml"].replace(
        'hidden: ["cube(-', 'tests: [test_cube.py], hidden: ["cube(-'
    )
    done = run("verify", cwd=write_files(tmp_path, PUBLIC | {"exercises/cube.yaml": yaml}))
    assert "Students get the whole of `test_cube.py`" in done.stdout


PROJECT = {
    "exercises/double.yaml": "title: D\nstatement: Twice.\nmodule: tools\ngenerate: {}",
    "solutions/double.py": "def double(n: int) -> int:\n    return 2 * n\n",
    "exercises/quad.yaml": """
        title: Q
        statement: Four times.
        module: main
        uses: [double]
        groups: {shown: {title: S, points: 1, public: true, hidden: ["quad(5)"]}}
    """,
    "solutions/quad.py": "from double import double\ndef quad(n):\n    return double(double(n))\n",
}


def test_a_public_case_may_need_another_module(tmp_path):
    done = run("stub", "quad", "--out", "stub", cwd=write_files(tmp_path, PROJECT))
    assert done.returncode == 0, done.stderr
    assert "check('quad(5)', 20)" in (tmp_path / "stub/main.py").read_text("utf-8")


def test_an_error_does_not_name_the_sandboxs_folder(tmp_path, sandbox_name):
    source = "import os\ndef first(items):\n    open(os.path.abspath('absent.txt'))\n"
    right = {"same": RIGHT.format("IndexError")}
    reports = assert_marks(tmp_path, RAISING, "first", sandbox_name, right, {"opens": source})
    assert ": 'absent.txt'" in said(reports["opens"])
