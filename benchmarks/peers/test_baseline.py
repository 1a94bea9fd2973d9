"""The usual way: pytest and Hypothesis in one process with the student's file, unconfined.

The checks are the course's own, exported by `benchmarks.rivals`: the same fixed cases,
strategies, numbers of examples, `accept` functions and pytest files.
SUBMISSION names the file.
"""

import importlib
import json
import os
import pickle
import sys
from copy import deepcopy
from math import ceil
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twenty import same

PLAN = pickle.loads(Path(os.environ["PLAN"]).read_bytes())
sys.path[:0] = PLAN["path"]
reference = SimpleNamespace()
for exercise in PLAN["exercises"]:
    vars(reference).update(vars(importlib.import_module(exercise["id"])))
student = ModuleType("student")
vars(student).update(deepcopy(PLAN["given"]))
exec(Path(os.environ["SUBMISSION"]).read_text(encoding="utf-8"), vars(student))
sys.modules.update({exercise["id"]: student for exercise in PLAN["exercises"]})


def named(dotted):
    module, name = dotted.split(".")
    return getattr(importlib.import_module(module), name)


def compare(exercise, arguments):
    copies, expected = deepcopy(arguments), getattr(reference, exercise["function"])(*arguments)
    got = json.loads(json.dumps(getattr(student, exercise["function"])(*copies)))
    assert copies == arguments
    if not same(got, expected):
        assert exercise["accept"]
        tools = {"same": same, "reference": reference} if isinstance(expected, list) else {}
        assert named(exercise["accept"])(got, expected, *arguments, **tools)


@pytest.mark.parametrize(("e", "args"), [(e, a) for e in PLAN["exercises"] for a in e["fixed"]])
def test_fixed(e, args):
    compare(e, args)


# One property for each group of checks, as the marks need. MERGED makes it one for each function,
# which shrinks a failure once instead of three times, and cannot give partial credit.
PROPERTIES = [(e, [strategy]) for e in PLAN["exercises"] for strategy in e["strategies"]]
if os.environ.get("MERGED"):
    PROPERTIES = [(e, e["strategies"]) for e in PLAN["exercises"]]


@pytest.mark.parametrize(("e", "names"), PROPERTIES)
def test_generated(e, names):
    strategies = [s() if callable(s) else s for s in map(named, names)]
    count = ceil(e["draws"] * len(names) / len(e["strategies"]))

    @settings(max_examples=count, database=None, deadline=None)
    @given(st.one_of(strategies))
    def agrees(drawn):
        compare(e, drawn if isinstance(drawn, tuple) else (drawn,))

    agrees()


@pytest.mark.parametrize(("name", "value"), PLAN["by_hand"].items())
def test_by_hand(name, value):
    assert same(getattr(student, name), value)
