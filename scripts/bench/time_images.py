"""Times one peer of images.py, in the folder that it filled, and leaves the result in peer.npy.

Usage: time_images.py PEER MODEL SECONDS
"""

import os
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import torch
from images import LARGE_COUNT, PHOTO_COUNT
from PIL import Image
from timing import best_seconds
from torchvision.io import decode_image
from torchvision.transforms import InterpolationMode, v2
from transformers import AutoImageProcessor

Work = Callable[[], Any]

PEER, MODEL, SECONDS = sys.argv[1:]
PATHS = {
    "clip": [f"{i}.jpg" for i in range(PHOTO_COUNT)],
    "qwen": [f"large{i}.jpg" for i in range(LARGE_COUNT)],
}[MODEL]


def pillow() -> Work:
    frame = Image.fromarray(np.load("frame.npy"))
    return lambda: frame.resize((455, 256), Image.Resampling.BICUBIC)


def pytorch() -> Work:
    """With channels last, which is its fast path."""
    frame = torch.from_numpy(np.load("frame.npy"))[None].permute(0, 3, 1, 2)
    resize = partial(torch.nn.functional.interpolate, mode="bicubic", antialias=True)
    return lambda: resize(frame, (256, 455))[0].permute(1, 2, 0)


def transformers(backend: str | None) -> Work:
    model = AutoImageProcessor.from_pretrained(f"{MODEL}.json", backend=backend)
    return lambda: model([Image.open(path) for path in PATHS], return_tensors="pt").pixel_values


def torchvision() -> Work:
    """A thread to each core, and a photo to each thread."""
    clip = AutoImageProcessor.from_pretrained("clip.json")
    steps = v2.Compose(
        [
            v2.Resize(224, InterpolationMode.BICUBIC),
            v2.CenterCrop(224),
            v2.ToDtype(torch.float32, scale=True),
            v2.Normalize(clip.image_mean, clip.image_std, inplace=True),
        ]
    )
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    return lambda: torch.stack(list(pool.map(lambda path: steps(decode_image(path)), PATHS)))


PEERS: dict[str, Callable[[], Work]] = {
    "Pillow": pillow,
    "PyTorch": pytorch,
    "transformers, PIL": partial(transformers, "pil"),
    "transformers, default": partial(transformers, None),
    "torchvision, threads": torchvision,
}


def main() -> None:
    work = PEERS[PEER]()
    np.save("peer.npy", np.asarray(work()))
    print(best_seconds(timeit.Timer(work), float(SECONDS)))


if __name__ == "__main__":
    main()
