"""Compares the embeddings of scripts/examples/semantic_search.lua with sentence-transformers'.

Usage, after a build: python scripts/compare/embeddings.py ONNX_MODEL_FOLDER TEXT_FILE [MODEL]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from tensor_files import ROOT, tensa

TOLERANCE = 1e-4


def main(folder: str, text: str, name: str = "sentence-transformers/all-MiniLM-L6-v2") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch) / "embeddings.npy"
        tensa(ROOT / "scripts/examples/semantic_search.lua", folder, text, "a query", saved)
        ours = np.load(saved)
    lines = [line for line in Path(text).read_text().split("\n") if line.strip()]
    difference = np.abs(ours - SentenceTransformer(name, device="cpu").encode(lines)).max()
    print(f"{len(lines)} lines: the largest difference is {difference:.1e}")
    sys.exit(0 if difference <= TOLERANCE else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
