"""Puts images in FOLDER/GROUP/NAME, and their pixels in FOLDER/expected/GROUP/NAME.VARIANT.

The pixels are Pillow's, after a line that gives their shape, unless a case says otherwise.
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

FOLDER = Path(sys.argv[1])
MODES = {"rgb": "RGB", "gray": "L", "rgba": "RGBA"}
HEIGHT, WIDTH = 37, 53
random = np.random.default_rng(1)


def noise(channels, depth=8):
    return random.integers(0, 1 << depth, (HEIGHT, WIDTH, channels), np.uint16)


def img(mode):
    samples = noise(Image.getmodebands(mode)).astype(np.uint8)
    return Image.frombytes(mode, (WIDTH, HEIGHT), samples.tobytes())


def encode(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def write(name, content):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_bytes(content)


def expect(name, variant, pixels):
    pixels = np.atleast_3d(np.asarray(pixels))
    write(f"expected/{name}.{variant}", b"%d %d %d\n" % pixels.shape + pixels.tobytes())


def add(name, content, like=None):
    """`like` is a clean file that shows the same image."""
    write(name, content)
    image = Image.open(io.BytesIO(like or content))
    expect(name, "stored", Image.open(io.BytesIO(like or content)).convert("RGB"))
    image = ImageOps.exif_transpose(image)
    for variant, mode in MODES.items():
        expect(name, variant, image.convert(mode))
