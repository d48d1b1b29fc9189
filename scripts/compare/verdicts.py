"""What image_classes.py finds for each class, and how that is written down for the specs and the
manual."""

from dataclasses import dataclass, field
from pathlib import Path

import PIL
import timm
import torchvision
import transformers
from common import record, versions_of
from extractors import CHANGES as AUDIO_CLASSES
from transformers.models.auto.feature_extraction_auto import FEATURE_EXTRACTOR_MAPPING_NAMES

RECORD, PAGE = "image_classes.tsv", Path("docs/processors.md")
HEADING = """<!-- Written by scripts/compare/image_classes.py --record. -->

# Supported processors

The references are {versions}.
For a class that is not supported, `preprocess.register` adds a
[family of your own](preprocessing.md#your-own-family).

## Audio

Names leave out `FeatureExtractor`. [Audio features](audio.md) says how close each comes.

- Supported: {audio}.
- Not supported: {other_audio}.

## Images

tensa has {count} of the {total}. Names leave out `ImageProcessor`, and a class's first backend is
tensa's default. A difference is relative where the values pass 100.

| Class | Backends | Cases | Largest difference | `model_type` | Limits |
|---|---|---|---|---|---|
"""


@dataclass
class Verdict:
    models: list[str] = field(default_factory=list)
    classes: dict[str, str] = field(default_factory=dict)  # by backend
    compared: int = 0
    refused: int = 0
    worst: float = 0
    faults: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def old_rows(path: Path, separator: str) -> dict[str, list[list[str]]]:
    """By class, so that recording some classes keeps the others."""
    rows: dict[str, list[list[str]]] = {}
    for line in path.read_text().splitlines() if path.exists() else []:
        cells = [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split(separator)]
        rows.setdefault(cells[0], []).append(cells)
    return rows


def write_down(verdicts: dict[str, Verdict], notes: dict[str, str]) -> None:
    versions = versions_of(transformers, torchvision, timm, PIL)
    recorded, listed = old_rows(Path("spec/recorded", RECORD), "\t"), old_rows(PAGE, "|")
    table = []
    for name, verdict in verdicts.items():
        cells = ["not supported", "", ""]
        if verdict.rows and not verdict.faults:
            worst = f"{verdict.worst:.0e}".replace("e-0", "e-") if verdict.worst else "0"
            cells = [", ".join(verdict.classes), str(verdict.compared), worst]
            recorded[name] = verdict.rows
        elif verdict.faults or name not in notes:
            recorded.pop(name, None)
        elif name in recorded:
            cells = listed[name][0][1:4]
        table.append([name, *cells, ", ".join(sorted(verdict.models)), notes.get(name, "")])
    record(RECORD, versions, [row for name in verdicts for row in recorded.get(name, [])])
    count = sum(name in recorded for name in verdicts)
    extractors = {
        name.removesuffix("FeatureExtractor") for name in FEATURE_EXTRACTOR_MAPPING_NAMES.values()
    }
    heading = HEADING.format(
        versions=versions,
        audio=", ".join(sorted(AUDIO_CLASSES)),
        other_audio=", ".join(sorted(extractors - set(AUDIO_CLASSES))),
        count=count,
        total=len(verdicts),
    )
    PAGE.write_text(heading + "".join(f"| {' | '.join(cells)} |\n" for cells in table))
