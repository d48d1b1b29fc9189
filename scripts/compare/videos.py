"""Compares the video families with transformers."""

import argparse
import tempfile
from typing import Any

import numpy as np
import transformers
from common import Score, lua_string, run_tensa

CHANGES: dict[str, list[dict[str, Any]]] = {
    "Qwen2VL": [
        {"min_pixels": 3136, "max_pixels": 20000, "temporal_patch_size": 3, "resample": 2},
        {"patch_size": 16, "merge_size": 1, "do_normalize": False},
    ],
    "VideoMAE": [
        {"size": {"height": 40, "width": 51}, "crop_size": {"height": 32, "width": 30}},
        {"resample": 3, "image_mean": [0.4, 0.5, 0.6], "do_rescale": False},
    ],
}
SHAPES = [(5, 90, 161, 3), (4, 333, 200, 3), (1, 64, 64, 3)]
TOLERANCE = 2e-5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device
    random = np.random.default_rng(1)
    videos = [random.integers(0, 256, shape, np.uint8) for shape in SHAPES]
    score = Score()
    for name, changes in CHANGES.items():
        for change in [{}, *changes]:
            reference = getattr(transformers, name + "VideoProcessor")(**change)
            outputs = [reference(videos=[video], return_tensors="np") for video in videos]
            with tempfile.TemporaryDirectory() as folder:
                reference.save_pretrained(folder)
                processor = f"preprocess.from_config({lua_string(folder)}, {{device = device}})"
                for key in outputs[0]:
                    calls = [f"{processor}(input({at})).{key}" for at in range(len(videos))]
                    expected = [output[key] for output in outputs]
                    got = run_tensa(calls, device, videos)
                    score.check(f"{name} {change} {key}", got, expected, TOLERANCE)
    score.finish()


if __name__ == "__main__":
    main()
