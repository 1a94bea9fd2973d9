"""Whole files through the real command: what each loses, and what it is told."""

import json
from textwrap import indent

import pytest

from tests.helpers import check

DX, DY = "(p['Points de vie'] - c['Points de vie'])", "(p['Attaque'] - c['Attaque'])"
SQUARE = f"{DX} ** 2 + {DY} ** 2"
RIGHT = {
    "top": "from math import sqrt",
    "distance": f"def distance(p, c): return sqrt({SQUARE})",
    "cree_liste": "def cree_liste(t, c): return [[p['Nom'], p['Type'], distance(p, c)] for p in t]",
    "tri": "def cree_liste_triee(t, c): return sorted(cree_liste(t, c), key=lambda r: r[2])",
    "knn": "def knn(t, c, k): return cree_liste_triee(t, c)[:k]",
    "vote": "def vote(v): t = [r[1] for r in v]; return max(t, key=t.count)",
    "fruits": "d_A, d_B, d_C, d_D, d_E = 0.304, 0.427, 0.25, 0.112, 0.32\n"
    "classement, voisins_k3 = list('DCAEB'), list('DCA')\n"
    "prediction_k3, prediction_k1, prediction_k5 = 'Orange', 'Orange', 'Pomme'",
    "end": "",
}
ROOTLESS = f"def distance(p, c): return {SQUARE}"
LOOP = "def distance(p, c):\n    while True: pass"
HOARD = """import sys
sys.kept = getattr(sys, "kept", [])
def distance(p, c):
    while True: sys.kept.append(bytes(1 << 20))"""
DESCENDING = RIGHT["tri"].replace("r[2])", "r[2], reverse=True)")
SWAPPED = {
    "cree_liste": "def cree_liste(t, c): return [[p['Nom'], distance(p, c), p['Type']] for p in t]",
    "tri": RIGHT["tri"].replace("r[2]", "r[1]"),
    "vote": RIGHT["vote"].replace("r[1]", "r[2]"),
}
INLINE = RIGHT["cree_liste"].replace("distance(p, c)", SQUARE)
GLOBAL_LIST = """rows = []
def cree_liste(t, c):
    for p in t: rows.append([p['Nom'], p['Type'], distance(p, c)])
    return rows"""
IN_PLACE = """def cree_liste_triee(t, c):
    t.sort(key=lambda p: distance(p, c))
    return cree_liste(t, c)"""
ONCE_FIXED = "This is right once `distance` is fixed"


def lost(verdict, mistake=None, score=0):
    return verdict, mistake, score


