"""Runs inside WebAssembly while the snapshot is made. Whatever it imports is there for free."""

import gc
import marshal
import os
import pickle
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourcelessFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import wit_world

PRELOADED = """
    abc array ast bisect cmath collections collections.abc contextlib copy csv dataclasses datetime
    decimal doctest encodings.cp1252 encodings.latin_1 encodings.utf_8_sig enum fractions functools
    heapq inspect io itertools json math numbers operator pathlib pprint queue random re sqlite3
    statistics string tempfile textwrap time traceback typing unicodedata unittest warnings
""".split()  # noqa: SIM905
# Nothing that a student could use: they need a screen, a terminal or pip.
LEFT_OUT = ("__pycache__", "idlelib", "turtledemo", "ensurepip", "venv", "pydoc_data", "config-")
LIBRARY = "/python"
HERE = Path(__file__).parent


def export_library(target: Path) -> frozenset[str]:
    """Put the standard library's sources in a zip, for the worker. Returns their paths."""
    zipfile = import_module("zipfile")
    with zipfile.ZipFile(target, "w") as archive:
        for folder, folders, names in os.walk(LIBRARY):
            folders[:] = [name for name in folders if not name.startswith(LEFT_OUT)]
            for path in (f"{folder}/{name}" for name in names if name.endswith(".py")):
                archive.writestr(zipfile.ZipInfo(path), Path(path).read_bytes())
        return frozenset(archive.namelist())


def set_pytest_aside(folder: str) -> dict[str, ModuleType]:
    """Import pytest, then take it out of `sys.modules`: as in the native sandbox, only the tests
    of a `beside` group can import it."""
    sys.path.append(folder)
    config = import_module("_pytest.config")
    # These two need a debugger and signals, which WebAssembly lacks.
    plugins = config.get_config(["-pno:debugging", "-pno:faulthandler"]).pluginmanager
    vars(import_module("pytest")).update(ready_plugins=plugins)
    for name in ("_pytest._argcomplete", "packaging.version", "unittest.mock", "runpy"):
        import_module(name)
    names = [n for n, m in sys.modules.items() if str(vars(m).get("__file__")).startswith(folder)]
    return {name: sys.modules.pop(name) for name in names}


class Bundle:
    """Imports the guest's modules."""

    def __init__(self, sources: dict[str, bytes]) -> None:
        self.code = {name: compile(text, f"<{name}>", "exec") for name, text in sources.items()}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.code:
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=any(n.startswith(f"{name}.") for n in self.code))

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == "_guest.suites.beside":
            sys.modules.update(PYTEST)
        exec(self.code[module.__name__], vars(module))


class LibraryFolder:
    """Finds the modules of one folder of the standard library. A sandbox has no such folder."""

    def __init__(self, folder: str) -> None:
        if not f"{folder}/".startswith(f"{LIBRARY}/"):
            raise ImportError  # This is how a hook leaves a folder to the next one.
        self.folder = folder

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        stem = f"{self.folder}/{name.rpartition('.')[2]}"
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if path in SOURCES:
                return spec_from_file_location(name, path, loader=LibraryLoader(name, path))
        return None


class LibraryLoader(SourcelessFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(wit_world.bytecode(self.path).encode("latin-1"))
        return code


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def version(self) -> str:
        return sys.version.split()[0]

    def translate(self, path: str, source: str) -> str:
        return marshal.dumps(compile(source.encode("latin-1"), path, "exec")).decode("latin-1")

    def serve(self) -> None:
        inside.serve(wit_world.exchange)


gc.disable()
sys.dont_write_bytecode = True
for module in PRELOADED:
    import_module(module)
PYTEST = set_pytest_aside(str(HERE / "packages"))
SOURCES = export_library(HERE / "library.zip")
sys.meta_path.insert(0, Bundle(pickle.loads((HERE / "guest.pickle").read_bytes())))
inside = import_module("_guest.inside")
inside.prepare(wit_world.pause)
import_module("_guest.runner").preload_proxy()
gc.enable()
gc.collect()
gc.freeze()  # A collection would otherwise copy every page of the snapshot.
sys.path[:] = [LIBRARY]
sys.path_hooks.insert(0, LibraryFolder)
sys.path_importer_cache.clear()
os.environ.clear()
