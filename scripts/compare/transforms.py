"""Compares tensa.image's transforms and boxes with torchvision's, on Pillow images, and resize with
torchvision's on tensors. Run it from the repository's root."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import PIL
import torch
import torchvision
import torchvision.transforms.functional as F
from common import PILLOW, Array, Score, difference, record, run_tensa, summarize, versions_of
from PIL import Image
from torchvision import ops
from torchvision.transforms import InterpolationMode, RandAugment
from torchvision.transforms.autoaugment import _apply_op
from torchvision.transforms.v2.functional import resize
from torchvision.utils import draw_bounding_boxes

# What it tests, a Lua expression, the reference's result, and the largest difference allowed.
Case = tuple[str, str, Array, float]

MODES = {name: InterpolationMode[name.upper()] for name in ["nearest", "bilinear", "bicubic"]}
SIZES = [(37, 52), (64, 64), (301, 33)]


def tensa_value(code: str) -> Array:
    return run_tensa([code], "cpu")[0]


def on_pillow(transform: Callable[..., Any], img: Array, *args: Any, **options: Any) -> Array:
    drawing = Image.fromarray(img[..., 0] if img.shape[2] == 1 else img)
    return np.atleast_3d(np.asarray(transform(drawing, *args, **options)))


def warps(x: str, img: Array) -> Iterator[Case]:
    for name, mode in MODES.items():
        for angle in [0, 17.5, -45, 90, 180, 270, 400]:
            for expand in [False, True]:
                options = f"filter = '{name}', expand = {str(expand).lower()}, value = 9"
                expected = on_pillow(F.rotate, img, angle, mode, expand, fill=9)
                yield "rotate", f"image.rotate({x}, {angle}, {{{options}}})", expected, 0
        code = f"image.rotate({x}, 30, {{filter = '{name}', center = {{3, 20}}}})"
        yield "rotate", code, on_pillow(F.rotate, img, 30, mode, center=[3, 20]), 0
        for angle, move, scale, shear in [
            (0, [5, -3], 1, [0, 0]),
            (0, [0.5, 0], 0.7, [0, 0]),
            (20, [2, 4], 1.3, [10, -5]),
            (3, [0, 0], 0.001, [0, 0]),
        ]:
            options = f"angle = {angle}, translate = {move}, scale = {scale}, shear = {shear}"
            code = f"image.affine({x}, {{{options}, filter = '{name}'}})"
            expected = on_pillow(F.affine, img, angle, move, scale, shear, mode)
            yield "affine", code.replace("[", "{").replace("]", "}"), expected, 0


def colors(x: str, img: Array) -> Iterator[Case]:
    yield "grayscale", f"image.grayscale({x})", on_pillow(F.rgb_to_grayscale, img), 0
    for name in ["brightness", "contrast", "saturation", "hue"]:
        for amount in [-0.5, -0.13, 0, 0.3] if name == "hue" else [0, 0.35, 1, 1.7]:
            expected = on_pillow(getattr(F, f"adjust_{name}"), img, amount)
            yield "adjust", f"image.adjust({x}, {{{name} = {amount}}})", expected, 0
    # torchvision adds a square's products in one sum, so a few values round the other way.
    yield "blur", f"image.blur({x}, 5)", on_pillow(F.gaussian_blur, img, 5), 1
    code = f"image.blur({x}, {{3, 9}}, {{sigma = {{0.5, 2}}}})"
    yield "blur", code, on_pillow(F.gaussian_blur, img, [9, 3], [2, 0.5]), 1


def rand_augment(x: str, img: Array) -> Iterator[Case]:
    """Each result must be one of torchvision's changes, and all of those must turn up."""
    codes = [
        f"augment.rand_augment({x}, tensa.random({seed}), {{count = 1, magnitude = 13}})"
        for seed in range(90)
    ]
    results = run_tensa(codes, "cpu")
    for name, (amounts, _) in RandAugment()._augmentation_space(31, img.shape[:2]).items():
        amount = float(amounts[13]) if amounts.ndim else 0.0
        expected = on_pillow(_apply_op, img, name, amount, MODES["nearest"], None)
        gaps = [difference(result, expected) for result in results]
        yield "rand_augment", codes[int(np.argmin(gaps))], expected, 0


def resizes(x: str, img: Array) -> Iterator[Case]:
    planes = torch.from_numpy(img).permute(2, 0, 1).contiguous()
    filters = {**MODES, "nearest": InterpolationMode.NEAREST_EXACT}
    filters["lanczos"] = InterpolationMode.LANCZOS
    for height, width in [(16, 21), (90, 33), (37, 700), (1, 1)]:
        size = f"height = {height}, width = {width}"
        for name, mode in filters.items():
            for antialias in [True] if name in ["lanczos", "nearest"] else [True, False]:
                options = f"convention = 'torchvision', antialias = {str(antialias).lower()}"
                for code, source in [(x, planes), (f"{x} / 255", planes / 255)]:
                    result = resize(source, [height, width], mode, antialias=antialias)
                    call = f"image.resize({code}, {{{size}, filter = '{name}', {options}}})"
                    tolerance = 2e-6 if source.is_floating_point() else 0
                    yield "resize as torchvision", call, result.permute(1, 2, 0).numpy(), tolerance
        call = f"image.resize({x}, {{{size}, filter = 'bicubic', convention = '{PILLOW}'}})"
        yield f"resize as {PILLOW}", call, on_pillow(Image.Image.resize, img, (width, height)), 0


