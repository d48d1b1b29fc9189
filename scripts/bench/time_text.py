"""Times one peer of text.py, in the folder that it filled, and leaves its sums in peer.npy.

Usage: time_text.py PEER SECONDS
The peers do less than tensa in the timing: they neither pad nor make arrays.
"""

import json
import os
import sys
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from timing import best_seconds

# transformers needs an older tokenizers, so scripts/bench/run keeps these peers apart.
sys.path.insert(0, os.environ["TENSA_TEXT_PEERS"])

BATCHES = json.loads(Path("batches.json").read_text())


def hugging_face() -> list[Any]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file("tokenizer.json").compile()
    return [tokenizer.encode_batch(batch) for batch in BATCHES]


def iree() -> list[Any]:
    from iree.tokenizer import Tokenizer

    tokenizer = Tokenizer.from_file("tokenizer.json")
    return [tokenizer.encode_batch(batch, add_special_tokens=True) for batch in BATCHES]


if __name__ == "__main__":
    work = {"tokenizers": hugging_face, "iree-tokenizer": iree}[sys.argv[1]]
    np.save("peer.npy", [sum(sum(getattr(row, "ids", row)) for row in rows) for rows in work()])
    print(best_seconds(timeit.Timer(work), float(sys.argv[2])))
