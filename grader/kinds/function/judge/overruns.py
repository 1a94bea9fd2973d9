"""When a batch of calls goes past a limit, which groups have to pay for it.

A batch holds the calls of every group, because one exchange is fast and nearly always enough. If it
is stopped, each group is run alone, with the exercise's whole time, so that their order is of no
importance. Waiting that long for each would make an endless loop slow to grade. Once the code has
shown that it never finishes, the remaining groups only get a short time.
"""

from collections.abc import Collection, Sequence

from grader.kinds.function.checks.calls import (
    Batch,
    Case,
    Interrupted,
    Line,
    Restart,
    gave_up,
    run_batch,
)
from grader.sandbox.interface import Budget
from grader.sandbox.session import Session

NO_ANSWER = b'!["Stopped","",0,""]\t\t'  # It stands for each call of a group that was stopped.
SHORT = 0.1  # The share of the exercise's time that one group gets, once the code is known to loop.
ALL_SHORT = 0.5  # The share that all the groups then get together.
PATIENCE = 2  # After this many timeouts with no group finishing, the code is taken to be endless.


class Runner:
    """Runs the batches of one `CheckRun`."""

    def __init__(
        self, session: Session, seconds: float, groups: int, restart: Restart = ""
    ) -> None:
        self.session, self.seconds, self.restart = session, seconds, restart
        self.short = seconds * min(SHORT, ALL_SHORT / groups)
        # What stopped each group. Its `index` counts in the whole batch.
        self.stops: dict[str, Interrupted] = {}
        self.apart = True  # False when it only matters whether some group fails
        self._timeouts = 0
        self._looping: set[str | None] = set()  # the functions in which time ran out
        self._finished_one = False

    @property
    def endless(self) -> bool:
        return self._timeouts >= PATIENCE and not self._finished_one

    def run(self, batch: Batch, groups: Collection[str], smallest_first: bool) -> list[Line]:
        """One line for each case. Only the cases of `groups` are sure to be run."""
        if self.stops:
            return self._one_by_one(batch.cases, groups, None)
        try:
            lines = run_batch(self.session, batch, Budget(self.seconds), self.restart)
        except Interrupted as stop:
            if not self.apart:
                self.stops = dict.fromkeys(groups, stop)
                return [NO_ANSWER] * len(batch.cases)
            self._count(stop, batch.cases)
            if smallest_first and stop.index == 0 and stop.reason == "timeout":
                self._timeouts = PATIENCE  # Even the smallest input never comes back.
            return self._one_by_one(batch.cases, groups, stop)
        if lines and gave_up(lines[-1]) and len({case.group for case in batch.cases}) > 1:
            self.session.close()
            return self._one_by_one(batch.cases, groups, None)
        self._finished_one |= bool(lines)
        return lines

    def _one_by_one(
        self, cases: Sequence[Case], groups: Collection[str], stop: Interrupted | None
    ) -> list[Line]:
        """Runs each group alone. `stop` is what ended the whole batch. The group in which that
        happened is run last, and only if the groups before it took enough time to be the cause."""
        places: dict[str, list[int]] = {}
        for index, case in enumerate(cases):
            places.setdefault(case.group, []).append(index)
        suspect = _group_of(stop, cases)
        ahead = {case.group for case in cases[: stop.index if stop else 0]}
        lines, spent = [NO_ANSWER] * len(cases), 0.0
        for group in sorted(places, key=lambda group: group == suspect):
            if group not in groups:
                continue
            if stop and group == suspect and spent < self.short:
                self.stops[group] = stop
                continue
            own = [cases[index] for index in places[group]]
            budget = Budget(allowed := self._allowance(own))
            try:
                answers = run_batch(self.session, Batch.of(own), budget, self.restart)
            except Interrupted as again:
                self._count(again, own)
                place = None if again.index is None else places[group][again.index]
                self.stops[group] = Interrupted(again.reason, place, again.line)
            else:
                self._finished_one = True
                for index, line in zip(places[group], answers, strict=True):
                    lines[index] = line
                if gave_up(answers[-1]):
                    self.session.close()  # The next group must not inherit a full memory.
            spent += allowed - budget.seconds if group in ahead else 0
        return lines

    def _allowance(self, cases: Sequence[Case]) -> float:
        hopeless = self.endless and all(case.function in self._looping for case in cases)
        return self.short if hopeless else self.seconds

    def _count(self, stop: Interrupted, cases: Sequence[Case]) -> None:
        if stop.reason == "timeout":
            self._timeouts += 1
            self._looping.add(cases[stop.index or 0].function)


def _group_of(stop: Interrupted | None, cases: Sequence[Case]) -> str | None:
    if stop and stop.index is not None:
        return cases[stop.index].group
    groups = {case.group for case in cases}
    return groups.pop() if len(groups) == 1 else None
