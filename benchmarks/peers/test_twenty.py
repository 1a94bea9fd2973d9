"""Bare pytest: twenty fixed tests, no isolation. SUBMISSION names the file."""

import os
from pathlib import Path
from types import ModuleType

import pytest
from twenty import passes

student = ModuleType("student")
exec(Path(os.environ["SUBMISSION"]).read_text(encoding="utf-8"), vars(student))


@pytest.mark.parametrize("index", range(20))
def test_fixed(index):
    assert passes(student, index)
