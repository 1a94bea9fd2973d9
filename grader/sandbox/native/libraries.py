"""What can be imported: the standard library and what the exercise declares, and nothing else."""

import re
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from grader.sandbox.native.on_demand import offer_suites

# Imported once, here, rather than in every child.
COMMON = """
    bisect collections copy csv dataclasses datetime encodings.cp1252 encodings.utf_8_sig functools
    heapq itertools math operator statistics string
""".split()  # noqa: SIM905
# What pytest imports as it starts, and what its tests often do.
FOR_PYTEST = ("_pytest._argcomplete", "packaging.version", "unittest.mock", "runpy")


class Missing(Exception):
    """A declared library is not installed."""


def preload(libraries: list[str]) -> dict[str, list[str]]:
    """Import the libraries, so that no student is charged for it. Returns the paths of each
    top-level package that they are made of or depend on."""
    for name in COMMON:
        import_module(name)
    if not libraries:
        return {}
    for name in libraries:
        if not find_spec(name):
            raise Missing(name)
    packages = _with_dependencies(libraries)
    # A library must not pull in optional ones, which would then differ between machines.
    sys.meta_path.insert(0, _Only(set(packages)))
    for name in libraries:
        for part in getattr(import_module(name), "__all__", ()):
            with suppress(ImportError):  # Most public names are not modules.
                import_module(f"{name}.{part}")
    if "pytest" in libraries:
        _prepare_pytest()
    with suppress(ImportError):
        _remember_thread_pools(import_module("threadpoolctl").ThreadpoolController)
    return packages


def _prepare_pytest() -> None:
    """Do once, for the tests that run beside students' code, what pytest does at every start."""
    for name in FOR_PYTEST:
        import_module(name)
    plugins = import_module("_pytest.config").get_plugin_manager()
    vars(import_module("pytest")).update(ready_plugins=plugins)


def _remember_thread_pools(controller: Any) -> None:
    """Each new controller would look for them in /proc, which a confined process cannot read."""
    found = controller().lib_controllers
    controller.__init__ = lambda self: setattr(self, "lib_controllers", list(found))


def _with_dependencies(libraries: list[str]) -> dict[str, list[str]]:
    from importlib import metadata

    def canonical(name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()

    owners = {
        package: set(map(canonical, distributions))
        for package, distributions in metadata.packages_distributions().items()
    }
    needed = [distribution for name in libraries for distribution in owners.get(name, ())]
    for distribution in needed:
        with suppress(metadata.PackageNotFoundError):
            for line in metadata.requires(distribution) or ():
                name = canonical(re.split(r"[^\w.-]", line)[0])
                if "extra" not in line.partition(";")[2] and name not in needed:
                    needed.append(name)
    names = {*libraries, *(p for p in owners if p.isidentifier() and owners[p] & set(needed))}
    specs = [spec for name in names - {"__pycache__", "grader"} if (spec := find_spec(name))]
    return {s.name: list(s.submodule_search_locations or [s.origin or ""]) for s in specs}


class _Only:
    """Refuses every installed package but these, until `hide_the_rest` takes them off the path."""

    def __init__(self, packages: set[str]) -> None:
        self.allowed = packages | sys.stdlib_module_names

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and name not in self.allowed and not name.startswith("_"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def hide_the_rest(standard: list[str], packages: dict[str, list[str]]) -> None:
    for name in packages:
        with suppress(ImportError):
            import_module(name)
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, _Only)]
    sys.path[:] = standard
    offer_suites()
    sys.dont_write_bytecode = True
    for name in list(sys.modules):
        if name.partition(".")[0] in ("grader", "landlock"):
            _hidden.append(sys.modules.pop(name))


_hidden: list[object] = []  # Our own modules stay alive, out of `import`'s reach.
