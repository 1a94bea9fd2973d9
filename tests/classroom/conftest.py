import io

import pytest

from grader import open_course
from grader.classroom.batch import Options, grade_due, take_in
from grader.classroom.gradebook import Gradebook
from grader.classroom.marks import Sheet
from grader.classroom.pool import Pool
from tests.classroom.samples import COURSE, zipped
from tests.helpers import write_files


@pytest.fixture(scope="session")
def tiny(tmp_path_factory, private_folders):
    return open_course(write_files(tmp_path_factory.mktemp("tiny"), COURSE))


@pytest.fixture(scope="session")
def task(tiny):
    return tiny.task("tp")


@pytest.fixture(scope="module")
def pool(tiny):
    with Pool(tiny, 1) as pool:
        yield pool


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path / "book") as book:
        yield book


@pytest.fixture
def grade(book, tiny, task, pool):
    """Grades a zip of these files into the test's one class, as an upload would."""
    class_id = book.add_class("A").id

    def grade(files=None, **options):
        if files is not None:
            take_in(book, class_id, task, io.BytesIO(zipped(files)), Options(**options))
            grade_due(book, class_id, task, pool, Options(**options), lambda done, total: None)
        return Sheet(book, class_id, tiny, task)

    return grade
