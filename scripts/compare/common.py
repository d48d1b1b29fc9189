"""What the comparisons share: running tensa, and keeping score."""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import PIL
from numpy.typing import NDArray

Array = NDArray[Any]

PILLOW = "pillow13" if int(PIL.__version__.split(".")[0]) >= 13 else "pillow"  # its convention

PRELUDE = """
local tensa = require "tensa"
local image = require "tensa.image"
local augment = require "tensa.augment"
local preprocess = require "tensa.preprocess"
local device, folder = ...
local function drawing(...) return require "spec.support.recorded".drawing(...):to(device) end
local function input(i) return tensa.load(("%s/in%d.npy"):format(folder, i), {device = device}) end
local function output(i, t) tensa.save(("%s/out%d.npy"):format(folder, i), t) end
"""


def warn_about_pillow() -> None:
    """tensa follows these releases; others order the two passes of some resizes differently."""
    if not (12, 2) <= tuple(map(int, PIL.__version__.split(".")[:2])) < (13, 0):
        print(f"Pillow {PIL.__version__} may differ; to match, pip install 'pillow>=12.2,<13'")


def lua_string(text: object) -> str:
    return '"' + "".join(f"\\{byte:03d}" for byte in str(text).encode()) + '"'


def run_tensa(expressions: Sequence[str], device: str, inputs: Sequence[Array] = ()) -> list[Array]:
    """The values of Lua expressions, in which `input(i)` is inputs[i], on `device`."""
    with tempfile.TemporaryDirectory() as folder:
        for i, array in enumerate(inputs):
            np.save(Path(folder, f"in{i}.npy"), array)
        script = PRELUDE + "".join(f"output({i}, {code})\n" for i, code in enumerate(expressions))
        subprocess.run(["lua5.4", "-", device, folder], input=script, text=True, check=True)
        return [np.load(Path(folder, f"out{i}.npy")) for i in range(len(expressions))]


def difference(got: Array, expected: Array) -> float:
    if got.shape != expected.shape or got.dtype != expected.dtype:
        return np.inf
    return float(np.abs(got.astype(np.float64) - expected).max())


def summarize(expected: Array, got: Array, dtype: str = "") -> str:
    """For spec/support/recorded.lua: a digest if it is small and tensa is exact, else samples."""
    kind = f"{dtype or expected.dtype} [{' '.join(map(str, expected.shape))}]"
    if expected.size < 200_000 and expected.tobytes() == got.tobytes():
        return f"{kind} {hashlib.sha256(expected.tobytes()).hexdigest()[:12]}"
    flat = expected.astype(np.float64).ravel()
    values = [*flat[np.arange(12) * 1000003 % flat.size], flat.mean()]
    return f"{kind} {' '.join(f'{value:.7g}' for value in values)}"


def versions_of(*modules: Any) -> str:
    names = [f"{module.__name__} {module.__version__.split('+')[0]}" for module in modules]
    return ", ".join(names).replace("PIL", "Pillow")


def record(name: str, versions: str, rows: Sequence[Sequence[str]]) -> None:
    heading = f"# Recorded from {versions} by scripts/compare/{Path(sys.argv[0]).name}."
    Path("spec/recorded", name).write_text("\n".join([heading, *map("\t".join, rows), ""]))


class Score:
    def __init__(self) -> None:
        self.has_failed = False

    def check(
        self, name: str, got: Sequence[Array], expected: Sequence[Array], tolerance: float = 0
    ) -> None:
        gaps = [difference(*pair) for pair in zip(got, expected, strict=True)]
        passed = sum(gap <= tolerance for gap in gaps)
        self.has_failed |= passed < len(gaps)
        print(f"{name}: {passed} of {len(gaps)} within {tolerance}, worst {max(gaps):.3g}")

    def finish(self) -> None:
        sys.exit("FAILED" if self.has_failed else 0)
