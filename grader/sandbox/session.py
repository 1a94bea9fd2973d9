"""One piece of student code, loaded in a sandbox and loaded again whenever its process is lost."""

import builtins
import pickle
import sys
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from grader.core.i18n import Catalogue
from grader.course.records import Provided
from grader.sandbox.guest import wire
from grader.sandbox.guest.program import Script
from grader.sandbox.interface import Budget, Overloaded, Process, Sandbox, Stopped
from grader.sandbox.statement import Statement

_ = Catalogue("sandbox")

STATEMENT_SECONDS = 1.0  # The time for the top-level code that the checks need.
IDLE_SECONDS = 0.5  # The time for the other top-level code, on which no mark depends.
SETUP_SECONDS = 10.0  # The time for our own work inside the sandbox.
# The guest unpacks about this many bytes of arguments at once. More would start garbage collection.
PARCEL_BYTES = 3_000
MAX_LOST_STATEMENTS = 4  # After this many loops or crashes, only plain definitions are run.
_IMPORTS = ("import ", "from ")


class Raised(Struct, frozen=True, array_like=True):
    """An exception, as the sandbox described it."""

    kind: str
    message: str
    line: int
    subject: str  # the name or key that was missing
    bases: tuple[str, ...] = ()  # what its type derives from, unless that is a built-in one

    @property
    def ancestry(self) -> list[str]:
        """The name of its type, then those of the types that it derives from."""
        names = [self.kind, *self.bases]
        kinds = (getattr(builtins, name, None) for name in names)
        return [*names, *(b.__name__ for k in kinds if isinstance(k, type) for b in k.__mro__)]


class Helper(Struct, frozen=True):
    """A reference that is made importable. Its `names` stand in for the student's own."""

    id: str
    source: str
    names: tuple[tuple[str, str], ...] = ()  # The student's name for each, then its own.


class Code(Struct, frozen=True, kw_only=True):
    """Everything that goes into a sandbox before any call."""

    statements: tuple[Statement, ...] = ()
    functions: tuple[str, ...] = ()  # the names that will be called
    asked: tuple[str, ...] = ()  # all that the exercises ask for, constants included
    given: Mapping[str, bytes] = {}  # The values are pickled.
    provided: tuple[Provided, ...] = ()
    files: Mapping[str, bytes] = {}
    libraries: tuple[str, ...] = ()
    helpers: tuple[Helper, ...] = ()
    adapter: str = ""  # functions through which the student's, of the same names, are called
    program: Script = ((), ())  # a whole program, in place of statements
    source: str = ""  # the whole file, for tests that read it
    seed: int = 0  # It seeds all randomness. Only the author's solutions get another seed.


def pickled(given: Mapping[str, Any]) -> dict[str, bytes]:
    """Given data, as `Code` holds it."""
    return {name: pickle.dumps(value, 4) for name, value in given.items()}


def order(name: str, *arguments: object) -> bytes:
    """The request that runs `Guest.do_<name>`. Arguments are built-in types only."""
    return pickle.dumps((name, *arguments), 4)


def calls_order(
    calls: Iterable[tuple[str | None, tuple[Any, ...], dict[str, Any]]],
    printing: Sequence[bool] = (),
) -> bytes:
    """The request for `Guest.do_calls`: a function's name and its arguments, for each call.
    `printing` says of each call whether its output is judged."""
    parcels, parcel, size = [], [], 0
    for name, args, kwargs in calls:
        parcel.append(_unshared((name, (args, kwargs))))
        size += len(pickle.dumps(parcel[-1], 4))
        if size > PARCEL_BYTES:
            parcels.append(pickle.dumps(parcel, 4))
            parcel, size = [], 0
    return order("calls", [*parcels, pickle.dumps(parcel, 4)], [*printing] if any(printing) else [])


