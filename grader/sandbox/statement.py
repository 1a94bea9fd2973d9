"""One top-level statement of a student's file, as the sandbox runs it."""

from enum import IntEnum

from msgspec import Struct


class Doubt(IntEnum):
    """How doubtful it is that a statement is set-up code, which the checks need, and not trial
    code, with which the student tried their functions out. The checks see the effects of statements
    up to LIKELY."""

    NONE = 0  # It is surely set-up.
    EARLY = 1  # It comes before any graded definition.
    LIKELY = 2  # It is probably set-up.
    UNLIKELY = 3  # It prints, follows a trial, or is under `if __name__ == "__main__":`.
    TRIAL = 4  # It is surely a trial.


class Statement(Struct, frozen=True):
    """Top-level code that compiles alone, and that runs or is skipped as a whole."""

    source: str
    line: int  # Its first line in `Source.text`.
    # Only defines a function or names a literal: it can neither loop nor end the process.
    safe: bool = False
    # Nothing that is graded depends on it (a trial call, a print, a plot, a menu loop).
    idle: bool = False
    binds: tuple[str, ...] = ()  # the global names that it defines
    doubt: Doubt = Doubt.NONE

    @property
    def is_trial(self) -> bool:
        """It may be run to tell whether it fails, but never in a process that is then checked."""
        return self.doubt > Doubt.LIKELY
