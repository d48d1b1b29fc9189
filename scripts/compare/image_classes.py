"""Compares every image processor of transformers with tensa's, under both backends, with default
and changed settings. Run it from the repository's root."""

import argparse
import copy
import json
import subprocess
import sys
import tempfile
import tomllib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from common import PILLOW, Array, run_tensa, summarize
from PIL import Image
from safetensors.torch import load_file
from transformers.image_processing_backends import TorchvisionBackend
from transformers.models.auto.image_processing_auto import IMAGE_PROCESSOR_MAPPING_NAMES
from verdicts import Verdict, write_down

Settings = dict[str, Any]
Outputs = dict[str, torch.Tensor]

SETTINGS = tomllib.loads(Path(__file__).with_name("image_settings.toml").read_text())
TOLERANCE = 2e-5  # times the largest value, where that is a level and not a normalised one
SINGLES = ["wide", "tall", "tiny", "rgba", "strip", "square"]
PAIRED = ["SuperGlue", "LightGlue", "EfficientLoFTR"]

# Reads a case from each line, and answers with an error, or an empty line once it has saved.
RUNNER = """
local tensa, cases = require "tensa", require "spec.preprocess.cases"
local folder, device = ...
for line in io.lines() do
  local backend, sources = line:match "(%S+) (.*)"
  local ok, result = pcall(cases.run, folder .. "/config.json", backend, sources, device)
  if ok then tensa.save(folder .. "/out.safetensors", result) end
  print(ok and "" or (result:gsub("\\n", " ")))
  io.flush()
end
"""


