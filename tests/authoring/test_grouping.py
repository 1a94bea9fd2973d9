"""The groups that `new --tests` makes: one mistake costs once."""

import pytest
import yaml

from tests.helpers import check, run, write_files

ENCODE = "def encode(n): return n + 10\n"
DECODE = "def decode(n): return n - 10\n"
BONUS = "def bonus(n): return -encode(n)\n"
TESTS = """
    import pytest
    import codes

    @pytest.fixture
    def eleven(): return codes.encode(1)

    def test_bonus(): assert codes.bonus(1) == -11
    def test_one(eleven): assert eleven == 11
    def test_round_trip(): assert all(codes.decode(codes.encode(n)) == n for n in (7, 8))
    def test_two(): assert codes.encode(2) == 12
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    files = {"exercises/.keep": "", "solutions/.keep": "", "test_codes.py": TESTS}
    root = write_files(tmp_path_factory.mktemp("groups"), files | {"a.py": ENCODE + DECODE + BONUS})
    return root, run("new", "codes", "--solution", "a.py", "--tests", "test_codes.py", cwd=root)


def test_only_tests_of_the_same_functions_share_points(made):
    root, done = made
    groups = yaml.safe_load((root / "exercises/codes.yaml").read_text("utf-8"))["groups"].values()
    assert [(g["points"], [t.partition("::test_")[2] for t in g["tests"]]) for g in groups] == [
        (1, ["bonus"]),
        (2, ["one", "two"]),
        (1, ["one", "round_trip"]),
    ]
    assert done.stdout.count("[constants]") == 1
    assert "`return -11` gets 1/4, from `bonus`" in done.stdout


@pytest.mark.parametrize("work", [ENCODE + DECODE, ENCODE + BONUS])
def test_a_missing_function_costs_its_own_point(made, tmp_path, work):
    file = write_files(tmp_path, {"codes.py": work}) / "codes.py"
    assert check(file, "--course", made[0], "--exercise", "codes")["score"] == 3


def test_the_reference_is_handed_in_with_its_comments(tmp_path):
    test = """
        import inspect, codes
        def test_it():
            assert "# shift" in inspect.getsource(codes.encode)
            assert [codes.encode(1), codes.encode(2)] == [11, 12]
    """
    files = {"exercises/.keep": "", "solutions/.keep": "", "test_codes.py": test}
    write_files(tmp_path, files | {"a.py": ENCODE.replace("\n", "  # shift\n")})
    done = run("new", "codes", "--solution", "a.py", "--tests", "test_codes.py", cwd=tmp_path)
    assert "Verified: 1." in done.stdout, done.stdout


def test_a_test_of_the_source_goes_with_the_function_that_it_reads(tmp_path):
    test = """
        import inspect
        from codes import decode, encode
        def test_encode(): assert [encode(1), encode(2)] == [11, 12]
        def test_decode(): assert [decode(11), decode(12)] == [1, 2]
        def test_no_sum(): assert "sum(" not in inspect.getsource(encode)
    """
    files = {"exercises/.keep": "", "solutions/.keep": "", "test_codes.py": test}
    write_files(tmp_path, files | {"a.py": ENCODE + DECODE})
    run("new", "codes", "--solution", "a.py", "--tests", "test_codes.py", cwd=tmp_path)
    file = write_files(tmp_path / "pupil", {"codes.py": DECODE}) / "codes.py"
    assert check(file, "--course", tmp_path, "--exercise", "codes")["score"] == 1
