"""Each condition of `verify` is turned red by a faulty exercise, and by no sound one."""

from xml.etree.ElementTree import fromstring

import pytest

from tests.authoring import faulty_conventions, faulty_output  # noqa: F401 (they add to it)
from tests.authoring.faulty import EXPECTED, FILES
from tests.helpers import run, write_files


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    course = write_files(tmp_path_factory.mktemp("faulty"), FILES)
    done = run("verify", "--format", "junit", cwd=course)
    assert done.returncode == 1, done.stderr
    return fromstring(done.stdout)


@pytest.mark.parametrize("id", EXPECTED)
def test_exercise(report, id):
    cases = report.findall(f"testsuite[@name='{id}']/testcase")
    said = {case.get("name"): child.text for case in cases for child in case}
    assert len(cases) >= 3
    if not EXPECTED[id]:
        assert said == {}
        return
    condition, place, words = EXPECTED[id]
    assert said.get(condition, "").startswith(f"{place}: "), said
    assert words in said[condition]


def test_every_condition_has_a_faulty_exercise(report):
    conditions = {case.get("name") for case in report.iter("testcase")}
    assert conditions == {expected[0] for expected in EXPECTED.values() if expected}


def test_a_faulty_reference_skips_the_rest(report):
    suite = report.find("testsuite[@name='crashing']")
    assert suite.get("failures") == "1"
    assert int(suite.get("skipped")) == int(suite.get("tests")) - 1
