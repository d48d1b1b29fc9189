"""Draws each workload's ratio to its fastest peer."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from results import Results

GROUPS = {
    "movement": "Movement",
    "cached": "One image, in the cache",
    "small": "Small calls",
    "arithmetic": "Arithmetic",
    "images": "Images",
    "text": "Text",
}
# Mid tones, which read on both light and dark pages; the background is left clear.
INK, AHEAD, BEHIND = "#777e87", "#2f81d6", "#e0662b"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tensa",  # the same figures give the same file
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
}


def draw_chart(results: Results, path: Path) -> None:
    lines: list[tuple[str, float | None]] = []
    for group, heading in GROUPS.items():
        if rows := results.group(group):
            lines.append((heading, None))
            lines += [(row.name, results.figures(row)["vs fastest peer"]) for row in rows]
    ratios = [ratio for _, ratio in lines if ratio]
    if not ratios:
        raise SystemExit(f"Nothing to chart: that takes a workload of {', '.join(GROUPS)}.")
    low, high = min(*ratios, 0.7) / 1.5, max(*ratios, 2) * 1.5

    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(5.2, 0.19 * len(lines)))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xscale="log", xlim=(low, high), ylim=(len(lines) - 0.3, -0.3))
        axes.set_axis_off()
        margin, foot = axes.get_yaxis_transform(), len(lines) + 0.6
        for y, (name, ratio) in enumerate(lines):
            weight = "normal" if ratio else "bold"
            axes.text(-0.01, y, name, transform=margin, ha="right", va="center", weight=weight)
            if ratio:
                colour, side, gap = (AHEAD, "left", 1.03) if ratio >= 1 else (BEHIND, "right", 0.97)
                axes.barh(y, ratio - 1, left=1, height=0.7, color=colour)
                axes.text(ratio * gap, y, f"{ratio:.2f}", ha=side, va="center", color=colour)
        for tick in (2.0**power for power in range(-6, 9) if low < 2.0**power < high):
            axes.axvline(tick, color=INK, lw=1, alpha=1 if tick == 1 else 0.2, zorder=0)
            axes.text(tick, foot, f"{tick:g}x", ha="center")
        caption = "The fastest peer's time over tensa's: right of 1x, tensa is ahead"
        axes.text(0.5, foot + 1.2, caption, transform=margin, ha="center")
        figure.savefig(path, transparent=True, bbox_inches="tight", metadata={"Date": None})
