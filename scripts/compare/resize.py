"""Compares image.resize with Pillow, torchvision, OpenCV and TensorFlow, on noise."""

import argparse
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import tensorflow as tf
import torch
from common import PILLOW, Array, Score, run_tensa
from PIL import Image
from torchvision.transforms.v2 import InterpolationMode, functional

FILTERS = ["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos"]

# Height and width, before and after. Pillow swaps its passes beyond 100 to 1.
EDGE_CASES = [
    (1080, 1920, 256, 455),
    (3000, 8, 100, 5),
    (8, 3000, 5, 100),
    (4000, 1, 7, 3),
    (800, 8, 90, 5),
    (801, 8, 90, 5),
    (1, 1, 40, 40),
    (64, 64, 32, 32),
    (50, 70, 50, 33),
    (50, 70, 33, 70),
    (50, 70, 50, 70),
    (300, 200, 1, 1),
]


def pillow(name: str, img: Array, height: int, width: int) -> Array:
    size, resample = (width, height), Image.Resampling[name.upper()]
    planes = [Image.fromarray(plane).resize(size, resample) for plane in img.transpose(2, 0, 1)]
    return np.stack(planes, axis=2)


def pillow_alpha(name: str, img: Array, height: int, width: int) -> Array:
    resample = Image.Resampling[name.upper()]
    return np.asarray(Image.fromarray(img).resize((width, height), resample))


def torchvision(name: str, antialias: bool, img: Array, height: int, width: int) -> Array:
    mode = InterpolationMode["NEAREST_EXACT" if name == "nearest" else name.upper()]
    planes = torch.from_numpy(img).permute(2, 0, 1).contiguous()
    result = functional.resize(planes, [height, width], mode, antialias=antialias)
    return np.asarray(result.permute(1, 2, 0))


def opencv(img: Array, height: int, width: int) -> Array:
    return np.asarray(cv2.resize(img, (width, height))).reshape(height, width, -1)


def tensorflow(img: Array, height: int, width: int) -> Array:
    return np.asarray(tf.image.resize(img, (height, width)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    random, score = np.random.default_rng(0), Score()
    shapes = EDGE_CASES + [tuple(random.integers(1, 300, 4).tolist()) for _ in range(60)]

    def noise(channels: list[int]) -> list[Array]:
        return [
            random.integers(0, 256, (*shape[:2], random.choice(channels)), np.uint8)
            for shape in shapes
        ]

    def compare(
        options: str, images: list[Array], reference: Callable[..., Array], tolerance: float = 0
    ) -> None:
        calls = [
            f"image.resize(input({i}), {{height = {height}, width = {width}, {options},"
            " layout = 'hwc'})"
            for i, (_, _, height, width) in enumerate(shapes)
        ]
        expected = [reference(x, *shape[2:]) for x, shape in zip(images, shapes, strict=True)]
        name = f"{images[0].dtype}, {options}"
        score.check(name, run_tensa(calls, device, images), expected, tolerance)

    levels, translucent = noise([1, 2, 3, 4, 5]), noise([2, 4])
    floats = [img.astype(np.float32) / 255 for img in levels]
    for name in FILTERS:
        options = f"convention = '{PILLOW}', filter = '{name}'"
        compare(options, levels, partial(pillow, name))
        compare(f"{options}, alpha = true", translucent, partial(pillow_alpha, name))
        compare(options, floats, partial(pillow, name), 2e-6)
    for name in ["nearest", "bilinear", "bicubic", "lanczos"]:
        for antialias in [True] if name == "lanczos" else [True, False]:
            options = f"convention = 'torchvision', filter = '{name}'"
            options += f", antialias = {str(antialias).lower()}"
            compare(options, levels, partial(torchvision, name, antialias))
            compare(options, floats, partial(torchvision, name, antialias), 2e-5)
    compare("convention = 'opencv'", levels, opencv, 1)
    compare("convention = 'opencv'", floats, opencv, 1e-4)
    compare("convention = 'tensorflow'", levels, tensorflow, 0.01)
    compare("convention = 'tensorflow'", floats, tensorflow, 0.01 / 255)
    score.finish()


if __name__ == "__main__":
    main()
