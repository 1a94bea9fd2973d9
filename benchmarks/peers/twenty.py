"""Twenty fixed cases, for the peers that have no generated inputs. PLAN names their file."""

import os
import pickle
from pathlib import Path

CASES = pickle.loads(Path(os.environ["PLAN"]).read_bytes())["twenty"]


def passes(module, index):
    function, arguments, expected = CASES[index]
    got = getattr(module, function)(*arguments)
    if isinstance(expected, list):  # distances alone, so that any order of ties passes
        got, expected = ([row[2] for row in rows] for rows in (got, expected))
    return same(got, expected)


def same(got, expected):
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(same, got, expected))
    return abs(got - expected) < 1e-9 if isinstance(expected, float) else got == expected
