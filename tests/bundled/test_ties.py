"""The `accept` functions let every tie-break through, and nothing else."""

import math
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds.function.checks.calls import Case
from grader.kinds.function.checks.comparer import Comparer

TARGET = {"Points de vie": 50, "Attaque": 50}


@pytest.fixture(scope="module")
def accepts(course):
    comparers = {}

    def judge(id, answer, expected, *arguments):
        exercise = course.exercise(id)
        if id not in comparers:
            solutions = {other: course.exercise(other).reference for other in (*exercise.uses, id)}
            comparers[id] = Comparer(exercise, solutions)
        case = Case.of("", exercise.names[0], arguments, {})
        return comparers[id].agrees(answer, expected, case)

    return judge


def pokemon(name, attack):
    return {"Nom": name, "Points de vie": 50, "Attaque": attack, "Type": "Eau"}


rows = st.builds(pokemon, st.sampled_from("AB"), st.integers(48, 52))


@given(st.lists(rows, min_size=1, max_size=4), st.integers(0, 3))
def test_neighbours_are_the_starts_of_sorted_orders(accepts, kppv, table, number):
    k, lines = 1 + number % len(table), kppv.cree_liste(table, TARGET)
    orders = [list(order) for order in permutations(lines)]
    valid = [o[:k] for o in orders if o == sorted(o, key=lambda line: line[2])]
    expected = kppv.knn(table, TARGET, k)
    for answer in [order[:k] for order in orders] + [[lines[0]] * k]:
        assert accepts("knn", answer, expected, table, TARGET, k) == (answer in valid)


def test_ties_are_judged_within_the_tolerance(accepts):
    table, expected = [pokemon("A", 45), pokemon("B", 55)], [["A", "Eau", 5.0], ["B", "Eau", 5.0]]
    for distance, right in [(math.nextafter(5, 0), True), (4.9999, False)]:
        answer = [["B", "Eau", distance], ["A", "Eau", 5.0]]
        assert accepts("tri", answer, expected, table, TARGET) == right


def test_a_right_answer_does_not_pass_for_a_repeated_row(accepts):
    table, mistaken = [pokemon("A", 45), pokemon("B", 55)], [["A", "Eau", 5.0]] * 2
    assert not accepts("tri", [["A", "Eau", 5.0], ["B", "Eau", 5.0]], mistaken, table, TARGET)


@pytest.mark.parametrize(
    ("answer", "right"),
    [("Eau", True), ("Psy", True), ("Feu", False), ("Mew", False), (2, False), (["Eau"], False)],
)
def test_any_leader_wins_the_vote(accepts, answer, right):
    votes = [
        ["Mew", "Psy", 2],
        ["Mew", "Psy", 2],
        ["A", "Eau", 3],
        ["B", "Eau", 4],
        ["C", "Feu", 5],
    ]
    assert accepts("vote", answer, "Psy", votes) == right


LINE = [
    {"x": x, "classe": name, "prix": price}
    for x, name, price in [(0, "A", 10), (1, "B", 20), (-1, "C", 40), (1, "B", 80), (5, "D", 0)]
]


@pytest.mark.parametrize(
    ("k", "expected", "valid"), [(1, "A", "A"), (2, "A", "ABC"), (4, "B", "B")]
)
def test_classes_that_a_tie_allows(accepts, k, expected, valid):
    found = [c for c in "ABCD" if accepts("classifie", c, expected, LINE, {"x": 0}, ["x"], k)]
    assert found == list(valid)


def test_means_that_a_tie_allows(accepts):
    arguments = (LINE, {"x": 0}, ["x"], "prix", 2)
    assert [m for m in range(100) if accepts("regression", m, 15, *arguments)] == [15, 25, 45]


def test_any_best_candidate(accepts):
    arguments = (LINE, [{"x": 0, "classe": "B"}], ["x"], [1, 4, 5])
    assert [k for k in range(7) if accepts("meilleur_k", k, 4, *arguments)] == [4, 5]