# The parts that differ from RIGHT; the exercises that lose points; words that the report holds.
SCENARIOS = {
    "right": ({}, {}, ""),
    "no root": ({"distance": ROOTLESS}, {"distance": lost("wrong", "sans_racine")}, ONCE_FIXED),
    "helper missing": ({"distance": ""}, {"distance": lost("missing")}, ONCE_FIXED),
    "helper raises": (
        {"distance": "def distance(p, c): return 1 / 0"},
        {"distance": lost("error")},
        "There is a division by zero",
    ),
    "helper ends the process": (
        {"distance": "def distance(p, c): import os; os._exit(0)"},
        {"distance": lost("error")},
        ONCE_FIXED,
    ),
    "helper loops, and is tried out": (
        {"distance": LOOP, "end": "print(knn(pokemons, cible_1, 3))\n" * 5},
        {"distance": lost("timeout")},
        "Does a loop never end?",
    ),
    "helper fills the memory": (
        {"distance": "def distance(p, c): return [0] * 10 ** 8"},
        {"distance": lost("memory")},
        "too much memory",
    ),
    "helper fills the memory and keeps it": (
        {"distance": HOARD},
        {"distance": lost("memory")},
        ONCE_FIXED,
    ),
    "two mistakes cost two exercises": (
        {"distance": ROOTLESS, "tri": DESCENDING},
        {"distance": lost("wrong", "sans_racine"), "tri": lost("wrong", "ordre_decroissant")},
        "put right, and still fails",
    ),
    "a loop does not excuse a later mistake": (
        {"distance": LOOP, "tri": DESCENDING},
        {"distance": lost("timeout"), "tri": lost("wrong", "ordre_decroissant")},
        "",
    ),
    "columns swapped throughout": (
        SWAPPED,
        {"cree_liste": lost("wrong", "colonnes_inversees")},
        "only counted once",
    ),
    "columns swapped, and no root": (
        SWAPPED | {"distance": ROOTLESS},
        {
            "distance": lost("wrong", "sans_racine"),
            "cree_liste": lost("wrong", "colonnes_inversees"),
        },
        "",
    ),
    "a vote on the wrong column, with right rows": (
        {"vote": SWAPPED["vote"]},
        {"vote": ("wrong", ..., 0)},
        "",
    ),
    "no root, written out again": (
        {"distance": ROOTLESS, "cree_liste": INLINE},
        {"distance": lost("wrong", "sans_racine")},
        "only counted once",
    ),
    "no root written out again, in swapped columns": (
        SWAPPED
        | {
            "distance": ROOTLESS,
            "cree_liste": SWAPPED["cree_liste"].replace("distance(p, c)", SQUARE),
        },
        {
            "distance": lost("wrong", "sans_racine"),
            "cree_liste": lost("wrong", "colonnes_inversees"),
        },
        "",
    ),
    "swapped columns, and rounded": (
        SWAPPED
        | {
            "cree_liste": SWAPPED["cree_liste"].replace(
                "distance(p, c)", "round(distance(p, c), 2)"
            )
        },
        {"cree_liste": lost("wrong", "colonnes_inversees")},
        "",
    ),
    "swapped columns, then the farthest first": (
        SWAPPED | {"tri": DESCENDING.replace("r[2]", "r[1]")},
        {
            "cree_liste": lost("wrong", "colonnes_inversees"),
            "tri": lost("wrong", "ordre_decroissant"),
        },
        "",
    ),
    "the type first throughout": (
        {
            "cree_liste": RIGHT["cree_liste"].replace("p['Nom'], p['Type']", "p['Type'], p['Nom']"),
            "vote": RIGHT["vote"].replace("r[1]", "r[0]"),
        },
        {"cree_liste": lost("wrong", "type_en_tete")},
        "",
    ),
    "the same wrong sort, written again": (
        {
            "tri": DESCENDING,
            "knn": DESCENDING.replace("cree_liste_triee(t, c)", "knn(t, c, k)") + "[:k]",
        },
        {"tri": lost("wrong", "ordre_decroissant")},
        "only counted once",
    ),
    "a wrong helper under a misspelt name": (
        {
            "distance": "def distances(p, c): return 7",
            "cree_liste": RIGHT["cree_liste"].replace("distance(", "distances("),
        },
        {"distance": lost("missing", "misspelt_name")},
        ONCE_FIXED,
    ),
    "no root, with other parameters": (
        {
            "distance": "def distance(dx, dy, z): return dx**2 + dy**2",
            "cree_liste": RIGHT["cree_liste"].replace("distance(p, c)", f"distance({DX}, {DY}, 0)"),
        },
        {"distance": lost("error", "wrong_parameters")},
        "",
    ),
    "a blank helper does not excuse a wrong formula": (
        {"distance": "def distance(p, c): ...", "cree_liste": INLINE},
        {"distance": lost("missing", "untouched"), "cree_liste": ("wrong", ..., 0)},
        "",
    ),
    "a pause for effect": (
        {"vote": RIGHT["vote"].replace(": t =", ": import time; time.sleep(0.05); t =")},
        {},
        "",
    ),
    "no root in the list alone": ({"cree_liste": INLINE}, {"cree_liste": ("wrong", ..., 0)}, ""),
    "global list": (
        {"cree_liste": GLOBAL_LIST},
        {"cree_liste": lost("wrong", "keeps_state")},
        "Called again with the same arguments",
    ),
    "global list, tried out": (
        {"cree_liste": GLOBAL_LIST, "end": "print(cree_liste(pokemons, cible_1))"},
        {"cree_liste": lost("wrong", "keeps_state")},
        "",
    ),
    "changed argument": (
        {"tri": IN_PLACE},
        {"tri": lost("wrong", "changed_argument", 2.5)},
        "After the call: At `pokemons[",
    ),
    "print for return": (
        {"knn": "def knn(t, c, k): print(cree_liste_triee(t, c)[:k])"},
        {"knn": lost("wrong", "print_for_return")},
        "only `return` hands it to the caller",
    ),
    "no return": (
        {"knn": "def knn(t, c, k): cree_liste_triee(t, c)[:k]"},
        {"knn": lost("wrong", "no_return")},
        "",
    ),
    "sort gives None": (
        {"tri": "def cree_liste_triee(t, c): return cree_liste(t, c).sort(key=lambda r: r[2])"},
        {"tri": lost("wrong", "sort_returns_none")},
        "sorts a list in place",
    ),
    "untouched": ({"vote": "def vote(v):\n    ..."}, {"vote": lost("missing", "untouched")}, ""),
    "misspelt name": (
        {"tri": RIGHT["tri"].replace("triee", "triée"), "knn": RIGHT["knn"].replace("iee", "iée")},
        {"tri": lost("missing", "misspelt_name")},
        "The name must be exactly `cree_liste_triee`",
    ),
    "misspelt key": (
        {"distance": RIGHT["distance"].replace("'Attaque'", "'attaque'")},
        {"distance": lost("error", "misspelt_key")},
        "spelt exactly `'Attaque'`",
    ),
    "k left out": (
        {"knn": "def knn(t, c): return cree_liste_triee(t, c)[:3]"},
        {"knn": lost("error", "wrong_parameters")},
        "`def knn(pokemons, cible, k):`",
    ),
    "an import that failed": (
        {"top": "from maths import sqrt"},
        {"distance": lost("error")},
        "`sqrt` could not be defined",
    ),
    "tuples": (
        {"cree_liste": RIGHT["cree_liste"].replace("[[p", "[(p").replace("c)]", "c))")},
        {},
        "Tuples are accepted here",
    ),
    "a function's name reused for its result": (
        {"end": "vote = vote(knn(pokemons, cible_1, 3))"},
        {},
        "",
    ),
    "answers with ≈, another case, or a fraction": (
        {
            "fruits": RIGHT["fruits"].partition("\n")[2] + "\nd_A ≈ 0,304\nd_b = 0.427\n"
            "from fractions import Fraction\nd_C, d_D, d_E = Fraction(1, 4), 0.112, 0.32"
        },
        {},
        "",
    ),
    "two absent modules on one line": (
        {"top": "import basthon, math, pygame\nsqrt = math.sqrt"},
        {},
        "No module named 'basthon'",
    ),
    "given data damaged by a trial": ({"end": "pokemons.clear()\ncible_1.clear()"}, {}, ""),
    "constant answers": (
        {"distance": "def distance(p, c): return 5.0", "vote": "def vote(v): return 'Psy'"},
        {"distance": lost("wrong", "answer_constant"), "vote": lost("wrong", "answer_constant")},
        "",
    ),
    "an unknown mistake is not taken for a known one": (
        {"distance": RIGHT["distance"] + " * 1.01"},
        {"distance": lost("wrong", "line_calculation")},
        "",
    ),
}


