"""The picture workloads: a resize, JPEGs to CLIP's input, and one photo in a fresh process."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
PHOTO_COUNT = 64

FRESH_LUA = """
local clip = require "tensa.preprocess".from_config "clip.json"
require "tensa".save("tensa.npy", clip "0.jpg".pixel_values)
"""

FRESH_PYTHON = """
import numpy as np
from PIL import Image
photo = Image.open("0.jpg").convert("RGB").resize((298, 224), Image.BICUBIC).crop((37, 0, 261, 224))
mean = np.float32([0.48145466, 0.4578275, 0.40821073])
std = np.float32([0.26862954, 0.26130258, 0.27577711])
np.save("peer.npy", ((np.asarray(photo, np.float32) / 255 - mean) / std).transpose(2, 0, 1)[None])
"""


def make_photo(seed: int, width: int, height: int) -> Image.Image:
    """Noise at every scale, which compresses about as well as a photograph does."""
    random = np.random.default_rng(seed)
    levels = np.full((height, width, 3), 128.0)
    for cell in [1, 2, 4, 8, 16, 32, 64, 128]:
        grain = random.integers(0, 256, (height // cell + 1, width // cell + 1, 3), np.uint8)
        smooth = Image.fromarray(grain).resize((width, height), Image.Resampling.BICUBIC)
        levels += (np.asarray(smooth) - 128.0) * 0.1 * cell**0.3
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def make_inputs(folder: Path) -> None:
    np.save(folder / "frame.npy", np.asarray(make_photo(0, 1920, 1080)))
    for i in range(PHOTO_COUNT):
        make_photo(i, 500, 375).save(folder / f"{i}.jpg", quality=90)
    (folder / "clip.json").write_text('{"image_processor_type": "CLIPImageProcessor"}')


def output_of(folder: Path, *command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, cwd=folder)


def check(folder: Path, peer: str, tolerance: float) -> None:
    """Compares the results that tensa and the peer left."""
    own, other = (np.load(folder / f"{name}.npy").astype(float) for name in ["tensa", "peer"])
    if own.shape != other.shape or np.abs(own - other).max() > tolerance:
        raise SystemExit(f"tensa and {peer} disagree")


def print_row(workload: str, own: float, peer: str, other: float) -> None:
    print(f"| {workload} | {own * 1e3:.2f} | {peer} | {other * 1e3:.2f} | {other / own:.2f}x |")


def compare_warm(folder: Path, device: str, seconds: float) -> None:
    def compare(workload: str, setup: str, statement: str, peers: dict[str, float]) -> None:
        lua = [HERE / "time_tensa.lua", device, seconds, setup, f"result = {statement}"]
        own = float(output_of(folder, "lua5.4", *lua, "tensa.npy", "x=frame.npy"))
        for peer, tolerance in peers.items():
            other = output_of(folder, sys.executable, HERE / "time_pictures.py", peer, seconds)
            check(folder, peer, tolerance)
            print_row(workload, own, peer, float(other))

    # The peers with a tolerance round their weights more coarsely than Pillow does.
    compare(
        "resize u8 1080p to 256 high, bicubic",
        "local image = require 'tensa.image'",
        "image.resize(x, { shortest_edge = 256, filter = 'bicubic' })",
        {"Pillow": 0, "PyTorch": 2},
    )
    compare(
        f"{PHOTO_COUNT} JPEGs of 500 x 375 to CLIP input",
        "local clip = require 'tensa.preprocess'.from_config('clip.json', { device = x.device })\n"
        f"local paths = {{}} for i = 1, {PHOTO_COUNT} do paths[i] = i - 1 .. '.jpg' end",
        "clip(paths).pixel_values",
        {"transformers, PIL": 0, "transformers, default": 0.04, "torchvision, threads": 0.04},
    )


def time_process(folder: Path, seconds: float, *command: str) -> float:
    times: list[float] = []
    while len(times) < 5 or sum(times) < seconds:
        start = time.perf_counter()
        output_of(folder, *command)
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes(status: str) -> float:
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def compare_fresh(folder: Path, seconds: float) -> None:
    lua, python = ["lua5.4", "-e"], [sys.executable, "-c"]
    own = time_process(folder, seconds, *lua, FRESH_LUA)
    other = time_process(folder, seconds, *python, FRESH_PYTHON)
    check(folder, "Pillow + NumPy", 0)
    print_row("one photo, fresh process", own, "Pillow + NumPy", other)
    # A child's rusage would count this process's memory too.
    own_status = output_of(folder, *lua, FRESH_LUA + 'print(io.open "/proc/self/status":read "a")')
    status = output_of(folder, *python, FRESH_PYTHON + 'print(open("/proc/self/status").read())')
    print(
        f"\nThe fresh process peaks at {peak_megabytes(own_status):.1f} MB,"
        f" and the peer's at {peak_megabytes(status):.1f} MB."
    )


def compare_pictures(folder: Path, device: str, seconds: float) -> None:
    make_inputs(folder)
    print("\n| pictures (ms) | tensa | peer | its time | vs peer |")
    print("| --- | --: | --- | --: | --: |")
    compare_warm(folder, device, seconds)
    compare_fresh(folder, seconds)
