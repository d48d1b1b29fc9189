"""Compares tensa's image processors with transformers' PIL backend on models' own configs, and its
presets with the tools that they come from. Every value must be equal."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from common import Array, Score, lua_string, run_tensa, warn_about_pillow
from PIL import Image, ImageOps
from torchvision.models import ResNet50_Weights
from transformers import AutoImageProcessor


def upright(path: Path) -> Image.Image:
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def call(constructor: str, argument: object, paths: list[Path], output: str) -> str:
    inputs = ", ".join(map(lua_string, paths))
    processor = f"preprocess.{constructor}({lua_string(argument)}, {{device = device}})"
    return f"{processor}{{{inputs}}}.{output}"


def compare_config(score: Score, config: Path, images: list[Path], device: str) -> None:
    reference = AutoImageProcessor.from_pretrained(config, backend="pil")
    calls, expected = [], []
    for batch in [[path] for path in images] + [images[::4]]:
        for name, value in reference(list(map(upright, batch)), return_tensors="pt").items():
            calls.append(call("from_config", config, batch, name))
            expected.append(np.asarray(value))
    score.check(config.name, run_tensa(calls, device), expected)


def imagenet(img: Image.Image) -> Array:
    return np.asarray(ResNet50_Weights.IMAGENET1K_V1.transforms()(img))


def yolo(img: Image.Image) -> Array:
    scale = min(640 / img.height, 640 / img.width)
    height, width = round(img.height * scale), round(img.width * scale)
    top, left = (640 - height) // 2, (640 - width) // 2
    boxed = np.full((640, 640, 3), 114, np.float32)
    boxed[top : top + height, left : left + width] = cv2.resize(np.asarray(img), (width, height))
    return (boxed / 255).transpose(2, 0, 1)


def caffe(img: Image.Image) -> Array:
    levels = np.asarray(img.resize((224, 224), Image.Resampling.NEAREST), np.float32)
    return levels[..., ::-1] - np.array([103.939, 116.779, 123.68], np.float32)


PRESETS: list[Callable[[Image.Image], Array]] = [imagenet, yolo, caffe]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--configs", type=Path, nargs="*", default=[])
    parser.add_argument("--images", type=Path, nargs="+", required=True)
    options = parser.parse_args()
    warn_about_pillow()
    score = Score()
    for config in options.configs:
        compare_config(score, config, options.images, options.device)
    for preset in PRESETS:
        code = call("preset", preset.__name__, options.images, "pixel_values")
        expected = [preset(upright(path)) for path in options.images]
        score.check(preset.__name__, list(run_tensa([code], options.device)[0]), expected)
    score.finish()


if __name__ == "__main__":
    main()
