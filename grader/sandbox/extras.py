"""How to add an optional part, wherever the grader was installed from."""

from importlib import metadata

from packaging.requirements import Requirement

from grader.version import DISTRIBUTION


def install_command(extra: str) -> str:
    """It names what the extra needs. The grader's own name could be anyone's on a public index."""
    needed = (
        f'"{r.name}{r.specifier}"'
        for r in map(Requirement, metadata.requires(DISTRIBUTION) or ())
        if r.marker and "extra" in str(r.marker) and r.marker.evaluate({"extra": extra})
    )
    return "pip install " + " ".join(needed)