def _unshared(value: Any) -> Any:
    """A copy in which no list or dict appears twice, so that a call that changes one cannot change
    another argument. Equal strings become one object, which keeps the pickle small."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind(map(_unshared, value))
    if kind is dict:
        return {_unshared(key): _unshared(item) for key, item in value.items()}
    return sys.intern(value) if kind is str else deepcopy(value)


def parse(reply: bytes, shape: Any) -> Any:
    """Decode a reply of a known shape. Anything else was written by student code."""
    try:
        return convert(wire.decode(reply), shape)
    except (wire.WireError, ValidationError, UnicodeError):
        raise Stopped("crash") from None


class Session:
    def __init__(self, sandbox: Sandbox, code: Code, lost: dict[int, Stopped] | None = None):
        self.sandbox = sandbox
        self.code = code
        # The top-level statements that ended a process, by index. Later loads skip them.
        self.lost = {} if lost is None else lost
        self.failed: dict[int, Raised] = {}  # The statements that raised, by index.
        self.setup_error: Raised | None = None  # What the author's provided code or modules raised.
        self.blocked: list[str] = []  # functions known to loop; after a load, they fail at once
        self._loaded = False
        # Prints and trial code run at the first load only, to report those that fail.
        self._first_load = lost is None
        self._process: Process | None = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process. The next request gets a fresh one."""
        if self._process:
            self._process.close()
            self._process = None

    def ask(self, request: bytes, budget: Budget) -> bytes:
        """The untrusted reply to an `order`. Raises Stopped."""
        if self._process is None or not self._loaded:
            self.reload()
        return self._exchange(request, budget)

    def ask_for(self, shape: Any, request: bytes, budget: Budget) -> Any:
        try:
            return parse(self.ask(request, budget), shape)
        except Stopped:
            self.close()
            raise

    def copy(self, **changes: Any) -> "Session":
        """The same file in a process of its own, with these changes to its `code`."""
        return Session(self.sandbox, replace(self.code, **changes), dict(self.lost))

    def continued_as(self, code: Code) -> "Session":
        """A new session for `code`, which takes over this one's process to save a fork. If this
        session is used again it starts a fresh process, so it never sees what `code` holds."""
        following = Session(self.sandbox, code, self.lost)
        following._process, self._process = self._process, None
        return following

    def forget(self) -> None:
        """The next request finds the code freshly loaded, whatever earlier calls left in it."""
        self._loaded = False

    def reload(self) -> None:
        """Run the top-level code now, in an empty module."""
        while not self._load():
            pass
        was_first, self._first_load = self._first_load, False
        if was_first and any(statement.is_trial for statement in self.code.statements):
            # Trial code may have changed anything, even files, so the checks get a new process.
            failed = self.failed
            self.close()
            self.reload()
            self.failed = failed | self.failed
        self._loaded = True

    def _exchange(self, request: bytes, budget: Budget) -> bytes:
        if self._process is None:
            self._process = self.sandbox.start(self.code.libraries, self.code.files)
        try:
            return self._process.exchange(request, budget)
        except BaseException:
            self.close()
            raise

    def _load(self) -> bool:
        """False if a statement ended the process. It is left out of the next try."""
        code, fresh = self.code, self._process is None
        helpers = [(helper.id, helper.source, helper.names) for helper in code.helpers]
        modules = [name.removesuffix(".py") for name in code.files if name.endswith(".py")]
        texts = code.adapter, code.program, code.source
        provided = [(p.source, p.names, p.is_import, p.shared) for p in code.provided]
        names = dict(code.given), [*code.functions], modules, helpers
        setup = (*names, *texts, provided, [*code.asked], code.seed)
        if fresh:
            try:
                error = self._exchange(order("begin", *setup), Budget(SETUP_SECONDS))
                self.setup_error = parse(error, Raised) if error else None
            except Stopped:  # No student code has run yet.
                raise Overloaded(_("The sandbox could not be started.")) from None
        self.failed = {}
        # Shared budgets, so that many slow statements cannot add up.
        idle, needed = Budget(IDLE_SECONDS), Budget(STATEMENT_SECONDS)
        batches = self._batches()
        for indices in batches:
            statements = [code.statements[i] for i in indices]
            blocked = self.blocked if indices is batches[-1] else None
            run = [(s.source, s.line) for s in statements], blocked
            again = not fresh and indices is batches[0]
            request = order("reload", setup, *run) if again else order("run", *run)
            budget = idle if statements and statements[-1].idle else needed
            try:
                reply = self._exchange(request, budget)
                raised = dict(parse(reply, list[tuple[int, Raised]])) if reply else {}
                self.failed.update({i: raised[n] for n, i in enumerate(indices) if n in raised})
            except Stopped as stop:
                self.close()
                if not fresh:  # Earlier calls may be to blame, so a new process gets another try.
                    return False
                if not indices or len(self.lost) >= 2 * MAX_LOST_STATEMENTS:
                    raise
                self.lost[indices[-1]] = stop
                return False
        return True

    def _batches(self) -> list[list[int]]:
        """The statements to run, in batches. Only the last one of a batch can end the process, so
        that it is known which one to skip. The more processes are lost, the less is run."""
        looped = any(stop.reason == "timeout" for stop in self.lost.values())
        skip_optional = looped or len(self.lost) > 1
        only_safe = len(self.lost) >= MAX_LOST_STATEMENTS
        batches: list[list[int]] = [[]]
        for index, statement in enumerate(self.code.statements):
            skip_idle = skip_optional or not (self._first_load or statement.binds)
            if index in self.lost or (statement.idle and skip_idle):
                continue
            if statement.is_trial and (skip_optional or not self._first_load):
                continue
            if only_safe and not (statement.safe or statement.source.startswith(_IMPORTS)):
                continue
            batches[-1].append(index)
            if not statement.safe:
                batches.append([])
        return batches
