"""Compares tensa's image processors with transformers' PIL backend, and its presets with the
tools that they come from. Every value must be equal."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from common import Array, Score, lua_string, run_tensa, warn_about_pillow
from PIL import Image, ImageOps
from torchvision.models import ResNet50_Weights
from transformers import AutoImageProcessor

FAMILIES = ["ViT", "ConvNext", "CLIP", "Siglip", "Bit", "Detr"]

# Class defaults, legacy spellings and nulls, each tried on every family.
VARIANTS: list[dict[str, Any]] = [
    {},
    {"size": 97},
    {"size": 400},
    {"size": [61, 93]},
    {"size": {"height": 61, "width": 93}, "resample": 0},
    {"size": {"shortest_edge": 90, "longest_edge": 120}, "resample": 1},
    {"size": {"max_height": 90, "max_width": 120}, "resample": 4},
    {"size": 97, "max_size": 130, "resample": 5},
    {"size": 97, "default_to_square": True},
    {"size": 97, "default_to_square": False},
    {"size": 97, "default_to_square": None},
    {"size": 97, "do_center_crop": True, "crop_size": 97},
    {"size": 97, "do_center_crop": True, "crop_size": {"height": 120, "width": 50}},
    {"size": 97, "do_center_crop": None, "do_rescale": None},
    {"size": 97, "do_normalize": False, "rescale_factor": 1 / 127.5},
    {"size": 97, "do_normalize": False, "do_rescale": False},
    {"size": 97, "image_mean": 0.3, "image_std": 0.7},
    {"size": 97, "do_pad": True},
    {"size": 97, "do_pad": True, "pad_size": {"height": 230, "width": 240}},
    {"size": 97, "pad_and_return_pixel_mask": False},
    {"size": 97, "use_square_size": True},
    {"size": 97, "crop_pct": 0.95},
    {"size": 97, "crop_pct": None},
    {"size": None},
    {"resample": None},
    {"do_resize": False},
]

# Gives an empty tensor where tensa raises.
OR_REFUSED = """(function()
  local ok, result = pcall(function() return %s end)
  return ok and result or tensa.zeros {0}
end)()"""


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
        for name, value in reference(list(map(upright, batch)), return_tensors="np").items():
            calls.append(call("from_config", config, batch, name))
            expected.append(value)
    score.check(config.name, run_tensa(calls, device), expected)


def compare_variants(score: Score, family: str, img: Path, device: str) -> None:
    """tensa may refuse a config, but must never give something that transformers does not."""
    with tempfile.TemporaryDirectory() as folder:
        calls, expected = [], []
        for i, settings in enumerate(VARIANTS):
            config = Path(folder, f"{i}.json")
            config.write_text(
                json.dumps({"feature_extractor_type": f"{family}FeatureExtractor", **settings})
            )
            calls.append(OR_REFUSED % call("from_config", config, [img], "pixel_values"))
            try:
                reference = AutoImageProcessor.from_pretrained(config, backend="pil")
                expected.append(reference(upright(img), return_tensors="np").pixel_values)
            except (ValueError, TypeError, AttributeError):
                expected.append(np.zeros(0, np.float32))
        results = run_tensa(calls, device)
    accepted = [i for i, result in enumerate(results) if result.size or not expected[i].size]
    for i in sorted(set(range(len(VARIANTS))) - set(accepted)):
        print(f"  tensa refuses {VARIANTS[i]}")
    kept = [results[i] for i in accepted if results[i].size]
    score.check(f"{family} variants", kept, [expected[i] for i in accepted if results[i].size])


def imagenet(img: Image.Image) -> Array:
    return np.asarray(ResNet50_Weights.IMAGENET1K_V1.transforms()(img))


def yolo(img: Image.Image) -> Array:
    scale = min(640 / img.height, 640 / img.width)
    height, width = round(img.height * scale), round(img.width * scale)
    top, left = (640 - height) // 2, (640 - width) // 2
    boxed = np.full((640, 640, 3), 114, np.float32)
    boxed[top : top + height, left : left + width] = cv2.resize(
        np.asarray(img), (width, height)
    )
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
    for family in FAMILIES:
        compare_variants(score, family, options.images[-1], options.device)
    for preset in PRESETS:
        code = call("preset", preset.__name__, options.images, "pixel_values")
        expected = [preset(upright(path)) for path in options.images]
        score.check(preset.__name__, list(run_tensa([code], options.device)[0]), expected)
    score.finish()


if __name__ == "__main__":
    main()
