"""Prints a run's results as Markdown tables."""

from statistics import geometric_mean

from results import CPU_BACKEND, CUDA, GROWN, PEERS, REUSED, Results


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print()
    for cells in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(cells) + " |")


def show(figure: str, value: float) -> str:
    return f"{value:.0%}" if figure.startswith("of ") else f"{value:.2f}x"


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

    means = []
    for name in columns:
        found = [results.figures(row).get(name) for row in results.group(group)]
        if values := [value for value in found if value]:
            means.append(f"{show(name, geometric_mean(values))} {name}")
    print(f"\nGeometric means: {', '.join(means)}.")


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
