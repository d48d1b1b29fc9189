"""Checks tensa.text's ids, decoded text and offsets against Hugging Face's tokenizers 0.23.

Usage, after a build: python scripts/compare/tokenizer_ids.py [--count N] [NAME...]
A name is a model on the hub, a tokenizer.json, or a style of tokenizer_styles.py.

With --record, writes small tokenizers and the library's results for them to spec/text/recorded.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from text_samples import PHRASES, ROOT, varied_texts
from tokenizer_styles import ADDED, SPECIAL, STYLES, generate
from tokenizers import Tokenizer

MODELS = [
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "google-t5/t5-small",
    "sentence-transformers/all-mpnet-base-v2",
    "openai/whisper-tiny",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
]
# Offsets are compared for this many texts, and only reported: see docs/text.md.
WITH_OFFSETS = 2000


def byte_offsets(text: str, encoding: Any) -> list[int]:
    """The library's offsets, which count characters from 0, as string.sub takes them."""
    before = [0, *itertools.accumulate(len(character.encode()) for character in text)]
    places = zip(encoding.offsets, encoding.special_tokens_mask, strict=True)
    pairs = [(0, 0) if added else (before[a] + 1, before[b]) for (a, b), added in places]
    return [offset for pair in pairs for offset in pair]


def expected_row(tokenizer: Any, text: str, with_offsets: bool = True) -> dict[str, Any]:
    (encoding,) = (tokenizer.encode_batch if with_offsets else tokenizer.encode_batch_fast)([text])
    return {
        "ids": encoding.ids,
        "decoded": tokenizer.decode(encoding.ids, skip_special_tokens=False),
        "plain": tokenizer.decode(encoding.ids),
        "offsets": byte_offsets(text, encoding) if with_offsets else None,
    }


def compare(name: str, count: int, folder: Path) -> bool:
    path = folder / "tokenizer.json"
    if name in STYLES:
        path.write_text(json.dumps(generate(name, 4000)))
    else:
        path = Path(name if Path(name).is_file() else hf_hub_download(name, "tokenizer.json"))
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    special = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
    texts = varied_texts(count, special, seed=1)
    (folder / "texts.json").write_text(json.dumps(texts))
    script = Path(__file__).with_name("tokenized.lua")
    command = list(map(str, ["lua5.4", script, path, folder / "texts.json", WITH_OFFSETS]))
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    wrong: dict[str, list[str]] = {"ids": [], "decoded": [], "plain": [], "offsets": []}
    for text, line in zip(texts, lines, strict=True):
        got = json.loads(line)
        row = expected_row(tokenizer, text, with_offsets=got[-1] is not None)
        for value, (key, expected) in zip(got, row.items(), strict=True):
            if value != expected:
                wrong[key].append(text)
    print(f"{name}: of {count},", ", ".join(f"{len(wrong[key])} differ in {key}" for key in wrong))
    for key in filter(wrong.get, wrong):
        print(f"  {key}:", *map(ascii, sorted(wrong[key], key=len)[:3]), flush=True)
    return not (wrong["ids"] or wrong["decoded"] or wrong["plain"])


def record(style: str) -> None:
    is_bytes = STYLES[style][4][:1] and STYLES[style][4][0]["type"] == "ByteLevel"
    document = generate(style, (520 if style == "clip" else 360) if is_bytes else 300)
    tokenizer = Tokenizer.from_str(json.dumps(document))
    special = SPECIAL + [entry.split()[0] for entry in ADDED]
    texts = [" ".join(special) + "x" + "".join(special), PHRASES[0], "e\u0301 ﬁ™© Ａ\u0301 İ 今 한"]
    texts += [text for text in varied_texts(24, special, seed=2, longest=4) if len(text) < 60]
    cases = [{"text": text} | expected_row(tokenizer, text) for text in texts]
    folder = ROOT / "spec/text/recorded"
    folder.mkdir(exist_ok=True)
    for name, values in (f"{style}.json", [document]), (f"{style}.jsonl", cases):
        lines = [json.dumps(value, ensure_ascii=False, separators=(",", ":")) for value in values]
        (folder / name).write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    if options.record:
        for style in options.names or STYLES:
            record(style)
        return
    with tempfile.TemporaryDirectory() as folder:
        names = options.names or [*MODELS, *STYLES]
        passed = [compare(name, options.count, Path(folder)) for name in names]
    sys.exit(0 if all(passed) else "FAILED")


if __name__ == "__main__":
    main()
