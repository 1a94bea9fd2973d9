"""Teachers' and students' habits give the outcomes that they give under plain pytest."""

import re
from functools import cache
from pathlib import Path

import pytest

from grader.results import Verdict
from tests.suites.support import Suite, failures_under_pytest

HABITS = sorted(Path(__file__).with_name("habits").glob("*.txt"))


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    @cache
    def failures(source, tests):
        return failures_under_pytest(
            tmp_path_factory.mktemp("plain"), source, {"test_it.py": tests}
        )

    return failures


@pytest.mark.parametrize("path", HABITS, ids=lambda path: path.stem)
def test_the_grader_agrees_with_pytest(path, sandbox, oracle, tmp_path):
    _, *parts = re.split(r"^# --- (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    students = dict(zip(parts[::2], parts[1::2], strict=True))
    reference, tests = students.pop("reference"), students.pop("tests")
    libraries = ["numpy"] * ("numpy" in reference)
    if libraries and sandbox.name == "wasm":
        pytest.skip("WebAssembly has no numpy")
    files = {"tests/work/test_it.py": tests}
    suite = Suite(tmp_path, sandbox, reference, files, libraries=libraries)
    assert suite.problems == []
    assert suite.failures(reference) == suite.failures(reference, shortcuts=False) == {}
    for name, changes in students.items():
        expected = oracle(reference + changes, tests)
        assert bool(expected) != name.startswith("right"), (name, expected)
        failures = suite.failures(reference + changes, seconds=5)
        assert failures.keys() == expected, name
        assert Verdict.NOT_GRADED not in failures.values(), name