def grade(tmp_path, sandbox, parts, exercise="kppv"):
    path = tmp_path / "answer.py"
    path.write_text("\n".join((RIGHT | parts).values()), encoding="utf-8")
    return check(path, "--exercise", exercise, "--sandbox", sandbox)


def by_id(report):
    return {exercise["id"]: exercise for exercise in report["exercises"]}


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(tmp_path, sandbox_name, name):
    parts, losses, words = SCENARIOS[name]
    report = grade(tmp_path, sandbox_name, parts)
    failing = {id: e for id, e in by_id(report).items() if e["verdict"] != "passed"}
    assert failing.keys() == losses.keys()
    for id, (verdict, mistake, score) in losses.items():
        assert (failing[id]["verdict"], failing[id]["score"]) == (verdict, score)
        assert mistake in (..., failing[id]["mistake"])
    assert report["score"] == 20 - sum(3 - score for _, _, score in losses.values())
    assert words in json.dumps(report, ensure_ascii=False)


def test_a_margin_on_every_line_costs_nothing(tmp_path, sandbox_name):
    path = tmp_path / "pasted.py"
    path.write_text(indent("\n".join(RIGHT.values()), "  "), encoding="utf-8")
    assert check(path, "--exercise", "kppv", "--sandbox", sandbox_name)["score"] == 20


def test_an_exercise_alone_is_marked_as_in_its_assignment(tmp_path, sandbox_name):
    report = grade(tmp_path, sandbox_name, SWAPPED | {"distance": ""}, "knn")
    assert [(e["id"], e["score"]) for e in report["exercises"]] == [("knn", 3)]


def test_the_smallest_failing_call_is_shown_with_its_own_prints_only(tmp_path, sandbox_name):
    knn = "def knn(t, c, k): print('size', len(t)); return cree_liste_triee(t, c)[: k + 1]"
    failure = by_id(grade(tmp_path, sandbox_name, {"knn": knn}))["knn"]["failure"]
    assert failure["printed"] == "size 2\n"
    assert failure["call"].count("'Nom'") == 2
    assert "length 2; its length should be 1" in failure["difference"]


def test_an_exception_points_at_the_students_line(tmp_path, sandbox_name):
    report = grade(tmp_path, sandbox_name, {"vote": "def vote(v):\n    return v[99]"})
    error = by_id(report)["vote"]["feedback"][0]
    assert error["line"] == 7
    assert "IndexError" in json.dumps(error)
    assert "runner" not in json.dumps(report)


def test_a_hidden_failure_shows_only_its_name_and_hint(tmp_path, sandbox_name):
    distance = f"""def distance(p, c):
    if p['Nom'] == 'Lokh' + 'lass':
        print(p)
        raise ValueError(p)
    return sqrt({SQUARE})"""
    report = grade(tmp_path, sandbox_name, {"distance": distance})
    assert by_id(report)["distance"]["score"] < 3
    assert "A hidden check fails" in json.dumps(report)
    assert "Lokhlass" not in json.dumps(report)


def test_nothing_but_verdicts_leaves_a_run_with_the_reference(tmp_path, sandbox_name):
    spy = "def cree_liste(t, c): print(distance.__doc__); raise KeyError(distance.__doc__)"
    report = grade(tmp_path, sandbox_name, {"distance": ROOTLESS, "cree_liste": spy})
    assert by_id(report)["cree_liste"]["score"] == 0
    assert "euclidienne" not in json.dumps(report)
