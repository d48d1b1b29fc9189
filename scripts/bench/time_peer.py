"""Times one Python library, and prints its version and best seconds per call as JSON.

Usage: time_peer.py LIBRARY SECONDS FOLDER [WORD...]
NumPy must go first: its results are what the others are checked against.
"""

import importlib
import json
import sys
import time
import timeit
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from workloads import Workload, load_workloads

# The module to import, the name it goes by, and its function that takes a NumPy array.
LIBRARIES = {
    "numpy": ("numpy", "np", "asarray"),
    "torch": ("torch", "torch", "from_numpy"),
    "reused": ("torch", "torch", "from_numpy"),
    "tensorflow": ("tensorflow", "tf", "constant"),
    "opencv": ("cv2", "cv2", None),
}


def as_array(result: Any) -> NDArray[Any]:
    if str(getattr(result, "dtype", "")) == "torch.bfloat16":
        result = result.float()
    array = np.asarray(result)
    return array.astype(np.float32) if array.dtype == ml_dtypes.bfloat16 else array


def measure(workload: Workload, library: str, seconds: float) -> dict[str, float]:
    module_name, alias, adopt = LIBRARIES[library]
    module = importlib.import_module(module_name)
    scope: dict[str, Any] = {"np": np, "ml_dtypes": ml_dtypes, alias: module}
    for name, path in workload.inputs().items():
        scope[name] = getattr(module, adopt)(np.load(path)) if adopt else np.load(path)
    exec(workload.setup("python") + "\n" + workload.setup(library), scope)
    if library == "reused":
        scope["out"] = module.zeros_like(eval(workload.spec["torch"], scope))

    exec(workload.statement(library), scope)
    result = scope.pop("result")
    if library == "numpy":
        np.save(workload.file("numpy"), as_array(result))
    workload.check(library, as_array(result))
    written = np.asarray(result).nbytes if library == "numpy" else 0
    del result

    # timeit leaves the last result alive until its clock has stopped, as the Lua side does.
    timer = timeit.Timer(workload.statement(library), globals=scope)
    calls = max(1, round(0.02 / timer.timeit(10) * 10)) if workload.group == "small" else 1
    times: list[float] = []
    deadline = time.monotonic() + seconds
    while len(times) < 5 or time.monotonic() < deadline:
        times.append(timer.timeit(calls) / calls)
    return {"seconds": min(times), "written": written}


def main() -> None:
    library, seconds, folder, *selection = sys.argv[1:]
    results = {
        workload.name: measure(workload, library, float(seconds))
        for workload in load_workloads(Path(folder), selection)
        if library in workload.spec
    }
    version = importlib.import_module(LIBRARIES[library][0]).__version__
    print(json.dumps({"version": version, "results": results}))


if __name__ == "__main__":
    main()
