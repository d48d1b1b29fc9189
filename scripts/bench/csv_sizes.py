#!/usr/bin/env python3
"""Loads CSV files of growing size, checks their columns, and prints CPU time and peak memory.

Usage: scripts/bench/csv_sizes.py [MEGABYTES...]    250 500 1000 by default; needs a build
"""

import csv
import io
import random
import subprocess
import sys
import tempfile
from pathlib import Path

RUN = Path(__file__).resolve().parents[1] / "run"
BLOCK_ROWS = 10_000
WORDS = ["alpha", "beta,", '"gamma"', "δέλτα", "line\nbreak", "omega"]

LOAD = """
local start = os.clock()
local columns = tensa.load(%r)
local seconds = os.clock() - start
local peak = io.open "/proc/self/status":read "a":match "VmHWM:%%s*(%%d+)"
print(seconds, peak, #columns.id, columns.id:sum(), columns.x[-1]//1 | 0, #columns.text[-1])
"""

Row = tuple[int, float, str, str, str]


def make_rows() -> list[Row]:
    draw = random.Random(1)
    return [
        (
            draw.randrange(10**9),
            draw.gauss(0, 1000),
            f"{draw.random() * 100:.2f}",
            f"{draw.randrange(10**5):06}",
            " ".join(draw.choices(WORDS, k=draw.randrange(1, 12))),
        )
        for _ in range(BLOCK_ROWS)
    ]


def measure(path: Path, rows: list[Row], megabytes: int) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    block = text.getvalue().encode()
    blocks = max(megabytes * 10**6 // len(block), 1)
    with path.open("wb") as file:
        file.write(b"id,x,price,code,text\r\n")
        file.writelines([block] * blocks)
    seconds, peak, *found = subprocess.check_output([RUN, "-e", LOAD % str(path)]).split()
    last = rows[-1]
    ids = blocks * sum(row[0] for row in rows)
    if list(map(int, found)) != [blocks * BLOCK_ROWS, ids, last[1] // 1, len(last[4].encode())]:
        sys.exit(f"the columns are wrong at {megabytes} MB")
    size = path.stat().st_size
    print(
        f"{size / 1e6:6.0f} MB  {float(seconds):6.2f} s  {size / 1e6 / float(seconds):4.0f} MB/s"
        f"  peak {int(peak) * 1024 / size:.2f} times the file"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sample = make_rows()
        for argument in sys.argv[1:] or ["250", "500", "1000"]:
            measure(Path(folder) / "table.csv", sample, int(argument))
