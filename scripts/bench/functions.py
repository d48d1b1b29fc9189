"""Times each array function beside NumPy on a million elements, and lists where tensa is behind."""

import argparse
import re
import tempfile
import time
import timeit
import tomllib
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from report import print_table
from timing import best_seconds, time_tensa
from workloads import Workload

BEHIND = 0.9
TURNS = 3
# After a call, the threads of NumPy's OpenBLAS keep the cores busy for about 0.1 s.
REST_SECONDS = 0.15


def read_workloads(folder: Path) -> list[Workload]:
    listed = tomllib.loads(Path(__file__).with_name("functions.toml").read_text())
    workloads = []
    for name, (own, other, *traits) in listed["calls"].items():
        words = set(re.findall(r"\w+", own))
        prepared = [pair for word, pair in listed["setup"].items() if word in words]
        setup = {"tensa": " ".join(f"local {pair[0]}" for pair in prepared)}
        setup["numpy"] = "\n".join(pair[1] for pair in prepared)
        words |= set(re.findall(r"\w+", setup["tensa"]))
        inputs = {word: form for word, form in listed["inputs"].items() if word in words}
        spec = {"name": name, "tensa": own, "numpy": other, "inputs": inputs, "setup": setup}
        spec.update(tolerance=0.02, **dict.fromkeys(traits, True))
        workloads.append(Workload("functions", spec, folder))
    return workloads


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench/run functions", description=__doc__)
    parser.add_argument("names", nargs="*", help="all by default")
    parser.add_argument("--seconds", type=float, default=0.04, help="spent on each measurement")
    options = parser.parse_args()
    np.seterr(all="ignore")

    lines, ratios = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for workload in read_workloads(Path(folder)):
            if options.names and workload.name not in options.names:
                continue
            timer = timeit.Timer(workload.statement("numpy"), globals=workload.numpy_scope())
            own = other = float("inf")
            for turn in range(TURNS):
                time.sleep(REST_SECONDS)
                cost = time_tensa(workload, "cpu", options.seconds, check=turn == 0)
                own, other = (
                    min(own, cost.seconds),
                    min(other, best_seconds(timer, options.seconds)),
                )
            ratios[workload.name] = other / own
            lines.append(
                [workload.name, f"{own * 1e3:.3f}", f"{other * 1e3:.3f}", f"{other / own:.2f}x"]
            )
    print_table(["function", "tensa, ms", "NumPy, ms", "vs NumPy"], lines)
    print(f"\ngeometric mean: {geometric_mean(ratios.values()):.2f}x")
    print(f"under {BEHIND}x:", *(name for name, ratio in ratios.items() if ratio < BEHIND))


if __name__ == "__main__":
    main()
