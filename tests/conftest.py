import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Tests never touch the user's own cache or secret. Parallel workers share one cache."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    # A fixed secret, so that students' own numbers are the same in every run.
    (base / "config").mkdir()
    (base / "config" / "secret").write_bytes(b"01" * 32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_CACHE", str(shared / "cache"))
        patch.setenv("GRADER_CONFIG", str(base / "config"))
        patch.delenv("GRADER_LANG", raising=False)
        yield


@pytest.fixture(scope="session", params=["native", "wasm"])
def sandbox_name(request):
    """Runs a test once in each sandbox. CI must have both."""
    from grader.sandbox import open_sandbox
    from grader.sandbox.interface import Unavailable

    try:
        open_sandbox(request.param).close()
    except Unavailable as error:
        if request.param in os.environ.get("GRADER_REQUIRE_SANDBOXES", ""):
            raise
        pytest.skip(str(error))
    return request.param
