import io

import pytest
import xlsxwriter

from grader.classroom.roster import read_roster
from grader.errors import InputError
from tests.classroom.samples import BAD_TOTAL, RIGHT, SQUARED, moodle


def workbook(rows):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        book.add_worksheet()
        sheet = book.add_worksheet()
        for index, row in enumerate(rows):
            sheet.write_row(index + 1, 1, row)
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "Nom;Prénom\r\nÉlève;B\r\nÉlève;A\r\n".encode("cp1252"),
        "Classe 1G;;\n;;\nN°;NOM;Prénom\n1;Élève;B\n;;\n2;Élève;A\n".encode("utf-8-sig"),
        "Last name\tFirst name\nÉlève\tB\nÉlève\tA\n".encode("utf-16"),
        "Élève\nÉlève B\nÉlève  A \nMoyenne\n".encode(),
        "Élève B\nÉlève A\n---".encode(),
        "Prénom,Nom\nB,Élève\nA,Élève".encode(),
        "Élève;B\nÉlève;A".encode(),
        "1,Élève B,b@example.org\n2,Élève A,a@example.org".encode(),
        workbook([["Liste"], [], ["Élèves", "Âge"], ["Élève B", 16], ["Élève A", 17]]),
    ],
)
def test_class_lists_as_people_save_them(data):
    assert [line.name for line in read_roster(data)] == ["Élève B", "Élève A"]


@pytest.mark.parametrize(
    "data", [b"", b"Nom\n", b"a;b;c\nd;e;f", b"PK\3\4x", b"\x89PNG\0\0\1\2" * 9]
)
def test_unusable_lists(data):
    with pytest.raises(InputError):
        read_roster(data)


def summary(sheet):
    return [(row.student.shown, row.mark, row.status) for row in sheet.rows]


def test_order_case_accents_and_absence(grade):
    roster = "Nom;Prénom\nÉLÈVE;C\nÉLÈVE;B\nÉLÈVE;A\nÉLÈVE;D\nÉLÈVE;E\n".encode()
    files = {"a_eleve.py": RIGHT, "TP2-EleveB.py": SQUARED, "other.py": RIGHT, "eleve d.pdf": "x"}
    assert summary(grade(files, roster=roster)) == [
        ("ÉLÈVE C", None, "absent"),
        ("ÉLÈVE B", 13.33, "graded"),
        ("ÉLÈVE A", 20, "graded"),
        ("ÉLÈVE D", None, "not_graded"),
        ("ÉLÈVE E", None, "absent"),
        ("other", 20, "graded"),
    ]


@pytest.mark.parametrize("lines", [1, 2])
def test_namesakes_are_never_guessed(grade, lines):
    files = {moodle("Eleve A", 1): RIGHT, moodle("Eleve A", 2): SQUARED}
    sheet = grade(files, roster=b"Name\n" + b"Eleve A\n" * lines)
    listed = [(row.mark, row.status) for row in sheet.rows if row.student.position is not None]
    assert listed == [(None, "not_graded")] * lines
    assert {r.label: r.mark for r in sheet.rows[lines:]} == {
        "Eleve A (1)": 20,
        "Eleve A (2)": 13.33,
    }


def test_a_part_of_a_name_is_no_match(grade):
    sheet = grade({"eleve_a_b.py": RIGHT, "eleve.py": RIGHT}, roster=b"Name\nEleve A\n")
    assert summary(sheet)[0] == ("Eleve A", None, "absent")


def test_a_groups_number_is_not_a_participants(grade):
    header = "Identifier,Full name,Group,Grade,Maximum grade\n"
    lines = [(1, "A", 2), (2, "B", 1), (3, "C", 1)]
    data = header + "".join(f"Participant {n},Eleve {x},Team {g},,20.00\n" for n, x, g in lines)
    files = {moodle("Team 1", 1): RIGHT, moodle("Team 2", 2): SQUARED}
    sheet = grade(files, roster=data.encode())
    assert [row.mark for row in sheet.rows] == [13.33, 20, 20]
    assert summary(grade(files)) == summary(sheet)


def test_a_student_keeps_their_history_when_work_arrives_or_is_renamed(book, grade):
    sheet = grade({"eleve_a.py": RIGHT}, roster=b"Name\nEleve A\nEleve B\n")
    book.comment(sheet.rows[1].student.id, "tp", "Was ill.")
    for name in ("eleve_b.py", "B Eleve.py"):
        row = grade({"eleve_a.py": RIGHT, name: SQUARED}).rows[1]
        assert (row.mark, row.comment) == (13.33, "Was ill.")


@pytest.mark.parametrize("roster", [None, b"Name\nEleve A\nEleve B\n"])
def test_late_work_is_added_and_missing_work_is_not_lost(grade, roster):
    sheet = grade({"eleve_a.py": RIGHT}, roster=roster)
    sheet.override(sheet.rows[0].student.id, 19)
    assert [row.mark for row in grade({"eleve_b.py": BAD_TOTAL}, add=True).rows] == [19, 6.67]
    assert [row.mark for row in grade({"eleve_b.py": BAD_TOTAL}).rows if row.mark] == [6.67]
    assert grade({"eleve_a.py": RIGHT, "eleve_b.py": BAD_TOTAL}).rows[0].mark == 19
