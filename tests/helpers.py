"""Running the real command, and making small courses."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parent.parent


def run(*arguments, cwd=None, env=None):
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def check(path, *options):
    """The JSON report of `grader check`, in English."""
    done = run("check", path, "--format", "json", "--lang", "en", *options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def scores(report):
    return {exercise["id"]: exercise["score"] for exercise in report["exercises"]}


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder
