import pytest

from tests.helpers import write_files
from tests.portal.tools import COURSE, Server, Teacher


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("course"), COURSE)


@pytest.fixture(scope="session")
def server(course, tmp_path_factory):
    """One portal for most tests: each makes a class of its own."""
    with Server(tmp_path_factory.mktemp("data"), "--course", course, "--jobs", 2) as server:
        yield server


@pytest.fixture(scope="session")
def teacher(server):
    return Teacher(server)


@pytest.fixture
def group(teacher):
    return teacher.new_class("Eleve A", "Eleve B")


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    """A portal on the bundled course, which has hand calculations."""
    with Server(tmp_path_factory.mktemp("data"), "--jobs", 1) as server:
        yield server
