from math import nan

import pytest

from grader.kinds.function.checks.same_value import difference, same
from grader.sandbox.guest.wire import Opaque


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (5, 5.0),
        ({0.1 * 3, 0.1 * 6, "a"}, frozenset({0.3, 0.6, "a"})),
        ({(0.1 * 3, 1): "a", 2: "b"}, {2: "b", (0.3, 1): "a"}),
        (0.1 + 0.2, 0.3),
        (1e15 + 1, 1e15),
        (nan, nan),
        ({"a": [1]}, {"a": [1.0]}),
        (1e-17, 0),
    ],
)
def test_equal(got, expected):
    assert same(got, expected)


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        ({0.3, 0.1 * 3}, {0.3, 0.6}, "instead of"),
        ({0.1 * 3: 1}, {0.3: 2}, "other keys"),
        (True, 1, "The answer is `True` instead of a number."),
        ("5", 5, "The answer is a string instead of a number."),
        (1e12 + 1, 10**12, "The answer is `1000000000001.0` instead of `1000000000000`."),
        (10**400, 1.0, "instead of `1.0`."),
        (nan, 1.0, "The answer is `nan` instead of `1.0`."),
        ([(1,)], [[1]], "At `[0]`, there is a tuple instead of a list."),
        ([[1, 2]], [[1]], "At `[0]`, there is a list of length 2; its length should be 1."),
        ([1, {"a": 2}], [1, {"a": 3}], "At `[1]['a']`, there is `2` instead of `3`."),
        ({"a": 1}, {"b": 1}, "a dictionary with other keys: see `'a'`."),
        (Opaque("Always"), 1, "an object of type `Always` instead of a number."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_different(got, expected, words):
    assert not same(got, expected)
    assert words in difference(got, expected, 1e-9).en
