"""Writes random calls of the array functions, and NumPy's results, for arrays_spec.lua.

Usage: array_cases FOLDER TRIALS
"""

import json
import sys
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
from draw import GROUPS, pick

folder, trials = Path(sys.argv[1]), int(sys.argv[2])
warnings.simplefilter("ignore")
for module in "elements", "summaries", "algebra", "large_matrices":
    import_module(module)

cases, arrays = {}, {}


def stored(values):
    names = [str(len(arrays) + at) for at in range(len(values))]
    arrays.update(zip(names, map(np.asarray, values), strict=False))
    return names


for name, (make, dtypes, traits) in GROUPS.items():
    calls = []
    for trial in range(trials):
        code, inputs, *results = make(name, dtypes[0] if trial == 0 else pick(dtypes))
        calls.append({"code": code, "inputs": stored(inputs), "results": stored(results)})
    cases[name] = {**traits, "calls": calls}
np.savez(folder / "arrays.npz", **arrays)
(folder / "cases.json").write_text(json.dumps(cases))
