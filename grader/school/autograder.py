"""Gradescope: the autograder's zip, and the program that runs inside it.

python -m grader.school.autograder ROOT [--prepare]
"""

import io
import json
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from grader.core.cache import files_under
from grader.core.paths import BUNDLED, PACKAGE
from grader.course.records import Course, Task
from grader.course.ungraded import ungraded
from grader.school.intake.choice import choose
from grader.school.intake.layouts import OwnFile, OwnFiles
from grader.school.intake.sources import read_source
from grader.school.pages import page
from grader.school.records import Person
from grader.version import DISTRIBUTION


def autograder_zip(course: Course, task: Task, lang: str, secret: bytes | None = None) -> bytes:
    """It holds the course, solutions included, and this very copy of the grader."""
    engine = _files_of(PACKAGE.parent, PACKAGE.name) | _files_of(BUNDLED, "templates")
    # The engine already holds the bundled templates.
    skipped = ("templates/",) if course.root == BUNDLED else ()
    course_files = {
        p: data for p, data in course.snapshot.files.items() if not p.startswith(skipped)
    }
    settings = {"task": task.id, "lang": lang, "secret": secret and secret.hex()}
    files = {
        **{name: page(name, lang, course).encode() for name in ("setup.sh", "run_autograder")},
        "settings.json": json.dumps(settings).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(task)).encode(),
        **{f"course/{name}": data for name, data in course_files.items()},
        **{f"lib/{n}": data for n, data in engine.items() if not n.startswith("grader/bundled/")},
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            script = name in ("setup.sh", "run_autograder")
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (0o100755 if script else 0o100644) << 16
            archive.writestr(
                entry, data.replace(b"\r\n", b"\n") if script else data, zipfile.ZIP_DEFLATED
            )
    return out.getvalue()


def _files_of(root: Path, folder: str) -> dict[str, bytes]:
    paths = map(Path, files_under(root / folder))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _requirements(task: Task) -> list[str]:
    """The grader's, with the WebAssembly sandbox for hosts without Landlock, and the task's."""
    from packaging.requirements import Requirement

    linux = {"sys_platform": "linux", "python_version": "3.12", "python_full_version": "3.12.0"}
    declared = map(Requirement, metadata.requires(DISTRIBUTION) or ())
    needed = [r for r in declared if not r.marker or r.marker.evaluate({**linux, "extra": "wasm"})]
    providers = metadata.packages_distributions()
    libraries = {name.partition(".")[0] for e in task.everything for name in e.libraries}
    return sorted(
        {f"{r.name}{r.specifier}" for r in needed}
        | {f"{d}=={metadata.version(d)}" for name in libraries for d in providers.get(name, ())}
    )


def main(root: Path, prepare_only: bool) -> None:
    from grader import Grader, open_course
    from grader.reports import report_gradescope

    settings = json.loads((root / "source/settings.json").read_bytes())
    course = open_course(root / "source/course")
    task = course.task(settings["task"])
    with Grader(course) as grader:
        if prepare_only:
            return grader.prepare(task)
        pieces = [OwnFile(f.path, f) for f in read_source(root / "submission") if not f.litter]
        choice = choose(OwnFiles(Person(key="", name=""), pieces), task)
        student = _student(root / "submission_metadata.json")
        if choice.held:
            result = ungraded(task, student, "held", choice.held)
        else:
            secret = bytes.fromhex(settings["secret"]) if settings["secret"] else None
            result = grader.grade(task, choice.files, student, secret)
    (root / "results").mkdir(exist_ok=True)
    report = json.dumps(report_gradescope(result, settings["lang"]))
    (root / "results/results.json").write_bytes(report.encode())


def _student(path: Path) -> str:
    users = json.loads(path.read_bytes()).get("users") if path.is_file() else None
    return str(users[0].get("name", "")) if users else ""


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--prepare" in sys.argv[2:])
