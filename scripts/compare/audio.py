"""Compares audio.load with librosa.load, at several rates. Needs librosa, and tensa on Lua's path.

Usage: python scripts/compare/audio.py FILE...
"""

import math
import subprocess
import sys

import librosa
import numpy as np

RATES = [None, 8000, 16000, 22050, 48000]
TOLERANCE = 1e-5
LOAD = 'io.write(require "tensa.audio".load("/dev/stdin", { rate = %s }):to_bytes())'


def largest_difference(path: str, rate: int | None) -> float:
    """Infinite if the lengths differ."""
    with open(path, "rb") as file:
        command = ["lua5.4", "-e", LOAD % (rate or "nil")]
        output = subprocess.run(command, stdin=file, stdout=subprocess.PIPE).stdout
    got = np.frombuffer(output, np.float32)
    expected, _ = librosa.load(path, sr=rate)
    return float(np.abs(got - expected).max()) if got.shape == expected.shape else math.inf


def main(paths: list[str]) -> int:
    failed = 0
    for path in paths:
        gaps = {rate: largest_difference(path, rate) for rate in RATES}
        failed += max(gaps.values()) > TOLERANCE
        print(path, *(f"{rate or 'own rate'}: {gap:.2g}" for rate, gap in gaps.items()), sep="  ")
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
