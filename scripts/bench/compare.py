"""Runs each library in a process of its own, and prints the comparison as Markdown tables."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from pictures import compare_pictures
from workloads import Workload, load_workloads

HERE = Path(__file__).parent
PEERS = {"numpy": "NumPy", "torch": "PyTorch", "tensorflow": "TensorFlow", "opencv": "OpenCV"}


def output_of(*command: object) -> str:
    environment = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}
    return subprocess.check_output(list(map(str, command)), text=True, env=environment)


def time_tensa(workload: Workload, device: str, seconds: float) -> float:
    inputs = [f"{name}={path}" for name, path in workload.inputs().items()]
    code = [workload.setup("tensa"), workload.statement("tensa")]
    result = workload.file("tensa")
    best = output_of("lua5.4", HERE / "time_tensa.lua", device, seconds, *code, result, *inputs)
    workload.check("tensa", np.load(result) - workload.spec.get("from_one", False))
    result.unlink()
    return float(best)


def bytes_moved(workload: Workload, written: int) -> int:
    inputs = sum(np.load(path, mmap_mode="r").nbytes for path in workload.inputs().values())
    return int(workload.spec.get("read", inputs) + written)


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |")


def print_group(
    workloads: list[Workload], own: dict[str, float], peers: dict[str, Any], copy_rate: float
) -> None:
    is_small = workloads[0].group == "small"
    scale, unit, digits = (1e9, "ns", 0) if is_small else (1e3, "ms", 1)
    rival = "NumPy" if is_small else "fastest peer"
    header = [f"{workloads[0].group} ({unit})", "tensa", *PEERS.values(), f"vs {rival}"]
    header += [] if is_small else ["vs reused output", "of the limit"]
    print()
    print_row(header)
    print_row(["---"] + ["--:"] * (len(header) - 1))
    ratios = []
    for workload in workloads:
        found = {name: peer["results"].get(workload.name) for name, peer in peers.items()}
        times = {name: result["seconds"] for name, result in found.items() if result}
        seconds = own[workload.name]
        rivals = ["numpy"] if is_small else [name for name in PEERS if name in times]
        ratio = min(times[name] for name in rivals) / seconds
        if not workload.spec.get("aside"):
            ratios.append(ratio)
        cells = [workload.name, f"{seconds * scale:.{digits}f}"]
        cells += [f"{times[name] * scale:.{digits}f}" if name in times else "" for name in PEERS]
        cells.append(f"{ratio:.2f}x")
        if not is_small:
            limit = bytes_moved(workload, found["numpy"]["written"]) / copy_rate
            cells.append(f"{times['reused'] / seconds:.2f}x" if "reused" in times else "")
            cells.append(f"{limit / seconds:.0%}")
        print_row(cells)
    if ratios:
        print(f"\nGeometric mean: {geometric_mean(ratios):.2f}x; lowest: {min(ratios):.2f}x.")


def compare_tensors(workloads: list[Workload], folder: str, options: argparse.Namespace) -> None:
    peers: dict[str, Any] = {}
    own: dict[str, float] = {}
    # Taking turns keeps a slow spell of a shared machine from falling on one library alone.
    for _ in range(options.rounds):
        for library in [*PEERS, "reused"]:
            print(f"timing {library}", file=sys.stderr)
            arguments = [library, options.seconds, folder, *options.words]
            report = json.loads(output_of(sys.executable, HERE / "time_peer.py", *arguments))
            best = peers.setdefault(library, report)["results"]
            for name, result in report["results"].items():
                best[name]["seconds"] = min(best[name]["seconds"], result["seconds"])
        print("timing tensa", file=sys.stderr)
        for workload in workloads:
            seconds = time_tensa(workload, options.device, options.seconds)
            own[workload.name] = min(own.get(workload.name, seconds), seconds)

    print(", ".join(f"{title} {peers[name]['version']}" for name, title in PEERS.items()) + ".")
    print(f"A streaming copy moves {options.copy_rate / 1e9:.1f} GB/s.")
    for group in dict.fromkeys(workload.group for workload in workloads):
        members = [workload for workload in workloads if workload.group == group]
        print_group(members, own, peers, options.copy_rate)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench/run", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="run only these groups or workloads; or `pictures`"
    )
    parser.add_argument("--device", default="cpu", help="tensa's device; the peers use the CPU")
    parser.add_argument("--seconds", type=float, default=1, help="spent on each measurement")
    parser.add_argument("--rounds", type=int, default=1, help="turns that each library gets")
    parser.add_argument("--copy-rate", type=float, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        if workloads := load_workloads(Path(folder), options.words):
            compare_tensors(workloads, folder, options)
        if not options.words or "pictures" in options.words:
            compare_pictures(Path(folder), options.device, options.seconds)


if __name__ == "__main__":
    main()
