"""The rule by which every library is timed, and the call that times tensa."""

import os
import subprocess
import timeit
from pathlib import Path
from typing import NamedTuple

import numpy as np
from workloads import Workload, WrongResult

HERE = Path(__file__).parent


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def output_of(*command: object, cwd: Path | None = None) -> str:
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}
    return subprocess.check_output(list(map(str, command)), text=True, env=environment, cwd=cwd)


def best_seconds(timer: timeit.Timer, budget: float, calls: int = 1) -> float:
    """The best time of one call. time_tensa.lua follows the same rule."""
    times: list[float] = []
    spent = 0.0
    # Five repeats at least, or two where five would take far longer than was asked for.
    while spent < budget or len(times) < 2 or (len(times) < 5 and spent < 20 * budget):
        times.append(timer.timeit(calls))
        spent += times[-1]
        # A fast call is timed in runs of 10 ms, which include collecting its garbage.
        if calls == 1 and times[-1] < 1e-4:
            return best_seconds(timer, budget, int(0.01 / timer.timeit(100) * 100) + 2)
    return min(times) / calls


def run_tensa(folder: Path, *arguments: object) -> Cost:
    seconds, peak = output_of("lua5.4", HERE / "time_tensa.lua", *arguments, cwd=folder).split()
    return Cost(float(seconds), int(peak))


def time_tensa(workload: Workload, device: str, seconds: float, *, check: bool) -> Cost:
    inputs = [f"{name}={path}" for name, path in workload.inputs().items()]
    code = [workload.setup("tensa"), workload.statement("tensa")]
    path = workload.file("tensa")
    cost = run_tensa(workload.folder, device, seconds, *code, path if check else "", *inputs)
    if check:
        result = np.load(path, mmap_mode="r")
        path.unlink()
        if not workload.accepts(result - 1 if workload.spec.get("from_one") else result):
            raise WrongResult(f"tensa on {device} gave a wrong result for {workload.name}")
    return cost
