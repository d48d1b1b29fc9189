"""The text workloads: loading a tokenizer, and encoding 2 MB of distinct paragraphs in batches."""

import json
import re
import sys
import sysconfig
from pathlib import Path

from huggingface_hub import hf_hub_download
from images import check
from results import Row
from timing import HERE, output_of, run_tensa

MODELS = {
    "BERT": "google-bert/bert-base-uncased",
    "GPT-2": "openai-community/gpt2",
    "XLM-R": "FacebookAI/xlm-roberta-base",
}
PEERS = ["tokenizers", "iree-tokenizer"]
TEXT_BYTES, BATCH_SIZE = 2_000_000, 256

SETUP = """
local text = require "tensa.text"
local batches = tensa.json.decode(io.open "batches.json":read "a")
local function sums_of_ids()
  local tokenizer, sums = text.tokenizer "tokenizer.json", {}
  for position, batch in ipairs(batches) do
    local rows = tokenizer(batch)
    sums[position] = (rows.input_ids * rows.attention_mask):sum()
  end
  return tensa.tensor(sums)
end
"""


def paragraphs() -> list[str]:
    """From the docstrings of Python's library and of the packages that are installed."""
    found: dict[str, None] = {}
    size = 0
    folders = [sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")]
    for path in (path for folder in folders for path in sorted(Path(folder).rglob("*.py"))):
        for docstring in re.findall(r'"""(.*?)"""', path.read_text(errors="replace"), re.S):
            for paragraph in (" ".join(part.split()) for part in docstring.split("\n\n")):
                is_prose = re.fullmatch(r"[A-Z][^=>{|]{120,1000}\.", paragraph)
                if is_prose and paragraph not in found:
                    found[paragraph] = None
                    size += len(paragraph.encode())
                if size >= TEXT_BYTES:
                    return list(found)
    raise SystemExit(f"found only {size} bytes of paragraphs")


def measure_text(folder: Path, seconds: float, rounds: int) -> list[Row]:
    texts = paragraphs()
    batches = [texts[first : first + BATCH_SIZE] for first in range(0, len(texts), BATCH_SIZE)]
    (folder / "batches.json").write_text(json.dumps(batches))
    rows = {model: Row("text", f"{name}: load, and encode 2 MB") for name, model in MODELS.items()}
    for model, row in list(rows.items()) * rounds:
        print(f"timing {row.name}", file=sys.stderr)
        source = Path(hf_hub_download(model, "tokenizer.json"))
        (folder / "tokenizer.json").write_bytes(source.read_bytes())
        own = run_tensa(folder, "cpu", seconds, SETUP, "result = sums_of_ids()", "tensa.npy")
        row.keep("tensa", own.seconds)
        for peer in PEERS:
            other = output_of(sys.executable, HERE / "time_text.py", peer, seconds, cwd=folder)
            row.keep(peer, float(other))
            # iree-tokenizer's ids differ from Hugging Face's for a few of the paragraphs.
            if peer == "tokenizers":
                check(folder, peer, 0)
    return list(rows.values())
