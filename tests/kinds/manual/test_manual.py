import json
import subprocess
import sys
from base64 import b64decode, b64encode

import pytest

from grader import File, Grader
from grader.course import open_course
from grader.reports import stub_files
from tests.helpers import check, run, write_files
from tests.portal.tools import COURSE, RIGHT

HEAD = "kind: manual\ntitle: T\nstatement: Answer.\n"
WHY = HEAD + "criteria:\n  idea: {title: The idea, points: 2}\n  style: {title: The style}\n"
DRAW = "import matplotlib.pyplot as plt\n\ndef curve():\n    plt.plot(xs)\n"
FILES = COURSE | {
    "exercises/why.yaml": WHY,
    "exercises/curve.yaml": HEAD + "answer: plot\ngiven: {xs: '[1, 4, 9]'}\n",
    "solutions/curve.py": DRAW,
    "exercises/by_id.yaml": HEAD + "cell: cell-12ab\n",
    "exercises/by_prompt.yaml": HEAD + "cell: {after: Why so slow, until: END QUESTION}\n",
    "exercises/mixed.yaml": "title: Mixed\nexercises: [double, why, curve]\n",
}
PNG = b"\x89PNG\r\n\x1a\n placeholder"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("course"), FILES)


@pytest.fixture(scope="module")
def grader(root):
    with Grader(open_course(root)) as grader:
        yield grader


def stub(grader, suffix):
    files = stub_files(grader.course, grader.course.task("mixed"), "en", notebook=True)
    return files[f"mixed.{suffix}"].decode()


def grade(grader, task, files):
    given = [File(n, d if isinstance(d, bytes) else d.encode()) for n, d in files.items()]
    return {e.id: e for e in grader.grade(task, given).exercises}


def shown(result):
    assert result.waits and result.fault is None
    return [e.kind if e.kind in ("image", "file") else e.content for e in result.exhibits]


def cell(source, kind="markdown", **more):
    return {"cell_type": kind, "source": source.splitlines(True), "metadata": {}, **more}


def notebook(*cells):
    return {"a.ipynb": json.dumps({"cells": cells})}


@pytest.mark.parametrize("suffix", ["py", "ipynb"])
def test_the_stub_answers_nothing(grader, suffix):
    results = grade(grader, "mixed", {f"a.{suffix}": stub(grader, suffix)}).values()
    assert [(e.verdict, e.score) for e in results] == [("missing", 0)] * 3


@pytest.mark.parametrize(
    "words",
    ['# Title\nL\'idée : "x" # 2', r"$\times 2$, see C:\Users", "def double(n):\n    return 0"],
)
def test_a_text_reaches_the_teacher_as_typed(grader, words):
    source = stub(grader, "py").replace('"""\n...\n', f'"""\n{words}\n')
    results = grade(grader, "mixed", {"a.txt": source.replace("def double", RIGHT + "def _d", 1)})
    assert shown(results["why"]) == [words]
    assert results["double"].score == 4


@pytest.mark.parametrize(
    "source",
    ['why = """\nFirst.\nSecond.\n', "why = First.\nSecond.\n", 'why = """\n...\n"""\n# Second.\n'],
)
def test_a_text_outside_its_quotes_is_not_lost(grader, source):
    result = grade(grader, "why", {"a.py": source})["why"]
    assert "Second." in "".join(shown(result))


def test_a_misplaced_text_waits_for_the_teacher(grader):
    blank, words = 'why = """\n...\n"""', "It gets smaller"
    for written in (
        f"# {words}\n{blank}",
        f'"""{words}"""',
        f'{blank}\nprint("{words}")',
        f'{blank}\nanswer = "{words}"',
        f"{blank}\nn = 0 since {words}",
    ):
        source = stub(grader, "py").replace(blank, written)
        assert words in shown(grade(grader, "mixed", {"a.py": source})["why"])[0], written
    assert shown(grade(grader, "why", {"a.py": words})["why"]) == [words]
    edited = stub(grader, "ipynb").replace('"Answer."', f'"Answer.\\n{words}"', 1)
    assert shown(grade(grader, "mixed", {"a.ipynb": edited})["why"]) == [words]


@pytest.mark.parametrize("end", ["# {}", "\n    # {}\n", "# {}\nn = 3\n"])
def test_a_comment_below_the_self_check_waits_for_the_teacher(grader, end):
    source = stub(grader, "py") + end.format("It gets smaller")
    assert "grader: self-check" in source
    assert shown(grade(grader, "mixed", {"a.py": source})["why"]) == ["# It gets smaller"]
    answered = source.replace('why = """\n...\n"""', 'why = "Because"')
    assert shown(grade(grader, "mixed", {"a.py": answered})["why"]) == ["Because"]


@pytest.mark.parametrize(
    "code", [RIGHT + 'n = 3\nprint("Twice:", double(n))\n', "def double(n)\n    return n +\n"]
)
def test_other_work_does_not_make_a_blank_wait(grader, code):
    assert grade(grader, "mixed", {"a.py": stub(grader, "py") + code})["why"].score == 0