def boxes() -> Iterator[Case]:
    sides = "(tensa.random(1):uniform({200, 4}, nil, device) * 60 - {9, 9, -7, -7})"
    corners, scores = f"image.convert_boxes({sides}, 'xywh', 'xyxy')", f"{sides}:sum(2)"
    xyxy = ops.box_convert(torch.from_numpy(tensa_value(sides)), "xywh", "xyxy")
    ranks = torch.from_numpy(tensa_value(scores))
    for old, new in [("xywh", "xyxy"), ("xyxy", "cxcywh"), ("cxcywh", "xywh")]:
        expected = ops.box_convert(xyxy, old, new).numpy()
        yield "convert_boxes", f"image.convert_boxes({corners}, '{old}', '{new}')", expected, 0
    code = f"image.box_iou({corners}, {corners}[{{{{1, 7}}}}])"
    yield "box_iou", code, ops.box_iou(xyxy, xyxy[:7]).numpy(), 0
    for limit in [0, 0.3, 0.7]:
        kept = ops.nms(xyxy, ranks, limit)
        yield "nms", f"image.nms({corners}, {scores}, {limit})", kept.numpy() + 1, 0
        kept = ops.batched_nms(xyxy, ranks, torch.arange(1, 201) % 3, limit)
        code = f"image.nms({corners}, {scores}, {limit}, {{classes = tensa.range(1, 200) % 3}})"
        yield "nms", code, kept.numpy() + 1, 0
    planes = torch.from_numpy(tensa_value("drawing(64, 70)")).permute(2, 0, 1)
    for width in [1, 3]:
        drawn = draw_bounding_boxes(planes, xyxy[:9], colors=(1, 2, 3), width=width)
        options = f"colors = {{{{1, 2, 3}}}}, width = {width}"
        code = f"image.draw_boxes(drawing(64, 70), {corners}[{{{{1, 9}}}}], {{{options}}})"
        yield "draw_boxes", code, drawn.permute(1, 2, 0).numpy(), 0


def all_cases() -> Iterator[tuple[Case, bool]]:
    """With whether to record each."""
    sources = [f"drawing({height}, {width})" for height, width in SIZES] + ["drawing(20, 31, 1)"]
    for x in sources:
        img = tensa_value(x)
        for group in [warps, colors, resizes]:
            for at, case in enumerate(group(x, img)):
                is_tall_resize = x == sources[2] and "pillow" in case[0]
                yield case, is_tall_resize or x == sources[0] and (group is colors or at % 5 == 2)
    # Here a weight on the border, before its neighbour is added to it, decides the precision.
    options = "height = 200, width = 40, filter = 'bicubic', convention = 'torchvision'"
    code = f"image.resize(drawing(201, 40), {{{options}, antialias = false}})"
    planes = torch.from_numpy(tensa_value("drawing(201, 40)")).permute(2, 0, 1)
    result = resize(planes, [200, 40], MODES["bicubic"], antialias=False).permute(1, 2, 0)
    yield ("resize as torchvision", code, result.numpy(), 0), True
    pale = "drawing(37, 52, 3, true)"
    yield from ((case, True) for case in [*rand_augment(pale, tensa_value(pale)), *boxes()])
    every = "tensa.range(0, (1 << 24) - 1, 1, 'int32', device):reshape(4096, 4096, 1)"
    every = f"({every} >> {{0, 8, 16}} & 255):cast 'uint8'"
    expected = on_pillow(partial(F.adjust_hue, hue_factor=0.2), tensa_value(every))
    yield ("hue of every colour", f"image.adjust({every}, {{hue = 0.2}})", expected, 0), False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--record", action="store_true", help="rewrite what the specs check")
    options = parser.parse_args()
    cases, are_kept = zip(*all_cases(), strict=True)
    results = run_tensa([case[1] for case in cases], options.device)
    score, rows = Score(), []
    for name, tolerance in sorted({(case[0], case[3]) for case in cases}):
        chosen = [i for i, case in enumerate(cases) if (case[0], case[3]) == (name, tolerance)]
        score.check(name, [results[i] for i in chosen], [cases[i][2] for i in chosen], tolerance)
        for i in chosen:
            if are_kept[i]:
                rows.append([name, cases[i][1], summarize(cases[i][2], results[i])])
    if options.record and not score.has_failed:
        record("transforms.tsv", versions_of(torchvision, PIL), rows)
    score.finish()


if __name__ == "__main__":
    main()
