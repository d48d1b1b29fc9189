"""What a run measured, and the figures that follow from it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

PEERS = {"numpy": "NumPy", "torch": "PyTorch", "tensorflow": "TensorFlow", "opencv": "OpenCV"}
REUSED, CUDA, CPU_BACKEND = "reused output", "PyTorch on CUDA", "CPU backend"
GROWN = "ten times the size"


@dataclass
class Row:
    group: str
    name: str
    moved: int = 0  # bytes read and written
    seconds: dict[str, float] = field(default_factory=dict)
    peaks: dict[str, int] = field(default_factory=dict)

    def keep(self, label: str, seconds: float) -> None:
        self.seconds[label] = min(seconds, self.seconds.get(label, seconds))


@dataclass
class Results:
    words: list[str]
    rows: list[Row] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    copy_rate: float = 0
    device_name: str | None = None
    device_is_gpu: bool = False
    device_copy_rate: float = 0

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        fields = json.loads(path.read_text())
        return Results(**{**fields, "rows": [Row(**row) for row in fields["rows"]]})

    def group(self, name: str) -> list[Row]:
        return [row for row in self.rows if row.group == name]

    def figures(self, row: Row) -> dict[str, float]:
        """By the names that the tables use."""
        own = row.seconds["tensa"]
        if row.group == "scaling":
            return {
                "time growth": row.seconds[GROWN] / own,
                "memory growth": row.peaks[GROWN] / row.peaks["tensa"],
            }
        ratios = {label: time / own for label, time in row.seconds.items() if label != "tensa"}
        figures = {f"vs {label}": ratio for label, ratio in ratios.items()}
        if row.group == "opencl":
            figures["times the CPU backend's"] = own / row.seconds[CPU_BACKEND]
            figures["of its copy rate"] = row.moved / self.device_copy_rate / own
            return figures
        figures["vs fastest peer"] = min(ratios[label] for label in ratios if label != REUSED)
        if row.moved:
            figures["of the limit"] = row.moved / self.copy_rate / own
        return figures
