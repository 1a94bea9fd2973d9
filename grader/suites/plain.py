"""The suite under plain pytest, beside the reference, which is trusted. It tells a test that the
proxy cannot serve, which only carries no points, from a faulty exercise, which gives no marks."""

import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from grader.course.records import Exercise, Solution

SECONDS = 120
_START = """import builtins, pickle, sys, pytest
sys.path.insert(0, "")  # a batch's workers have PYTHONSAFEPATH
vars(builtins).update(pickle.load(sys.stdin.buffer))
for id in sys.argv[1].split():
    vars(__import__(id)).update({n: getattr(builtins, n) for n in sys.argv[2].split()})
sys.exit(pytest.main(sys.argv[3:]))"""


def passes(exercise: Exercise, solutions: Mapping[str, Solution]) -> bool:
    """`solutions` are the references of the exercise and of what it uses."""
    options = ["-qx", "--disable-plugin-autoload", "-c", "empty.ini"]
    names = [" ".join(solutions), " ".join(exercise.given)]
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(shutil.copytree(exercise.folder, Path(temporary, "exercises")))
        tests = [f"{copy}/{test}" for group in exercise.groups for test in group.tests]
        folder = Path(tests[0].partition("::")[0]).parent  # where teachers run their suites
        files = {f"{id}.py": solution.source.encode() for id, solution in solutions.items()}
        for name, data in (exercise.files | files | {"empty.ini": b""}).items():
            (folder / name).write_bytes(data)
        try:
            done = subprocess.run(
                [sys.executable, "-X", "utf8", "-c", _START, *names, *options, *tests],
                input=pickle.dumps(exercise.given),
                cwd=folder,
                capture_output=True,
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            return False
    return done.returncode == 0
