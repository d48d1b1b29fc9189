"""Checks tensa.text's batches against transformers: names, padding, pairs, cutting and windows.

Usage, after a build: python scripts/compare/tokenizer_batches.py [MODEL...]
"""

import sys
from typing import Any

import numpy as np
from common import Score, lua_string, run_tensa
from huggingface_hub import snapshot_download
from text_samples import source_lines
from tokenizer_ids import MODELS
from transformers import AutoTokenizer

TEXTS, PAIRS = source_lines()[:300:5], source_lines()[301:600:5]
QUESTIONS = [text[:20] for text in TEXTS]
# Leaves the tokenizer in T, and tells whether it gives token_type_ids.
LOAD = """(function()
  T = require "tensa.text".tokenizer %s
  return tensa.tensor(T "".token_type_ids ~= nil)
end)()"""
WINDOWS = {"return_overflowing_tokens": True}


def lua_list(texts: list[str]) -> str:
    return "{" + ", ".join(map(lua_string, texts)) + "}"


# The texts, tensa's options, and those of transformers.
CASES: list[tuple[list[str], str, dict[str, Any]]] = [
    (TEXTS, "", {}),
    (TEXTS, "special = false", {"add_special_tokens": False}),
    (TEXTS, "padding_side = 'left'", {"padding_side": "left"}),
    (TEXTS, "max_length = 12", {"max_length": 12, "truncation": True}),
    (TEXTS, f"pairs = {lua_list(PAIRS)}", {"text_pair": PAIRS}),
    (
        TEXTS,
        f"pairs = {lua_list(PAIRS)}, max_length = 29",
        {"text_pair": PAIRS, "max_length": 29, "truncation": True},
    ),
    (
        TEXTS,
        "max_length = 12, stride = 3",
        {"max_length": 12, "stride": 3, "truncation": True, **WINDOWS},
    ),
    (
        QUESTIONS,
        f"pairs = {lua_list(PAIRS)}, max_length = 32, stride = 2",
        {"text_pair": PAIRS, "max_length": 32, "stride": 2, "truncation": "only_second", **WINDOWS},
    ),
]


def main() -> None:
    score = Score()
    for model in sys.argv[1:] or MODELS:
        folder = snapshot_download(model, allow_patterns="*.json")
        tokenizer = AutoTokenizer.from_pretrained(folder)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        expressions = [LOAD % lua_string(folder)]
        expected = [np.array("token_type_ids" in tokenizer(""))]
        for texts, own, options in CASES:
            for name, value in tokenizer(texts, padding=True, **options).items():
                expressions.append(f"T({lua_list(texts)}, {{ {own} }}).{name}")
                expected.append(np.array(value) + (name == "overflow_to_sample_mapping"))
        score.check(model, run_tensa(expressions, "cpu"), expected)
    score.finish()


if __name__ == "__main__":
    main()
