"""The CI files of a new course."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree.ElementTree import parse
from zipfile import ZipFile

import pytest
import yaml

from grader.version import VERSION
from tests.helpers import run, write_files

GITHUB, GITLAB = ".github/workflows/verify.yml", ".gitlab-ci.yml"
INFO = f"fair_grader-{VERSION}.dist-info"


def python(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


@pytest.fixture
def course(tmp_path):
    assert run("init", tmp_path).returncode == 0
    return tmp_path


@pytest.mark.parametrize(("file", "schema"), [(GITHUB, "github-workflows"), (GITLAB, "gitlab-ci")])
def test_the_file_fits_its_services_schema(course, file, schema):
    done = python("check_jsonschema", "--builtin-schema", schema, course / file)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_steps_pass_a_sound_course_and_stop_a_weak_one(course):
    github, gitlab = (yaml.safe_load((course / name).read_bytes()) for name in (GITHUB, GITLAB))
    steps = [step["run"] for step in github["jobs"]["verify"]["steps"] if "run" in step]
    installs, verifies = zip(steps, gitlab["verify"]["script"], strict=True)
    assert set(installs) == {"python -m pip install -r requirements-ci.txt"}
    env = os.environ | {"PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]}

    def outcome():
        done = [
            subprocess.run(step, shell=True, cwd=course, env=env, capture_output=True)
            for step in verifies
        ]
        report = parse(course / gitlab["verify"]["artifacts"]["reports"]["junit"]).getroot()
        annotated = done[0].stdout.startswith(b"::error file=exercises/count_above.yaml,line=")
        return [step.returncode for step in done], annotated, report.get("failures")

    assert outcome() == ([0, 0], False, "0")
    sample = course / "exercises/count_above.yaml"
    sample.write_bytes(sample.read_bytes().partition(b"generate:")[0])
    assert outcome() == ([1, 1], True, "1")


def init_installed_from(origin, folder, files=None):
    """`grader init`, as if pip had installed these files from this origin."""
    site = {
        f"{INFO}/METADATA": f"Metadata-Version: 2.1\nName: fair-grader\nVersion: {VERSION}\n",
        f"{INFO}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{INFO}/direct_url.json": json.dumps(origin),
        **(files or {}),
    }
    site[f"{INFO}/RECORD"] = "".join(f"{name},,\n" for name in [*site, f"{INFO}/RECORD"])
    # The real package is imported first, so that only its metadata comes from there.
    start = "import sys, grader.cli as c; sys.path.insert(0, 'site'); c.main()"
    write_files(folder / "site", site)
    command = [sys.executable, "-c", start, "init", "course"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return done.stdout, (folder / "course/requirements-ci.txt").read_text().splitlines()[-1]


def test_an_install_from_a_folder_is_packed_into_a_wheel(tmp_path):
    files = {"grader/__init__.py": "x = 1", "grader/__pycache__/a.pyc": "", "../bin/grader": ""}
    said, requirement = init_installed_from({"url": tmp_path.as_uri()}, tmp_path, files)
    wheel = tmp_path / "course" / requirement.removesuffix("[wasm]")
    assert "For CI" not in said
    with ZipFile(wheel) as packed:
        metadata = {f"{INFO}/{name}" for name in ("METADATA", "WHEEL", "RECORD")}
        assert set(packed.namelist()) == {"grader/__init__.py", *metadata}
    done = python("pip", "install", "--no-index", "--target", tmp_path / "again", wheel)
    assert (tmp_path / "again/grader/__init__.py").read_text() == "x = 1", done.stderr


def test_ci_installs_the_same_commit(tmp_path):
    origin = {"url": "https://example.org/g.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    requirement = init_installed_from(origin, tmp_path)[1]
    assert requirement == "fair-grader[wasm] @ git+https://example.org/g.git@abc"


def test_ci_never_installs_by_name(tmp_path):
    said, requirement = init_installed_from({}, tmp_path)
    assert requirement.startswith("./vendor/")
    assert "For CI, run `pip wheel" in said
