"""Times `grader batch` as a teacher runs it: `python -m benchmarks.classroom [--quick]`.

A messy Moodle zip of 35, warm, then unchanged; 1,000 files against 10,000, with the memory of all
processes together; and the 1,000 again on a local Dask cluster. Reports and the class report,
similarity included, are in every time.
"""

import argparse
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.submissions import make


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, pages shared between processes counted once
    parent_cpu: float  # of the command's own process, which no number of workers shortens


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


def batch(source: Path, out: Path, *options: str, watch: bool = False) -> Timing:
    """Watching memory costs a little time, so the short runs go without."""
    command = [sys.executable, "-m", "grader", "batch", source, "--exercise", "kppv", "--out", out]
    start, peak, cpu = time.perf_counter(), 0, 0.0
    process = psutil.Popen([*command, *options], stdout=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            cpu = sum(process.cpu_times()[:2])
            peak = max(peak, sum(map(_memory, [process, *process.children(recursive=True)])))
        time.sleep(0.2)
    if process.wait():
        raise SystemExit("The batch failed.")
    return Timing(time.perf_counter() - start, peak / 1e6, cpu)


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return 0


def marks(out: Path) -> bytes:
    return (out / "grades.csv").read_bytes()


def a_class(scratch: Path, seed: int) -> None:
    source = scratch / "class.zip"
    source.write_bytes(moodle_zip(make(35, seed)))
    batch(source, scratch / "warming")
    first = min(batch(source, scratch / f"class{n}").seconds for n in range(3))
    again = min(batch(source, scratch / "class0").seconds for _n in range(3))
    print(f"35 students, messy Moodle zip, warm  {first:6.2f} s  (target 2)")
    print(f"the same again, unchanged            {again:6.2f} s  (target 0.5)")


def a_crowd(scratch: Path, count: int, seed: int) -> Timing:
    source = scratch / f"files{count}"
    source.mkdir()
    for index, text in enumerate(make(count, seed)):
        (source / f"eleve_{index:05}.py").write_text(text, encoding="utf-8")
    timing = batch(source, scratch / f"out{count}", watch=True)
    print(
        f"{f'{count:,} files':36} {timing.seconds:6.2f} s  {count / timing.seconds:.0f} a second, "
        f"{timing.megabytes:.0f} MB, {1000 * timing.parent_cpu / count:.1f} ms each in the parent"
    )
    return timing


def on_dask(scratch: Path, count: int, local: Timing) -> None:
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=os.cpu_count(), **options) as cluster:
        out = scratch / "dask"
        timing = batch(scratch / f"files{count}", out, "--scheduler", cluster.scheduler_address)
    if marks(out) != marks(scratch / f"out{count}"):
        raise SystemExit("The cluster gave other marks.")
    print(
        f"{f'{count:,} files, local Dask cluster':36} {timing.seconds:6.2f} s  "
        f"{timing.seconds / local.seconds:.2f} times the local workers' time, same marks"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="100 and 1,000 files instead")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    count = 100 if options.quick else 1000
    print(f"seed {options.seed}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        a_class(scratch, options.seed)
        small = a_crowd(scratch, count, options.seed + 1)
        large = a_crowd(scratch, 10 * count, options.seed + 2)
        ratio = large.seconds / small.seconds
        print(f"ten times the files took {ratio:.1f} times as long (target 12)")
        if find_spec("distributed"):
            on_dask(scratch, count, small)


if __name__ == "__main__":
    main()
