"""A teacher's class, a crowd, and a cluster. Reports and the class report, similarity included,
are in every time."""

import io
import json
import zipfile
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.submissions import make
from benchmarks.timing import CORES, Timing, batch, row, write_class


def moodle_zip(sources: list[str]) -> bytes:
    """With a wrapping folder, litter, inner zips, duplicates, notebooks, and a PDF for code."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for index, source in enumerate(sources):
            folder = f"TP/Élève {index + 1:02}_{100 + index}_assignsubmission_file"
            for name, data in _handed_in(index, source).items():
                archive.writestr(f"{folder}/{name}", data)
            archive.writestr(f"__MACOSX/{folder}/._kppv.py", b"\0\5\26\7")
    return out.getvalue()


def _handed_in(index: int, source: str) -> dict[str, str | bytes]:
    match index % 12:
        case 1:
            inner = io.BytesIO()
            with zipfile.ZipFile(inner, "w") as archive:
                archive.writestr("tp/kppv.py", source)
            return {"tp.zip": inner.getvalue()}
        case 3:
            return {"kppv.py": source, "kppv (1).py": source, "notes.pdf": b"%PDF-1.4"}
        case 5:
            cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []}]
            notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
            return {"kppv.ipynb": notebook, ".ipynb_checkpoints/kppv-checkpoint.ipynb": notebook}
        case 7:
            return {"KPPV.PY": source.replace("\n", "\r\n").encode("cp1252", "replace")}
    return {"kppv.pdf": b"%PDF-1.4"} if index == 20 else {"kppv.py": source}


def a_class(work: Path, seed: int) -> None:
    source = work / "class.zip"
    source.write_bytes(moodle_zip(make(35, seed)))
    batch(source, work / "warming")
    first = median(batch(source, work / f"class{n}").seconds for n in range(5))
    again = median(batch(source, work / "class0").seconds for _run in range(5))
    row("`batch`, 35 students, messy Moodle zip", f"{first:.2f} s", "2 s", first < 2)
    row("`batch`, the same again, unchanged", f"{again:.2f} s", "0.5 s", again < 0.5)


def a_crowd(work: Path, seed: int) -> None:
    for count in (10, 1000, 10_000):
        write_class(work / f"files{count}", make(count, seed + count))
    _warming, small, large = (
        batch(work / f"files{n}", work / f"out{n}") for n in (10, 1000, 10_000)
    )
    ratio = large.seconds / small.seconds
    measured = f"{large.seconds:.0f} s: {ratio:.1f} × 1,000 files; {large.megabytes:.0f} MB"
    row("`batch`, 10,000 files", measured, "12 ×; 1 GB", ratio <= 12 and large.megabytes < 1000)
    if find_spec("distributed"):
        _on_dask(work, small)


def _on_dask(work: Path, local: Timing) -> None:
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=CORES, **options) as cluster:
        timing = batch(work / "files1000", work / "dask", "--scheduler", cluster.scheduler_address)
    if len({(work / out / "grades.csv").read_bytes() for out in ("dask", "out1000")}) > 1:
        raise SystemExit("The cluster gave other marks.")
    measured = f"{timing.seconds:.1f} s: {timing.seconds / local.seconds:.2f} × local workers"
    row("`batch`, 1,000 files, local Dask cluster", measured)
