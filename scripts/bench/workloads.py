"""Reads workloads.toml, and makes and checks the workloads' data."""

import tomllib
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Workload:
    group: str
    spec: dict[str, Any]
    folder: Path

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    def setup(self, library: str) -> str:
        return str(self.spec.get("setup", {}).get(library, ""))

    def statement(self, library: str) -> str:
        """The code to time, which leaves its value in `result`. This works in Lua and Python."""
        if "result" in self.spec:
            return f"{self.spec[library]}; result = {self.spec['result']}"
        return f"result = {self.spec[library]}"

    def inputs(self) -> dict[str, Path]:
        """The input files, made on first use and shared between workloads."""
        paths = {}
        is_normal = self.spec.get("normal", False)
        for name, (dtype, *shape) in self.spec["inputs"].items():
            key = "-".join(map(str, [name, dtype, is_normal, *shape]))
            paths[name] = self.folder / f"{key}.npy"
            if not paths[name].exists():
                random = np.random.default_rng(zlib.crc32(key.encode()))
                values = random.normal(size=shape) if is_normal else random.uniform(0, 255, shape)
                np.save(paths[name], values.astype(dtype))
        return paths

    def file(self, label: str) -> Path:
        return self.folder / f"{label}-{zlib.crc32(self.name.encode())}.npy"

    def check(self, library: str, result: NDArray[Any]) -> None:
        """Compares with NumPy's result: exactly, unless the workload does arithmetic."""
        tolerance = 1e-4 if self.group == "arithmetic" else 0
        expected = np.load(self.file("numpy"))
        if result.shape != expected.shape or not np.allclose(
            result, expected, rtol=tolerance, atol=tolerance / 100
        ):
            raise SystemExit(f"{library} gave a wrong result for {self.name}")


def load_workloads(folder: Path, selection: list[str]) -> list[Workload]:
    """Those whose group or name contains a word of the selection; all, if that is empty."""
    groups = tomllib.loads(Path(__file__).with_name("workloads.toml").read_text())
    return [
        Workload(group, spec, folder)
        for group, specs in groups.items()
        for spec in specs
        if not selection or any(word in f"{group} {spec['name']}" for word in selection)
    ]