def test_a_plot_from_code_an_image_or_a_notebook(grader):
    results = grade(grader, "mixed", {"a.py": RIGHT + DRAW + "curve()\n", "why.txt": "Because"})
    assert shown(results["curve"])[-1] == "image" and shown(results["why"]) == ["Because"]
    assert len(b64decode(results["curve"].exhibits[-1].content.partition(",")[2])) > 5000
    assert results["double"].score == 4

    assert not grader.grade("mixed", [File("a.py", f"{RIGHT}{DRAW}curve()".encode())]).notes

    results = grade(grader, "mixed", {"a.py": RIGHT, "Curve.PNG": PNG})
    assert shown(results["curve"]) == ["image"] and results["why"].verdict == "missing"
    assert shown(grade(grader, "curve", {"scan.pdf": b"%PDF-1.4"})["curve"]) == ["file"]

    cells = json.loads(stub(grader, "ipynb"))["cells"]
    output = {"data": {"image/png": b64encode(PNG).decode() + "\n", "text/plain": ["<Figure>"]}}
    for source, added in (
        ("def curve", cell("draw()", "code", outputs=[output])),
        ("why =", cell("So")),
    ):
        place = next(i for i, c in enumerate(cells) if source in "".join(c["source"]))
        cells.insert(place + 1, added)
    results = grade(grader, "mixed", notebook(*cells))
    assert shown(results["curve"]) == ["draw()", "image"] and shown(results["why"]) == ["So"]


def test_code_that_draws_nothing_is_still_marked(grader):
    for source, said in (DRAW + "    1 / 0\n", "ZeroDivisionError"), (DRAW + "  (", ""):
        result = grade(grader, "curve", {"a.py": source})["curve"]
        assert "plt.plot" in shown(result)[0] and said in result.feedback[1].text.en
    outside = "import matplotlib.pyplot as plt\nplt.plot(xs)\n"
    assert grade(grader, "curve", {"a.py": outside})["curve"].waits


def test_the_cells_of_other_tools(grader):
    answer = cell("Mine", metadata={"nbgrader": {"grade_id": "cell-12ab"}})
    prompt, end = cell("**Q1.** Why so\nslow?"), cell("<!-- END QUESTION -->")
    files = notebook(prompt, answer, cell("print(1)", "code", outputs=[{"text": "1\n"}]), end, end)
    assert shown(grade(grader, "by_id", files)["by_id"]) == ["Mine"]
    assert shown(grade(grader, "by_prompt", files)["by_prompt"]) == ["Mine", "print(1)", "1"]
    assert shown(grade(grader, "by_id", notebook(answer))["by_id"]) == ["Mine"]
    retyped = notebook(cell("Mine"), cell("x = 1", "code"))
    assert shown(grade(grader, "by_id", retyped)["by_id"]) == ["file"]


def test_verify_and_check(root, tmp_path):
    files = {
        "exercises/leaky.yaml": HEAD.replace("Answer.", "It halves the list each time.")
        + "model: It halves the list each time.\n",
        "solutions/curve.py": "def curve():\n    print(xs)\n",
    }
    done = run("verify", "leaky", "curve", "--course", write_files(tmp_path, FILES | files))
    assert "model answer is given" in done.stdout and "draws nothing" in done.stdout
    (path := tmp_path / "a.py").write_text('why = "Because"')
    report = check(path, "--exercise", "why", "--course", root)
    assert report["score"] is None and report["exercises"][0]["waits_for_teacher"]


def test_a_batch_is_marked_from_the_terminal(tmp_path):
    course, out = write_files(tmp_path / "course", FILES), tmp_path / "out"
    work = {f"Eleve {n}.py": f'{RIGHT}why = "Reason {n}"\n' for n in "ABC"}
    source = write_files(tmp_path / "in", work | {"Eleve B_curve.png": PNG})

    def marks():
        lines = map(json.loads, (out / "results.jsonl").read_text().splitlines())
        return [line["points"]["why"] for line in lines]

    def batch():
        done = run(
            "batch", source, "--exercise", "mixed", "--out", out, "--course", course, "--jobs", 1
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "Waiting for your marks: 3" in batch()
    command = [sys.executable, "-m", "grader", "mark", out]
    typed = "9 9\n1\n1,5 +\nPrécisez\n+-\n\n\n*\n\n"
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")
    assert "│ Reason B" in done.stdout and "1.png" in done.stdout, done.stderr
    assert "still to mark: 1" in done.stdout and "from 0 to 2" in done.stderr
    assert run("mark", out, "--student", "eleve c", "--exercise", "why", "--points", "0 1").stdout
    assert marks() == [2.5, 2, 1]
    report = (out / "reports/Eleve A.html").read_text("utf-8")
    assert "Précisez" in report and "The idea" in report

    write_files(source, {"Eleve B.py": f'{RIGHT}why = "Another"\n'})
    write_files(course, {"exercises/why.yaml": WHY.replace("points: 2", "points: 4")})
    assert "Waiting for your marks: 1" in batch()
    assert marks() == [4, None, 1]
