"""Prints a run's results as Markdown tables, and scores them against targets.toml."""

import re
import tomllib
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from results import CPU_BACKEND, CUDA, GROWN, PEERS, REUSED, Results

Target = dict[str, Any]

TARGETS: list[Target] = tomllib.loads(Path(__file__).with_name("targets.toml").read_text())[
    "target"
]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print()
    for cells in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(cells) + " |")


def show(figure: str, value: float) -> str:
    if figure == "peak memory":
        return f"{value:.1f} MB"
    return f"{value:.0%}" if figure.startswith("of ") else f"{value:.2f}x"


def values_for(results: Results, target: Target) -> list[float]:
    if target.get("gpu", results.device_is_gpu) != results.device_is_gpu:
        return []
    chosen = [
        results.figures(row)
        for row in results.group(target["group"])
        if re.search(target.get("only", ""), row.name)
        and not ("without" in target and re.search(target["without"], row.name))
    ]
    return [figures[target["figure"]] for figures in chosen if target["figure"] in figures]


def print_group(results: Results, group: str, libraries: list[str], columns: list[str]) -> None:
    units = {"small": (1e9, "ns", 0), "cached": (1e6, "µs", 1)}
    scale, unit, digits = units.get(group, (1e3, "ms", 2))
    lines = []
    for row in results.group(group):
        times, figures = row.seconds, results.figures(row)
        cells = [f"{times[name] * scale:.{digits}f}" if name in times else "" for name in libraries]
        cells += [show(name, figures[name]) if name in figures else "" for name in columns]
        lines.append([row.name, *cells])
    print_table([f"{group} ({unit})", *libraries, *columns], lines)

    means = [target for target in TARGETS if target["group"] == group and "mean" in target]
    for target in [*means, {"group": group, "title": group, "figure": f"vs {REUSED}"}]:
        if values := values_for(results, target):
            print(
                f"\nGeometric mean of {target['title']}, {target['figure']}:"
                f" {geometric_mean(values):.2f}x; lowest: {min(values):.2f}x."
            )


def print_by_peer(results: Results, group: str) -> None:
    rows = results.group(group)
    lines = [
        [row.name, f"{own * 1e3:.2f}", peer, f"{time * 1e3:.2f}", f"{time / own:.2f}x"]
        for row in rows
        for peer, time in row.seconds.items()
        if peer != "tensa" and (own := row.seconds["tensa"])
    ]
    print_table([f"{group} (ms)", "tensa", "peer", "its time", "vs peer"], lines)


def print_images(results: Results) -> None:
    print_by_peer(results, "images")
    rows = results.group("images")
    peaks = [f"{name} {peak / 1e6:.1f} MB" for row in rows for name, peak in row.peaks.items()]
    print(f"\nPeak memory of the fresh process: {', '.join(peaks)}.")


def print_opencl(results: Results) -> None:
    kind = "a GPU" if results.device_is_gpu else "not a GPU"
    print(
        f"\nThe OpenCL device is {results.device_name}, {kind}."
        f" Its own copy moves {results.device_copy_rate / 1e9:.1f} GB/s."
    )
    libraries, columns = ["tensa", CPU_BACKEND], ["times the CPU backend's"]
    if results.device_is_gpu:
        columns.append("of its copy rate")
    if any(CUDA in row.seconds for row in results.rows):
        libraries.append(CUDA)
        columns.append(f"vs {CUDA}")
    print_group(results, "opencl", libraries, columns)


def print_scaling(results: Results) -> None:
    lines = []
    for row in results.group("scaling"):
        figures = results.figures(row)
        times = [f"{row.seconds[label] * 1e3:.1f}" for label in ("tensa", GROWN)]
        peaks = [f"{row.peaks[label] / 1e6:.0f}" for label in ("tensa", GROWN)]
        time, memory = (show(name, figures[name]) for name in ("time growth", "memory growth"))
        lines.append([row.name, *times, time, *peaks, memory])
    header = ["ms", "at 10x", "time growth", "peak MB", "at 10x", "memory growth"]
    print_table(["scaling", *header], lines)


def print_scorecard(results: Results) -> None:
    bounds: dict[str, tuple[str, Any]] = {
        "mean": ("geometric mean", geometric_mean),
        "least": ("at least", min),
        "most": ("at most", max),
    }
    lines = []
    for target in TARGETS:
        figure, values = target["figure"], values_for(results, target)
        for key, (wording, summarise) in bounds.items():
            if key not in target:
                continue
            cells = [f"{target['title']}: {figure}", f"{wording} {show(figure, target[key])}"]
            if values:
                value = summarise(values)
                is_met = value <= target[key] if key == "most" else value >= target[key]
                lines.append([*cells, show(figure, value), "met" if is_met else "**missed**"])
            elif not results.words:
                lines.append([*cells, "", "not measured"])
    if lines and results.words:
        print("\nThe scorecard counts only the workloads above.")
    if lines:
        print_table(["scorecard", "target", "measured", "verdict"], lines)


def print_report(results: Results) -> None:
    if results.versions:
        print(", ".join(f"{name} {version}" for name, version in results.versions.items()) + ".")
        print(f"A streaming copy moves {results.copy_rate / 1e9:.1f} GB/s.")
    large = ["vs fastest peer", f"vs {REUSED}", "of the limit"]
    groups = {"movement": large, "small": ["vs NumPy"], "cached": large[:1], "arithmetic": large}
    for group, columns in groups.items():
        if results.group(group):
            print_group(results, group, ["tensa", *PEERS.values()], columns)
    if results.group("images"):
        print_images(results)
    if results.group("text"):
        print_by_peer(results, "text")
    if results.device_name:
        print_opencl(results)
    elif results.device_name is not None:
        print("\nThere is no OpenCL device, so its table is left out.")
    if results.group("scaling"):
        print_scaling(results)
    print_scorecard(results)
