"""Loads student code and calls it, on the host's orders.

Nothing here is trusted: student code can rewrite all of it. It knows no expected value, so the
most that it can forge is an answer. Orders come from the host, so they may be pickles; replies
are `wire` values.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from pickle import loads
from types import CodeType, FrameType, ModuleType
from typing import Any

from . import FILENAME, wire
from .authors_call import WATCHER, compile_call
from .calls import Caller, is_equal
from .changes import try_changes
from .console import Console, replace_entropy, seed_chance
from .environment import close_figures, ignore_metadata, shorten_pauses
from .failures import describe, failure
from .prints import compile_quietly
from .program import ProgramRunner, Script
from .provided import CallScope, ProvidedCode
from .tables import Table

_preloaded: dict[str, ModuleType] = {}


class Guest:
    def __init__(self, receive: Callable[[], bytes], send: Callable[[bytes], None]) -> None:
        self.receive = receive
        self.send = send
        self.console = Console()
        self.module = ModuleType("student")
        self.given: dict[str, bytes] = {}
        self.watched: dict[str, Any] = {}  # untouched copies of the given data that functions name
        self.functions: dict[str, Any] = {}  # the last function bound to each wanted name
        self.helpers: dict[str, Any] = {}  # These stand in for the student's own functions.
        self.helper_sources: list[tuple[str, str, tuple[tuple[str, str], ...]]] = []
        self.adapters: dict[str, Any] = {}
        self.provided = ProvidedCode({})
        self.asked: set[str] = set()  # the student's names that an author's call may use
        self.handles: list[Any] = []  # the proxy's end, once a pytest file has used it
        self.program = ProgramRunner(((), ()), self.compiled)
        self.source = ""
        self.codes: dict[tuple[str, int, str], CodeType] = {}
        self.seed = 0
        self.index = 0  # The rank of the call in progress, in its batch.
        self.caller = Caller(self)
        self.real_sleep: Callable[[float], None] | None = None

    def adapt_python(self) -> None:
        """A zygote calls this before it forks, which spares each process the work."""
        self.real_sleep = shorten_pauses()
        ignore_metadata()
        replace_entropy()
        Table.real = True

    def serve(self) -> None:
        """Obey orders until the host sends an empty one."""
        if not self.real_sleep:
            self.adapt_python()
        while order := self.receive():
            self.send(self.obey(order))

    def obey(self, order: bytes) -> bytes:
        name, *arguments = loads(order)
        self.console.attach()
        reply: bytes = getattr(self, "do_" + name)(*arguments)
        return reply

    def whereabouts(self, frame: FrameType | None) -> bytes:
        """The call and the student's line in progress, for a process about to be stopped."""
        while frame and frame.f_code.co_filename != FILENAME:
            frame = frame.f_back
        return wire.encode([self.index, (frame.f_lineno or 0) if frame else 0])

    def do_begin(
        self,
        given: dict[str, bytes],
        functions: list[str],
        modules: list[str],
        helpers: list[tuple[str, str, tuple[tuple[str, str], ...]]],
        adapter: str,
        program: Script,
        source: str,
        provided: list[tuple[str, tuple[str, ...], bool, bool]],
        asked: list[str],
        seed: int,
    ) -> bytes:
        """Start an empty student module. The arguments are those of `sandbox.session.Code`.
        Replies with the error that the author's own code raised, if any."""
        for end in self.handles:
            end.leave_folder()
        self.module = sys.modules["student"] = ModuleType("student")
        self.module.__file__ = "student.py"
        self.given, self.watched, self.handles = given, {}, []
        self.program = ProgramRunner(program, self.compiled)
        self.functions, self.source = dict.fromkeys(functions), source
        for name in set(modules) - sys.stdlib_module_names:  # The student's start afresh too.
            sys.modules.pop(name, None)
        self.asked, self.seed = {*asked, *given}, seed
        self.provided = ProvidedCode({n: loads(given[n]) for n in given if provided}, modules)
        self.give(self.module)
        seed_chance(self.seed)
        try:
            codes = [(self.compiled(text, 1, "<provided>"), *rest) for text, *rest in provided]
            self.provided.run(codes, vars(self.module))  # type: ignore[arg-type]
            self.load_helpers(helpers, adapter)
        except Exception as error:
            return wire.encode(describe(error))
        seed_chance(self.seed)
        return b""

    def load_helpers(
        self, helpers: list[tuple[str, str, tuple[tuple[str, str], ...]]], adapter: str
    ) -> None:
        self.helper_sources = helpers
        self.helpers.update(self.provided.fixed)
        for id, source, names in helpers:
            module = sys.modules[id] = ModuleType(id)
            vars(module).update(self.provided.exported())
            self.give(module)
            exec(self.compiled(source, 1, "<helper>"), vars(module))
            self.helpers.update({theirs: vars(module)[ours] for theirs, ours in names})
        # The student's own modules read `__stand_ins__` as they load.
        vars(self.module).update(self.helpers, __stand_ins__=dict(self.helpers))
        if adapter:
            exec(self.compiled(adapter, 1, "<adapter>"), self.adapters)

    def do_reload(self, setup: tuple[Any, ...], *statements: Any) -> bytes:
        self.do_begin(*setup)
        return self.do_run(*statements)

    def give(self, module: ModuleType) -> None:
        vars(module).update({name: loads(data) for name, data in self.given.items()})

    def compiled(self, source: str, line: int = 1, file: str = FILENAME) -> CodeType:
        """A module is loaded several times in one process, and compiled once."""
        key = source, line, file
        if key not in self.codes:
            self.codes[key] = compile_quietly("\n" * (line - 1) + source, file)
        return self.codes[key]

    def do_run(self, statements: list[tuple[str, int]], blocked: list[str] | None) -> bytes:
        """Run top-level statements. Replies with the index and the error of any that failed.
        `blocked` comes with the last ones: functions known to loop, which are to fail at once."""
        failures = []
        space = vars(self.module)
        for index, (source, line) in enumerate(statements):
            try:
                code = self.compiled(source, line)
                self.watch(code)
                exec(code, space)
            except BaseException as error:
                failures.append([index, describe(error)])
            for name, function in self.functions.items():
                if callable(space.get(name)):
                    self.functions[name] = space[name]
                elif function:  # `f = f(x)` tried the function out: it is still the answer
                    space[name] = function
            space.update(self.helpers)
        if blocked is not None:
            self.give(self.module)
            modules = [vars(sys.modules[name]) for name in self.own_modules()]
            for names in (space, space.get("__stand_ins__", {}), *modules):
                names.update(dict.fromkeys(blocked, _blocked))
        return wire.encode(failures[:1000]) if failures else b""

    def own_modules(self) -> list[str]:
        """The student's modules that are imported. `python/multi_file.py` writes their loader."""
        return [name for name in self.provided.homes if hasattr(sys.modules.get(name), "__load")]

    def watch(self, code: CodeType) -> None:
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                for name in (self.given.keys() & inner.co_names) - self.watched.keys():
                    self.watched[name] = loads(self.given[name])
                self.watch(inner)

    def do_suites(self, module: str, *arguments: Any) -> bytes:
        """An order for a module of `suites/`. Both sandboxes know this package as `_guest`."""
        sys.modules.update(_preloaded)
        reply: bytes = import_module(f"_guest.suites.{module}").serve(self, *arguments)
        return reply

    def do_changes(self, *arguments: Any) -> bytes:
        return try_changes(self, *arguments)

    def do_names(self) -> bytes:
        space = vars(self.module)
        return wire.encode([n for n in space if type(n) is str and n[:2] != "__"][:5000])

    def do_values(self, names: list[str]) -> bytes:
        """One line for each name."""
        return b"\n".join(map(self.value, names))

    def value(self, name: str) -> bytes:
        try:
            value = self.lookup(name)
            exact = type(value).__module__ in ("fractions", "decimal")
            return wire.encode(float(value) if exact else value)
        except BaseException as error:
            return failure(error)

    def lookup(self, name: str) -> Any:
        """What the checks get when they ask for one of the student's names."""
        try:
            value = vars(self.module)[name]
        except KeyError:
            raise NameError(f"name {name!r} is not defined", name=name) from None
        if adapter := self.adapters.get(name):
            return lambda *args, **kwargs: adapter(value, *args, **kwargs)
        return value

    def refresh(self) -> None:
        """Undo any change to the given data."""
        space = vars(self.module)
        for name, original in self.watched.items():
            if not is_equal(space.get(name), original):
                space[name] = loads(self.given[name])

    def do_calls(self, parcels: list[bytes], printing: list[bool]) -> bytes:
        return self.caller.run(parcels, printing)

    def runnable(self, source: str, **names: Any) -> Callable[[], Any]:
        """It runs an author's statements, which also see `names`. The last one is the answer.
        Its outermost call of the student's code goes through the watcher, if `names` has one."""
        self.give(self.module)
        close_figures()
        space = CallScope(self.provided, self.asked, self.lookup)
        space.update(names)
        steps, answer = compile_call(source, frozenset(self.asked if WATCHER in names else ()))

        def run() -> Any:
            for step in steps:
                exec(step, space)
            return eval(answer, space)

        return run

    def run_program(self, typed: str) -> list[str]:
        # A module must not remember the last run, and nor must a reference that stands in for it.
        for name in self.own_modules():
            del sys.modules[name]
        if self.helper_sources:
            stand_ins = vars(self.module).get("__stand_ins__", {})
            blocked = {name: value for name, value in stand_ins.items() if value is _blocked}
            self.load_helpers(self.helper_sources, "")
            vars(self.module)["__stand_ins__"].update(blocked)
        module = ModuleType("__main__")
        self.give(module)
        if statements := self.provided.statements:  # Each run starts from the original objects.
            given = {name: loads(data) for name, data in self.given.items()}
            ProvidedCode(given, self.provided.homes).run(statements, vars(module))
        return self.program.run(typed, self.console, module)

    def do_skipped(self) -> bytes:
        """The index and the error of each statement that the program went on without."""
        return wire.encode([[i, describe(error)] for i, error in self.program.skipped.items()])


def preload_proxy() -> None:
    """Run the proxy's modules once for all the processes that are copied from this one. They stay
    out of `sys.modules` until an order needs them."""
    import_module("_guest.suites.proxy.student_end")
    names = [name for name in sys.modules if name.startswith("_guest.suites")]
    _preloaded.update({name: sys.modules.pop(name) for name in names})


class Blocked(BaseException):
    """A function that is known to loop was called."""


def _blocked(*args: object, **kwargs: object) -> None:
    raise Blocked
