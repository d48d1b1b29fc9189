"""Checks that image classifiers from the Hugging Face hub give the same logits on tensa's tensors
as on those of their own processor. Downloads the models."""

import argparse
from pathlib import Path

import torch
from common import Array, Score, run_tensa, warn_about_pillow
from huggingface_hub import hf_hub_download
from processors import call, upright
from transformers import AutoImageProcessor, AutoModelForImageClassification

MODELS = ["microsoft/resnet-50", "google/vit-base-patch16-224"]


def compare_model(score: Score, name: str, images: list[Path], device: str) -> None:
    model = AutoModelForImageClassification.from_pretrained(name).eval()

    def logits(pixel_values: Array) -> list[Array]:
        with torch.no_grad():
            return list(model(torch.from_numpy(pixel_values).contiguous()).logits.numpy())

    folder = Path(hf_hub_download(name, "preprocessor_config.json")).parent
    own = logits(run_tensa([call("from_config", folder, images, "pixel_values")], device)[0])
    reference = AutoImageProcessor.from_pretrained(name, backend="pil")
    expected = reference(list(map(upright, images)), return_tensors="np").pixel_values
    score.check(name, own, logits(expected))
    for path, row in zip(images, own, strict=True):
        print(f"  {path.name}: {model.config.id2label[int(row.argmax())]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--images", type=Path, nargs="+", required=True)
    options = parser.parse_args()
    warn_about_pillow()
    score = Score()
    for name in options.models:
        compare_model(score, name, options.images, options.device)
    score.finish()


if __name__ == "__main__":
    main()
