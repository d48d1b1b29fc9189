"""Reads workloads.toml, and makes and checks the workloads' data."""

import math
import tomllib
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

# Large inputs repeat a block. Its length is prime, so a misplaced element still shows.
BLOCK = 1_000_003


class WrongResult(SystemExit):
    """Ends the run with its message, unless it is caught."""


@dataclass(frozen=True)
class Workload:
    group: str
    spec: dict[str, Any]
    folder: Path
    growth: int = 1  # multiplies the first axis of each input

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def title(self) -> str:
        return f"{self.group} {self.name}"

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
        for name, (dtype, first, *rest) in self.spec["inputs"].items():
            shape = [first * self.growth, *rest]
            key = "-".join(map(str, [name, dtype, is_normal, *shape]))
            paths[name] = self.folder / f"{key}.npy"
            if not paths[name].exists():
                random = np.random.default_rng(zlib.crc32(key.encode()))
                count = min(BLOCK, math.prod(shape))
                block = random.normal(size=count) if is_normal else random.uniform(0, 255, count)
                np.save(paths[name], np.resize(block.astype(dtype), shape))
        return paths

    def file(self, label: str) -> Path:
        return self.folder / f"{label}-{zlib.crc32(self.title.encode())}-{self.growth}.npy"

    def scope(self, library: str, **variables: Any) -> dict[str, Any]:
        """The variables that a Python library's statement sees, after its setup."""
        scope = {"np": np, "ml_dtypes": ml_dtypes, **variables}
        exec(self.setup("python") + "\n" + self.setup(library), scope)
        return scope

    def numpy_scope(self) -> dict[str, Any]:
        return self.scope("numpy", **{name: np.load(path) for name, path in self.inputs().items()})

    def expected(self) -> NDArray[Any]:
        """NumPy's result. An `exact` statement stands in where the timed one rounds too much."""
        path = self.file("expected")
        if not path.exists():
            scope = self.numpy_scope()
            exec(self.statement("exact" if "exact" in self.spec else "numpy"), scope)
            np.save(path, scope["result"])
        array: NDArray[Any] = np.load(path, mmap_mode="r")
        return array.view(ml_dtypes.bfloat16) if array.dtype.kind == "V" else array

    def accepts(self, result: NDArray[Any]) -> bool:
        expected, tolerance = self.expected(), self.spec.get("tolerance", 0)
        if result.shape != expected.shape:
            return False
        # In pieces, since allclose makes several temporaries of its operands' size.
        count = result.size // BLOCK + 1
        pieces = (np.array_split(array.ravel(), count) for array in (result, expected))
        return all(
            np.array_equal(found, wanted) or np.allclose(found, wanted, tolerance, tolerance / 100)
            for found, wanted in zip(*pieces, strict=True)
        )

    def bytes_moved(self) -> int:
        inputs = sum(np.load(path, mmap_mode="r").nbytes for path in self.inputs().values())
        return int(self.spec.get("read", inputs) + self.expected().nbytes)


def load_workloads(folder: Path) -> list[Workload]:
    workloads: list[Workload] = []
    groups = tomllib.loads(Path(__file__).with_name("workloads.toml").read_text())
    for group, specs in groups.items():
        for spec in specs:
            spec["tolerance"] = 1e-4 if group in ("arithmetic", "cached") else 0
            members = [group, *spec.get("also", []), *(["opencl"] if group == "movement" else [])]
            workloads += [Workload(member, spec, folder) for member in members]
    return workloads
