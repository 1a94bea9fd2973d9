"""A suite collected by pytest, whose tests can be run any number of times.

What the files computed as they were imported holds for every student who gives the same replies
to the same requests, so one collection serves them all.
"""

import os
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, chdir, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure, _prepareconfig, parse_warning_filter
from _pytest.runner import runtestprotocol
from msgspec import Struct

from grader.course.records import Exercise
from grader.guest import values
from grader.guest.folder import Tree
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session
from grader.suites import fence, given, replay, state
from grader.suites.bridge import Bridge
from grader.suites.files import Files, files_in
from grader.suites.guard import Guard
from grader.suites.importer import Importer
from grader.suites.limits import Halt
from grader.suites.logs import Logs
from grader.suites.missing import Missing
from grader.suites.module import student_module
from grader.suites.records import Exported, Norm, Transcript
from grader.suites.surroundings import Surroundings

# They print, write files, or take over signals, hooks and loggers of the whole process.
_UNPLUGGED = (
    *("terminal", "pastebin", "junitxml", "doctest", "cacheprovider", "stepwise", "setupplan"),
    *("setuponly", "unraisableexception", "threadexception", "warnings", "logging"),
    *("faulthandler", "debugging"),
)


class Report(Struct):
    """How one test went."""

    error: BaseException | None = None  # the first
    skipped: bool = False  # or expected to fail

    @property
    def passed(self) -> bool:
        return self.error is None and not self.skipped


