"""Sweeps random dtypes, views and operations against NumPy, and lists where tensa is behind.

A case's size is that of its largest tensor. The sizes are log-uniform, from 1 KB to 1 GB.
"""

import argparse
import sys
import tempfile
import timeit
from pathlib import Path
from random import Random
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from random_cases import Case, draw_case
from report import print_table
from timing import best_seconds, time_tensa
from workloads import Workload, WrongResult

SIZES = ["1 KB", "10 KB", "100 KB", "1 MB", "10 MB", "100 MB", "1 GB"]
FIRST_DECADE = 3
BEHIND = 0.8
EXTRA_TURNS = 3
QUICK_SECONDS = 0.005


class Outcome(NamedTuple):
    ratio: float
    seconds: float
    band: int
    code: str


def measure(case: Case, device: str, seconds: float) -> tuple[float, float]:
    """The best times of tensa and NumPy. The case's files and arrays go when it is done."""
    with tempfile.TemporaryDirectory() as folder:
        workload = Workload("cliffs", case.spec, Path(folder))
        own = time_tensa(workload, device, seconds, check=True).seconds
        timer = timeit.Timer(workload.statement("numpy"), globals=workload.numpy_scope())
        other = best_seconds(timer, seconds)
        # A slow spell of the machine can outlast one measurement, so quick cases take more turns.
        for _ in range(EXTRA_TURNS if max(own, other) < QUICK_SECONDS else 0):
            own = min(own, time_tensa(workload, device, seconds, check=False).seconds)
            other = min(other, best_seconds(timer, seconds))
        return own, other


def summarise(title: str, outcomes: list[Outcome]) -> list[str]:
    ratios = [outcome.ratio for outcome in outcomes]
    mean = f"{geometric_mean(ratios):.2f}x" if ratios else ""
    return [title, str(len(ratios)), mean, str(sum(ratio < BEHIND for ratio in ratios))]


def print_outcomes(outcomes: list[Outcome]) -> None:
    lines = [
        summarise(f"{low} to {SIZES[band + 1]}", [each for each in outcomes if each.band == band])
        for band, low in enumerate(SIZES[:-1])
    ]
    header = ["size", "cases", "vs NumPy, geometric mean", f"under {BEHIND}x"]
    print_table(header, [*lines, summarise("all", outcomes)])
    print()
    for outcome in sorted(outcomes):
        if outcome.ratio < BEHIND:
            print(f"{outcome.code} -- {outcome.ratio:.2f}x, {outcome.seconds * 1e6:.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench/run cliffs", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--cases", type=int, default=180)
    add("--largest", choices=SIZES[1:], default=SIZES[-1], help="leave out larger cases")
    add("--device", default="cpu", help="tensa's device")
    add("--seconds", type=float, default=0.04, help="spent on each measurement")
    options = parser.parse_args()
    np.seterr(over="ignore", divide="ignore")  # some results are infinite on both sides

    random, outcomes, wrong = Random(options.seed), [], []
    for number in range(options.cases):
        if sys.stderr.isatty():
            print(f"case {number + 1} of {options.cases}", end="\r", file=sys.stderr)
        # The decades take turns, which keeps the run's length steady from seed to seed.
        band = number % SIZES.index(options.largest)
        case = draw_case(random, FIRST_DECADE + band)
        try:
            own, other = measure(case, options.device, options.seconds)
            outcomes.append(Outcome(other / own, own, band, case.one_liner()))
        except WrongResult as error:
            wrong.append(str(error))
    print_outcomes(outcomes)
    if wrong:
        raise SystemExit("\n".join(wrong))


if __name__ == "__main__":
    main()