class Tensa:
    def __init__(self, folder: Path, device: str) -> None:
        self.folder = folder
        (folder / "run.lua").write_text(RUNNER)
        command = ["lua5.4", str(folder / "run.lua"), str(folder), device]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def run(self, config: Settings, backend: str, sources: str) -> Outputs | str:
        assert self.process.stdin and self.process.stdout
        (self.folder / "config.json").write_text(json.dumps(config))
        backend = "pil13" if (backend, PILLOW) == ("pil", "pillow13") else backend
        print(backend, sources, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline() or sys.exit("tensa has stopped")
        return answer.strip() or load_file(self.folder / "out.safetensors")


def as_tensor(value: Any) -> torch.Tensor | None:
    """None for what is not numbers in a rectangle."""
    try:
        tensor = value if isinstance(value, torch.Tensor) else torch.as_tensor(np.array(value))
    except (TypeError, ValueError):
        return None
    return tensor if tensor.numel() else None


def reference(cls: Any, settings: Settings, images: list[Image.Image]) -> Outputs | None:
    """None if transformers raises. It gets RGB where it would not convert an image itself."""
    size = copy.deepcopy(getattr(cls, "size", None))  # some classes write into their default
    for mode in [None, "RGB"]:
        try:
            processor = cls(**copy.deepcopy(settings))
            if mode or getattr(processor, "do_convert_rgb", False):
                result = processor([img.convert(mode) for img in images], return_tensors="pt")
                named = {"pixel_values": result} if isinstance(result, torch.Tensor) else result
                tensors = {name: as_tensor(value) for name, value in named.items()}
                return {name: tensor for name, tensor in tensors.items() if tensor is not None}
        except Exception:  # noqa: S112
            continue
        finally:
            cls.size = copy.deepcopy(size)
    return None


def gap_between(got: Outputs, expected: Outputs, is_batch: bool) -> float | str:
    """A batch may have more from tensa, which pads a list of tensors that transformers leaves."""
    if set(expected) - set(got) or not is_batch and set(got) - set(expected):
        return f"outputs {sorted(got)}, not {sorted(expected)}"
    worst = 0.0
    for name, wanted in expected.items():
        mine = got[name]
        if (mine.dtype, mine.shape) != (wanted.dtype, wanted.shape):
            return f"{name} is {mine.dtype} {mine.shape}, not {wanted.dtype} {wanted.shape}"
        if not torch.equal(mine, wanted):
            largest = float(wanted.double().abs().max())
            gap = float((mine.double() - wanted.double()).abs().max())
            gap /= largest if largest > 100 and wanted.is_floating_point() else 1
            if not gap <= TOLERANCE:
                return f"{name} is off by {gap:.3g}"
            worst = max(worst, gap)
    return worst


def summaries(expected: Outputs, got: Outputs) -> Iterator[str]:
    def bits(tensor: torch.Tensor) -> Array:
        return np.asarray(tensor.float() if tensor.dtype == torch.bfloat16 else tensor)

    for name in sorted(expected):
        dtype = str(expected[name].dtype).removeprefix("torch.")
        yield f"{name} {summarize(bits(expected[name]), bits(got[name]), dtype)}"


def own_settings(name: str, cls: Any) -> list[Settings]:
    for names, rows in SETTINGS["own"].items():
        if name in names.split():
            return list(rows)
    sizes = {
        key: getattr(cls(**required(name)), key, None) for key in ["size", "crop_size", "pad_size"]
    }
    return [
        {key: {k: v // 4 for k, v in dict(size).items()} for key, size in sizes.items() if size}
    ]


def required(name: str) -> Settings:
    return dict(SETTINGS["required"].get(name, {}))


def cases(name: str, cls: Any) -> Iterator[tuple[Settings, str, bool]]:
    """Settings, images, and whether tensa must take them."""
    own = own_settings(name, cls)
    pairs = ["wide tall", "rgba tiny"] if name in PAIRED else []
    for sources in pairs or ["wide", "tall", "tiny", "rgba"]:
        yield required(name), sources, True
    for settings in own:
        for sources in pairs or [*SINGLES, "tall rgba", "wide wide"]:
            yield {**required(name), **settings}, sources, True
    for key in SETTINGS["nulls"]:
        yield {**required(name), **own[0], key: None}, (pairs or ["wide"])[0], False
    for settings in SETTINGS["everywhere"]:
        for sources in pairs[:1] or ["wide", "tall rgba"][: 1 + ("do_pad" in settings)]:
            yield {**required(name), **own[0], **settings}, sources, False


def compare(
    name: str, verdict: Verdict, tensa: Tensa, images: dict[str, Image.Image], note: str
) -> None:
    for backend, class_name in verdict.classes.items():
        cls, seen = getattr(transformers, class_name), set()
        for settings, sources, is_needed in cases(name, cls):
            expected = reference(cls, settings, [images[drawing] for drawing in sources.split()])
            if expected is None:
                continue
            config = {"image_processor_type": f"{name}ImageProcessor", **settings}
            got = tensa.run(config, backend, sources)
            if isinstance(got, str) and (not is_needed or sources == "strip" and "strip" in note):
                verdict.refused += 1
                continue
            gap = got if isinstance(got, str) else gap_between(got, expected, " " in sources)
            if isinstance(gap, str) or isinstance(got, str):
                verdict.faults.append(f"{backend} {sources} {settings}: {gap}")
                continue
            verdict.compared += 1
            verdict.worst = max(verdict.worst, gap)
            text = json.dumps(settings, separators=(",", ":"))
            is_default = settings == required(name)
            first = "wide tall" if name in PAIRED else "wide" if is_default else "tall rgba"
            if is_needed and (sources == first or sources == "wide wide") and text not in seen:
                seen.add(text)
                if not is_default or backend == next(iter(verdict.classes)):
                    verdict.rows.append([name, backend, text, sources, *summaries(expected, got)])


def transformers_classes() -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    for model, classes in IMAGE_PROCESSOR_MAPPING_NAMES.items():
        name = next(filter(None, classes.values())).split("ImageProcessor")[0]
        verdict = verdicts.setdefault(name, Verdict())
        verdict.models.append(model)
        for backend in ["pil", "torchvision"]:
            if classes.get(backend):
                is_torch = issubclass(getattr(transformers, classes[backend]), TorchvisionBackend)
                verdict.classes["torchvision" if is_torch else "pil"] = classes[backend]
    return dict(sorted(verdicts.items(), key=lambda item: item[0].lower()))


def built_in() -> dict[str, str]:
    """tensa's classes, each with its note."""
    code = """for _, row in ipairs(require "tensa.internal.preprocess.families".all()) do
      if row.class then print(row.class, row.note or "") end end"""
    lines = subprocess.check_output(["lua5.4", "-e", code], text=True).splitlines()
    return dict(line.split("\t") for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classes", nargs="*", help="such as Qwen2VL; all by default")
    parser.add_argument("--device", default="cpu")
    parser.add_argument(
        "--record", action="store_true", help="rewrite the specs' data and the page"
    )
    options = parser.parse_args()
    if options.record and PILLOW != "pillow":
        parser.error("--record needs Pillow 12")
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    codes = [f"require 'spec.preprocess.cases'.drawing '{name}'" for name in SINGLES]
    images = dict(zip(SINGLES, map(Image.fromarray, run_tensa(codes, "cpu")), strict=True))
    verdicts, notes = transformers_classes(), built_in()
    with tempfile.TemporaryDirectory() as folder:
        tensa = Tensa(Path(folder), options.device)
        for name in options.classes or filter(notes.__contains__, verdicts):
            verdict = verdicts[name]
            compare(name, verdict, tensa, images, notes[name])
            if not verdict.rows and not verdict.faults:
                verdict.faults.append("transformers raised in every case")
            counts = (
                f"{verdict.compared} right, {verdict.refused} refused, {len(verdict.faults)} wrong"
            )
            print(
                f"{name}: {counts}, worst {verdict.worst:.2g}",
                *verdict.faults[:6],
                sep="\n  ",
                flush=True,
            )
            if options.record:
                write_down(verdicts, notes)
    if any(verdict.faults for verdict in verdicts.values()):
        sys.exit("FAILED")


if __name__ == "__main__":
    main()