class Collection:
    """It is also the plugin through which pytest reports."""

    def __init__(self, exercise: Exercise, exported: Exported) -> None:
        self.exercise = exercise
        self.folder = folder = exercise.folder.resolve()
        self.files = exercise.test_files
        places = [place for name in self.files for place in (folder / name / "_").parents]
        roots = [p for p in dict.fromkeys(places) if p.is_relative_to(folder) and p.is_dir()]
        self.surroundings = Surroundings(folder, roots)
        self.importer = Importer(folder, self.set_up)
        self.bridge = Bridge(exercise, self.importer, self.surroundings)
        self.guard = self.importer.guard = Guard(self.bridge)
        self.logs = Logs(exercise.id)
        self.exported = exported

        for name in (*exercise.uses, exercise.id):
            self.surroundings.add(student_module(name, self.bridge, self.star))
        self.items: dict[str, pytest.Function] = {}
        self.positions: dict[str, int] = {}
        self.cases: dict[tuple[str, int], pytest.Function] = {}
        self.errors: list[tuple[str, BaseException]] = []  # met while collecting, with their file
        self.skipped_files: list[str] = []
        self.shares_fixtures = False
        self.setting_up = Norm()  # what the last test spent on fixtures that later ones share
        self.report = Report()
        self.imports = Transcript()
        self.pristine: bytes | None = None
        # A suite with a folder of its own runs in a copy of it, where it can write.
        self.home = folder / "tests" / exercise.id
        self.at_home = all((folder / name).is_relative_to(self.home) for name in self.files)
        self.disk: Tree | None = None
        self.kept: Tree = {}

    def star(self, space: dict[str, Any]) -> list[str]:
        """For `import *`. The student need not have a name that no file mentions, one that this
        file has, such as `pi`, or one that the reference took from a library."""
        wanted = self.importer.words - space.keys()
        for name, *place in self.exported.imported:
            if name in wanted and place[0].partition(".")[0] in sys.stdlib_module_names:
                space[name] = values.find(*place)
        return [n for n in self.exported.names if n in self.exercise.names or n in wanted]

    def set_up(self, subject: str) -> None:
        """What only some suites need. It lasts as long as `entered`."""
        patches, exits = self.bridge.patches, self.surroundings.exits
        if subject == "hypothesis":
            given.use_steady_profile(exits)
        elif subject == "mock":
            patches.watch_mock()
        elif subject == "environment":
            patches.watch_environment()
        elif subject == "numpy seed":
            self.surroundings.watch_seed(import_module("numpy.random"))
        elif subject == "logs":
            exits.enter_context(self.logs.apart())
            patches.logs = self.logs.stage

    @contextmanager
    def entered(self, alone: bool) -> Iterator[None]:
        """`alone` if the tests may write outside their temporary folder."""
        bridge = self.bridge
        scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        with scratch as name, self.surroundings.entered(self.importer) as patch:
            exits = self.surroundings.exits
            bridge.files = Files(Path(name).resolve(), self.folder, self.exercise.files)
            exits.enter_context(bridge.files.outside.turn(alone))
            if self.at_home and self.disk is None:  # not before: another worker may write there
                self.disk = self.kept = files_in(self.home)
            if self.disk is not None:
                exits.enter_context(chdir(bridge.files.make_home(self.disk, self.kept)))
            patch.setattr(tempfile, "tempdir", str(bridge.files.scratch))
            self.guard.stand_ins.install(patch)
            exits.enter_context(bridge.patches.watching())
            exits.enter_context(fence.raised(bridge))
            for subject in self.importer.subjects:
                self.set_up(subject)
            yield

    def collect(self, session: Session, budget: Budget, norm: Norm | None) -> None:
        """Import the files, for a student whose module has just been loaded."""
        bridge = self.bridge
        bridge.begin(session, budget, norm)
        log: list[tuple[bytes, bytes]] = []
        bridge.log = log
        self.surroundings.reseed()
        settings = self.surroundings.settings()
        try:
            if self.exported.classes:
                bridge.request("set_classes", *self.exported.classes)
            items = self._collect()
        except ConftestImportFailure as failure:
            self.errors.append((str(failure.path), failure.cause))
            items = []
        except (Exception, Halt, SystemExit, pytest.skip.Exception) as error:
            self.errors.append((self.files[0], error))
            items = []
        self.raise_fault()
        bridge.importing, bridge.log = False, None
        requests, replies = zip(*log, strict=True) if log else ((), ())
        self.imports = Transcript(requests, replies, tuple(range(len(log))))
        bridge.files.make_lasting()
        bridge.lasting = list(replies)
        bridge.marks = (len(bridge.objects), bridge.count)
        self.shared = dict(bridge.shared)
        self._index([item for item in items if isinstance(item, pytest.Function)])
        if self.disk is not None:
            self.disk = files_in(bridge.files.home)
        self.snapshot = state.Snapshot(self.importer, self._parameters())
        self.pristine = None if bridge.broken else self._fingerprint()
        # What the files hold must not end with `entered`, nor grow old.
        self.is_reusable = (
            settings == self.surroundings.settings()
            and bridge.files.scratch.name.encode() not in (self.pristine or b"")
            and not bridge.files.in_use
            and "outside" not in bridge.meter.liberties
            and "logs" not in self.importer.subjects
            and not bridge.meter.used().is_timed
        )

    def _collect(self) -> list[pytest.Item]:
        arguments = [
            *("-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--disable-plugin-autoload"),
            *("--assert=plain", "--capture=no"),
            *(f"-pno:{name}" for name in _UNPLUGGED),
            *(f"./{name}" for name in self.files),
        ]
        with chdir(self.folder):
            config = _prepareconfig(arguments, [self, self.logs])
        vars(config.option).update(verbose=0, tbstyle="no", usepdb=False, trace=False)
        config._do_configure()
        self.session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self.session)
        return list(self.session.perform_collect())

    def _index(self, items: list[pytest.Function]) -> None:
        seen: Counter[str] = Counter()
        for item in items:
            function = item.nodeid.partition("[")[0]
            self.items[item.nodeid] = self.cases[function, seen[function]] = item
            self.positions[item.nodeid] = len(self.positions) + 1
            seen[function] += 1
            # Describing a failure costs more than the test, and would ask the student for `repr`s.
            vars(item).update(repr_failure=_no_description, _repr_failure_py=_no_description)
            if "hypothesis" in self.importer.subjects:
                given.steady(item.function)

    def _parameters(self) -> list[dict[str, Any]]:
        specs = (getattr(item, "callspec", None) for item in self.items.values())
        return [spec.params for spec in specs if spec]

    def _fingerprint(self) -> bytes | None:
        if self.bridge.patches.any():  # they end with `entered`
            return None
        return state.fingerprint(self.importer, self._parameters())

    def is_pristine(self) -> bool:
        if self.disk is not None and self.disk != files_in(self.bridge.files.home):
            return False
        return self.pristine is not None and self.pristine == self._fingerprint()

    def clean_up(self) -> bool:
        """Undo what the tests changed in the files' data. False if something is left."""
        if self.is_pristine():
            return True
        try:
            self.snapshot.restore()
        except (Exception, Halt):  # a dict keyed by mirrors needs the student's `__hash__`
            return False
        return self.is_pristine()

    def adopt(self, session: Session, budget: Budget) -> bool:
        """Bring a student whose module has just been loaded to where the imports left off."""
        if not replay.matches(self.imports, 0, len(self.imports.requests), session, budget):
            return False
        bridge = self.bridge
        bridge.rewind(*bridge.marks)
        bridge.shared = dict(self.shared)
        bridge.shared_numbers = {id(entry[0]): number for number, entry in self.shared.items()}
        bridge.broken = bridge.stale = False
        bridge.lasting = list(self.imports.replies)
        return True

    def run(
        self,
        item: pytest.Function,
        following: pytest.Function | None,
        *,
        rewind: bool,
        draws: bytes | list[bytes | None] | None = None,
    ) -> Report:
        """Run a test, after `bridge.begin`. `draws` is replayed, or if it is a list, filled."""
        self.report, self.draws, self.setting_up = Report(), draws, Norm()
        self.guard.stand_ins.start_test()
        self.bridge.files.test = self.positions[item.nodeid]
        for mark in item.iter_markers("timeout"):  # pytest-timeout's
            self.bridge.meter.allow_time(mark.kwargs.get("timeout") or next(iter(mark.args), 0))
        self.surroundings.reseed()
        vars(item).pop("_excinfo", None)  # unittest's errors from the last run
        vars(self.session.config)["_tmp_path_factory"]._basetemp = self.bridge.files.scratch
        try:
            self.bridge.start_test(rewind)
            runtestprotocol(item, log=False, nextitem=following)
        except (Halt, pytest.exit.Exception, KeyboardInterrupt) as error:
            if type(error) is KeyboardInterrupt and self.surroundings.interrupted:
                raise
            self.report.error = self.report.error or error
            self.tear_down()
        if rewind:
            self.bridge.files.tidy()
        self.raise_fault()
        if self.bridge.meter.verdict and not self.report.error:
            self.report.error = Halt()
        return self.report

    def tear_down(self) -> None:
        """End the fixtures that were kept for a test that will not run."""
        while self.items and self.session._setupstate.stack:
            pytest.CallInfo.from_call(
                lambda: self.session._setupstate.teardown_exact(None), "teardown", KeyboardInterrupt
            )

    def raise_fault(self) -> None:
        if fault := self.bridge.fault:
            self.pristine = None
            raise fault

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        vars(collector).update(repr_failure=_no_description)
        report = yield
        if report.failed:
            error = report.call.excinfo.value
            wrapped = isinstance(error, collector.CollectError | ConftestImportFailure)
            self.errors.append((str(collector.path), (wrapped and error.__cause__) or error))
        elif report.skipped:
            self.skipped_files.append(collector.nodeid)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, Any]:
        before = self.bridge.meter.messages
        value = yield
        if fixturedef.scope != "function" and not fixturedef.argname.startswith("tmp"):
            self.shares_fixtures |= value is not None or self.bridge.meter.messages > before
            self.bridge.files.make_lasting()
            self.bridge.lasting += self.bridge.replies
            self.setting_up = self.bridge.meter.used()
        return value

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, Any, Any]:
        test = item.obj
        body = test.hypothesis.inner_test if given.is_given(test) else item.function
        if code := getattr(body, "__code__", None):
            for name in code.co_names:  # `assert callable(f)` would not notice
                if type(body.__globals__.get(name)) is Missing:
                    body.__globals__[name]()
        with ExitStack() as exits:
            for mark in reversed(list(item.iter_markers("filterwarnings"))):
                exits.enter_context(warnings.catch_warnings())
                for text in mark.args:
                    warnings.filterwarnings(*parse_warning_filter(text, escape=False))
            if isinstance(self.draws, list) and given.is_given(test):
                exits.enter_context(given.drawing(test, self.draws))
            elif isinstance(self.draws, bytes):
                exits.callback(setattr, item, "obj", test)
                item.obj = given.replaying(test, self.draws)
            return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if report.skipped or hasattr(report, "wasxfail"):
            self.report.skipped = True
        elif report.failed and not self.report.error:
            self.report.error = call.excinfo.value if call.excinfo else AssertionError()
        return report


def _no_description(*args: object, **kwargs: object) -> str:
    return ""
