"""What counts in a printed text: line breaks, the spaces of a drawing, and the key `output`."""

import json
import random
import subprocess
import sys

import pytest

from grader.kinds.function.checks.same_text import same_text
from grader.kinds.program.output import same_output
from tests.helpers import check, run, write_files

SQUARE, TABLE = "Side 4:\nXXXX\nX  X\nXXXX\n", "3 x 1 = 3\n3 x 2 = 6\n\nDone\n"
# The key, the reference's text, the texts that keep the marks, and those that do not.
CASES = {
    "square": (
        "output: drawing",
        SQUARE,
        ["Side 4 :\n X X X X \n X     X \n X X X X \n\n"],
        [SQUARE.replace("X  X", inner) for inner in ("X X", "XX", "X\nX", "XXXX")],
    ),
    "table": (
        "",
        TABLE,
        ["\n3 x 1=3  \n3 x  2 =   6.0\n\nDone\n\n", TABLE.replace(" ", "\t")],
        [TABLE.replace("\n", " "), TABLE.replace(" ", "\n"), TABLE.replace("\n\n", "\n")],
    ),
    "loose": ("output: words", TABLE, [TABLE.replace("\n", " ")], [TABLE.replace("6", "7")]),
    "plain": ("", SQUARE, [SQUARE.replace("  ", " ")], [SQUARE.replace("\n", " ")]),
    "casual": ("output: loose", "Done, Bob!\n", ["done, bob", "DONE,\nBob ."], ["Done Bob!"]),
    "strict": (
        "output: exact",
        TABLE,
        [TABLE.replace("\n", " \n") + "\n"],
        [TABLE.replace(" = ", "="), TABLE.replace("6", "6.0"), " " + TABLE, "\n" + TABLE],
    ),
    "asks": ("kind: program", TABLE, [TABLE.replace("\n", " ")], [TABLE.replace("6", "7")]),
    "asks_lines": ("kind: program\noutput: lines", TABLE, [TABLE], [TABLE.replace("\n", " ")]),
    "asks_drawing": (
        "kind: program\noutput: drawing",
        SQUARE,
        [SQUARE],
        [SQUARE.replace("  ", " ")],
    ),
}


def work(id, text):
    if id.startswith("asks"):
        return f"input()\nprint({text!r}, end='')\n"
    return f"def {id}(n):\n    print({text!r}, end='')\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {}
    for id, (keys, text, _right, _wrong) in CASES.items():
        call = "input: a" if id.startswith("asks") else f"call: {id}(1)"
        example = f"examples: [{{{call}, prints: {json.dumps(text)}}}]"
        files[f"exercises/{id}.yaml"] = (
            f"title: T\nstatement: S\n{keys}\n{example}\nhidden: [{id}(2)]"
        )
        files[f"solutions/{id}.py"] = work(id, text)
    return write_files(tmp_path_factory.mktemp("layout"), files)


@pytest.mark.parametrize("id", CASES)
def test_grading_and_the_self_check_agree(course, tmp_path, id):
    _keys, _text, right, wrong = CASES[id]
    assert run("stub", id, "--out", tmp_path, cwd=course).returncode == 0
    start, marker, end = (tmp_path / f"{id}.py").read_text("utf-8").partition("if __name__")
    files = {
        f"class/e{i}.py": start + work(id, t) + marker + end for i, t in enumerate(right + wrong)
    }
    write_files(tmp_path, files)
    run(
        "batch",
        tmp_path / "class",
        "--exercise",
        id,
        "--out",
        tmp_path / "out",
        "--jobs",
        1,
        cwd=course,
    )
    lines = (tmp_path / "out/results.jsonl").read_text("utf-8").splitlines()
    marks = {result["student"]: result["score"] for result in map(json.loads, lines)}
    assert marks == {f"e{i}": int(i < len(right)) for i in range(len(files))}
    for name, mark in marks.items():
        command = [sys.executable, "-IS", "-Xutf8", tmp_path / f"class/{name}.py"]
        said = subprocess.run(command, input="a\n", capture_output=True, encoding="utf-8").stdout
        assert f"passed: {mark:g} of 1" in said
        assert mark or id in ("loose", "asks", "casual") or "¶ the end of a line" in said


@pytest.mark.parametrize(
    ("id", "text", "difference"),
    [
        ("square", SQUARE.replace("  ", " "), "spaces are not the ones expected. Line 3 is `X·X¶`"),
        (
            "table",
            TABLE.replace(" ", "\n"),
            "line breaks are not the ones expected. Line 1 is `3¶`",
        ),
        ("asks_lines", TABLE.replace("\n\n", "\n"), "Line 3 is `Done¶` instead of `¶`"),
        ("strict", TABLE.replace("6", "6.0"), "`3·x·2·=·6.0¶` instead of `3·x·2·=·6¶`"),
    ],
)
def test_feedback_shows_what_cannot_be_seen(course, tmp_path, id, text, difference):
    file = write_files(tmp_path, {"a.py": work(id, text)}) / "a.py"
    failure = check(file, "--course", course, "--exercise", id)["exercises"][0]["failure"]
    assert difference in failure["difference"]
    assert failure["expected"] == CASES[id][1].replace(" ", "·").replace("\n", "¶\n").rstrip()


@pytest.mark.parametrize("layout", ["lines", "drawing", "exact"])
def test_prompts_never_count(layout):
    assert same_output(["Side?\n", "a b\n"], ["", "a b\n"], 0, layout)
    assert same_output(["n? ", "a\nb\nAgain? ", "c\n"], ["", "a\nb\n", "c\n"], 0, layout)
    assert not same_output(["n? ", "a b\nAgain? ", "c\n"], ["", "a\nb\n", "c\n"], 0, layout)


def test_the_self_check_compares_any_texts_as_the_grader_does(tmp_path):
    draw, pieces = random.Random(0), [*"    \n\n**X1\t", "Word", "2.0"]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(300)]
    others = [t.replace(draw.choice(" \n"), draw.choice(["", " ", "  ", "\n"]), 1) for t in texts]
    examples = [{"call": f"f({i})", "prints": text} for i, text in enumerate(texts)]
    for layout in ("lines", "drawing", "exact"):
        keys = {"title": "T", "statement": "S", "hidden": ["f(0)"], "output": layout}
        files = {"exercises/f.yaml": json.dumps(keys | {"examples": examples})}
        write_files(tmp_path, files | {"solutions/f.py": f"def f(i): print({texts}[i])"})
        run("stub", "f", "--out", tmp_path / layout, cwd=tmp_path)
        stub = (tmp_path / layout / "f.py").read_text("utf-8")
        source = stub.replace("if __name__", f"def f(i): print({others}[i])\nif __name__", 1)
        said = subprocess.run([sys.executable, "-"], input=source.encode(), capture_output=True)
        marks = [b"[OK]" in line for line in said.stdout.splitlines() if line.startswith(b"  [")]
        assert marks == [same_text(*pair, 1e-9, layout) for pair in zip(others, texts, strict=True)]


def test_verify_names_the_key(tmp_path):
    grid = "n = int(input())\nfor i in range(2):\n    print(n + i, end=' ')\n    print()\n"
    keys = "title: T\nstatement: S\nkind: program\nhidden: ['3', '4']\n"
    files = {"exercises/grid.yaml": keys, "solutions/grid.py": grid}
    said = run("verify", cwd=write_files(tmp_path, files)).stdout
    assert "write `output: lines`" in said and "print() -> pass" in said
    write_files(tmp_path, {"exercises/grid.yaml": keys + "output: lines"})
    said = run("verify", cwd=tmp_path).stdout
    assert "Verified: 1." in said, said
