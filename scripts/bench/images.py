"""The image workloads: a resize, JPEGs to models' inputs, and one photo in a fresh process."""

import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from results import Row
from timing import HERE, best_seconds, output_of, run_tensa

PHOTO_COUNT, LARGE_COUNT = 64, 16

OWN_FUNCTION = f"""
local data, image = require "tensa.data", require "tensa.image"
local mean = tensa.tensor({{ 0.48145466, 0.4578275, 0.40821073 }}):reshape(3, 1, 1)
local std = tensa.tensor({{ 0.26862954, 0.26130258, 0.27577711 }}):reshape(3, 1, 1)
local normalize = tensa.fuse(function(x) return (x:cast "float32" / 255 - mean) / std end)
local size = {{ shortest_edge = 224, filter = "bicubic", crop = {{ 224, 224 }} }}
local loader = data.loader(tensa.range(0, {PHOTO_COUNT - 1}), function(number)
  return normalize(image.load(number .. ".jpg", {{ resize = size }}):permute(3, 1, 2))
end, {{ batch_size = {PHOTO_COUNT} }})
local function one_batch()
  for batch in loader:epoch() do return batch end
end
"""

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
    for i in range(LARGE_COUNT):
        make_photo(i, 1280, 960).save(folder / f"large{i}.jpg", quality=90)
    (folder / "qwen.json").write_text('{"image_processor_type": "Qwen2VLImageProcessor"}')
    (folder / "clip.json").write_text('{"image_processor_type": "CLIPImageProcessor"}')


def check(folder: Path, peer: str, tolerance: float) -> None:
    """Compares the results that tensa and the peer left."""
    own, other = (np.load(folder / f"{name}.npy").astype(float) for name in ["tensa", "peer"])
    if own.shape != other.shape or np.abs(own - other).max() > tolerance:
        raise SystemExit(f"tensa and {peer} disagree")


def time_warm(rows: list[Row], folder: Path, device: str, seconds: float) -> None:
    resize, batch, own, patches = rows

    def compare(
        row: Row, setup: str, statement: str, peers: dict[str, float], model: str = "clip"
    ) -> None:
        arguments = [setup, f"result = {statement}", "tensa.npy", "x=frame.npy"]
        row.keep("tensa", run_tensa(folder, device, seconds, *arguments).seconds)
        for peer, tolerance in peers.items():
            script = HERE / "time_images.py"
            other = output_of(sys.executable, script, peer, model, seconds, cwd=folder)
            check(folder, peer, tolerance)
            row.keep(peer, float(other))

    # The peers with a tolerance round their weights more coarsely than Pillow does.
    compare(
        resize,
        "local image = require 'tensa.image'",
        "image.resize(x, { shortest_edge = 256, filter = 'bicubic' })",
        {"Pillow": 0, "PyTorch": 2},
    )
    compare(
        batch,
        "local clip = require 'tensa.preprocess'.from_config('clip.json', { device = x.device })\n"
        f"local paths = {{}} for i = 1, {PHOTO_COUNT} do paths[i] = i - 1 .. '.jpg' end",
        "clip(paths).pixel_values",
        {"transformers, PIL": 0, "transformers, default": 0.04, "torchvision, threads": 0.04},
    )
    compare(own, OWN_FUNCTION, "one_batch()", {"torchvision, threads": 0.04})
    compare(
        patches,
        "local qwen = require 'tensa.preprocess'.from_config('qwen.json', { device = x.device })\n"
        f"local paths = {{}} for i = 1, {LARGE_COUNT} do paths[i] = 'large' .. i - 1 .. '.jpg' end",
        "qwen(paths).pixel_values",
        {"transformers, PIL": 0, "transformers, default": 0.04},
        "qwen",
    )


def time_fresh(row: Row, folder: Path, seconds: float) -> None:
    peer = "Pillow + NumPy"
    for name, interpreter, code, print_status in [
        ("tensa", ["lua5.4", "-e"], FRESH_LUA, 'print(io.open "/proc/self/status":read "a")'),
        (peer, [sys.executable, "-c"], FRESH_PYTHON, 'print(open("/proc/self/status").read())'),
    ]:
        run = partial(output_of, *interpreter, cwd=folder)
        row.keep(name, best_seconds(timeit.Timer(partial(run, code)), seconds))
        # A child's rusage would count this process's memory too.
        row.peaks[name] = int(run(code + print_status).split("VmHWM:")[1].split()[0]) * 1024
    check(folder, peer, 0)


def measure_images(folder: Path, device: str, seconds: float, rounds: int) -> list[Row]:
    make_inputs(folder)
    resize = Row("images", "resize u8 1080p to 256 high, bicubic")
    batch = Row("images", f"{PHOTO_COUNT} JPEGs of 500 x 375 to CLIP input")
    own = Row("images", "the same steps, as a function in data.loader")
    patches = Row("images", f"{LARGE_COUNT} JPEGs of 1280 x 960 to Qwen2-VL input")
    fresh = Row("images", "one photo, fresh process")
    for _ in range(rounds):
        print("timing images", file=sys.stderr)
        time_warm([resize, batch, own, patches], folder, device, seconds)
        time_fresh(fresh, folder, seconds)
    return [resize, batch, own, patches, fresh]
