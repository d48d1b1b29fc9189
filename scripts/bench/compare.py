"""Runs each library in a process of its own, and prints the comparison as Markdown tables.

The groups are movement, small, cached, arithmetic, images, text, opencl and scaling.
For a random sweep against NumPy, see `scripts/bench/run cliffs --help`, and for each array
function, `scripts/bench/run functions --help`.
"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from images import measure_images
from report import print_report
from results import CPU_BACKEND, CUDA, GROWN, PEERS, REUSED, Results, Row
from text import measure_text
from timing import HERE, output_of, time_tensa
from workloads import Workload, load_workloads

LABELS = {**PEERS, "reused": REUSED, "cuda": CUDA}
TENSORFLOW_PYTHON = os.environ.get("TENSA_TENSORFLOW_PYTHON", sys.executable)

PRINT_DEVICE_NAME = """
local tensa = require "tensa"
local devices = tensa.devices()
local id = #devices > 1 and tensa.zeros({ 1 }, nil, %s).device
for _, device in ipairs(devices) do
  if device.id == id then io.write(device.name) end
end
"""


class Bench:
    """In each round the libraries take turns, so that no slow spell falls on one of them alone."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.results = Results(options.words)

    def add_rows(self, workloads: list[Workload]) -> dict[str, Row]:
        rows = {
            each.title: Row(each.group, each.name, each.bytes_moved() * (each.group != "small"))
            for each in workloads
        }
        self.results.rows += rows.values()
        return rows

    def time_peer(self, library: str, titles: list[str], rows: dict[str, Row]) -> None:
        print(f"timing {LABELS[library]}", file=sys.stderr)
        arguments = [library, self.options.seconds, self.folder, *titles]
        python = TENSORFLOW_PYTHON if library == "tensorflow" else sys.executable
        report = json.loads(output_of(python, HERE / "time_peer.py", *arguments))
        if library in PEERS:
            self.results.versions[PEERS[library]] = report["version"]
        for title, seconds in report["seconds"].items():
            rows[title].keep(LABELS[library], seconds)

    def against_peers(self, workloads: list[Workload]) -> None:
        options, results, rows = self.options, self.results, self.add_rows(workloads)
        for turn in range(options.rounds):
            for library in [*PEERS, "reused"]:
                if titles := [each.title for each in workloads if library in each.spec]:
                    self.time_peer(library, titles, rows)
            print("timing tensa", file=sys.stderr)
            results.copy_rate = max(results.copy_rate, float(output_of(options.copy_program)))
            for workload in workloads:
                cost = time_tensa(workload, options.device, options.seconds, check=turn == 0)
                rows[workload.title].keep("tensa", cost.seconds)

    def on_opencl(self, workloads: list[Workload]) -> None:
        options, results = self.options, self.results
        opencl = "opencl" if options.device == "cpu" else options.device
        results.device_name = output_of("lua5.4", "-e", PRINT_DEVICE_NAME % json.dumps(opencl))
        if not results.device_name:
            return
        rows = self.add_rows(workloads)
        for turn in range(options.rounds):
            print("timing OpenCL", file=sys.stderr)
            command = [HERE / "probe_device.py", results.device_name, options.seconds]
            probe = json.loads(output_of(sys.executable, *command))
            results.device_is_gpu = probe["is_gpu"]
            results.device_copy_rate = max(results.device_copy_rate, probe["copy_rate"])
            for workload in workloads:
                for label, device in {"tensa": opencl, CPU_BACKEND: "cpu"}.items():
                    cost = time_tensa(workload, device, options.seconds, check=turn == 0)
                    rows[workload.title].keep(label, cost.seconds)
            if probe["has_cuda"]:
                self.time_peer("cuda", list(rows), rows)

    def scaling(self, workload: Workload) -> None:
        print(f"timing {workload.title}", file=sys.stderr)
        options, row = self.options, Row(workload.group, workload.name)
        # Gigabytes of files, which go before the next workload's come.
        with tempfile.TemporaryDirectory() as folder:
            for turn in range(options.rounds):
                for label, growth in {"tensa": 1, GROWN: 10}.items():
                    sized = replace(workload, folder=Path(folder), growth=growth)
                    cost = time_tensa(sized, options.device, options.seconds, check=turn == 0)
                    row.keep(label, cost.seconds)
                    row.peaks[label] = cost.peak_bytes
        self.results.rows.append(row)

    def run(self) -> Results:
        options = self.options
        chosen = [
            workload
            for workload in load_workloads(self.folder)
            if not options.words or any(word in workload.title for word in options.words)
        ]
        has_images = not options.words or "images" in options.words
        has_text = not options.words or "text" in options.words
        if not chosen and not has_images and not has_text:
            raise SystemExit(f"No group or workload matches {' or '.join(options.words)}.")
        if workloads := [each for each in chosen if each.group not in ("opencl", "scaling")]:
            self.against_peers(workloads)
        if has_images:
            settings = (options.device, options.seconds, options.rounds)
            self.results.rows += measure_images(self.folder, *settings)
        if has_text:
            self.results.rows += measure_text(self.folder, options.seconds, options.rounds)
        if workloads := [each for each in chosen if each.group == "opencl"]:
            self.on_opencl(workloads)
        for workload in chosen:
            if workload.group == "scaling":
                self.scaling(workload)
        return self.results


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench/run", description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", help="run only these groups, or workloads with one in their name")
    add("--device", default="cpu", help="tensa's device; the peers use the CPU")
    add("--seconds", type=float, default=1, help="spent on each measurement")
    add("--rounds", type=int, default=1, help="turns that each library gets")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the ratios to the fastest peer")
    add("--json", type=Path, metavar="FILE", help="save the measurements")
    add("--from-json", type=Path, metavar="FILE", help="report saved measurements; run nothing")
    add("--copy-program", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.from_json and (options.words or not options.from_json.is_file()):
        parser.error("--from-json takes a file that --json wrote, and no words")
    for path in (options.chart, options.json):
        if path and not path.parent.is_dir():
            parser.error(f"cannot write {path}: there is no folder {path.parent}")
    return options


def main() -> None:
    options = parse_options()
    if options.from_json:
        results = Results.load(options.from_json)
    else:
        with tempfile.TemporaryDirectory() as folder:
            results = Bench(options, Path(folder)).run()
    if options.json:
        results.save(options.json)
    print_report(results)
    if options.chart:
        from chart import draw_chart  # matplotlib is slow to load

        draw_chart(results, options.chart)


if __name__ == "__main__":
    main()
