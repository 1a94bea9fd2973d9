"""Every small change to the reference loses marks, or the author says why it is right too."""

import json
from collections.abc import Iterator
from itertools import islice

from grader.core.errors import Problem
from grader.core.i18n import Catalogue, Text
from grader.kinds.verifier import Verifier, with_code
from grader.python.mutation import Mutant

_ = Catalogue("authoring")

# These limits are for exercises made by `grader import`.
MOST_REMARKED = 2  # At most this many surviving mutants are named.
MOST_SLOW = 6  # Only this many mutants are tried, if each needs pytest or may run for seconds.


def survivors(verifier: Verifier) -> Iterator[Problem]:
    exercise = verifier.exercise
    every = verifier.mutants()
    if "imported" in exercise.lines:
        yield from _first_survivors(
            verifier, [m for m in every if m.key not in exercise.equivalent]
        )
        return
    alive = {mutant.key: mutant for mutant in every if verifier.survives(mutant.solution)}
    reason = _("why it is right too")
    for key, mutant in alive.items():
        if key not in exercise.equivalent:
            yield _survivor(verifier, mutant, reason)
    for key, why in exercise.equivalent.items():
        if key not in {mutant.key for mutant in every}:
            text = _("The reference has no mutant `{key}`. Remove this line.", key=key)
        elif key not in alive:
            text = _("The mutant `{key}` loses marks. Remove this line.", key=key)
        elif why.strip() in ("", reason.en, reason.fr):
            text = _("Say in your own words why the mutant `{key}` is right too.", key=key)
        else:
            continue
        yield verifier.problem(text, "equivalent", key)


def _first_survivors(verifier: Verifier, every: list[Mutant]) -> Iterator[Problem]:
    """A few survivors are named in one line, since a teacher may import a hundred exercises."""
    if verifier.exercise.test_files or verifier.exercise.seconds > 1:
        every = every[:: 1 + len(every) // MOST_SLOW]
    if alive := list(islice((m for m in every if verifier.survives(m.solution)), MOST_REMARKED)):
        text = _(
            "The reference still gets full marks after changes such as {changes}.",
            changes=", ".join(f"`{mutant.key}`" for mutant in alive),
        )
        yield Problem(alive[0].solution.path, alive[0].line, text)


def _survivor(verifier: Verifier, mutant: Mutant, reason: Text) -> Problem:
    text = _("With this change, the reference still gets full marks:")
    remedy = verifier.remedy(mutant.solution)
    key = json.dumps(mutant.key, ensure_ascii=False)
    entry = Text(f"  {key}: {reason.en}", f"  {key}: {reason.fr}")
    whole = with_code(text, mutant.diff, remedy, "equivalent:", entry)
    return Problem(mutant.solution.path, mutant.line, whole)
