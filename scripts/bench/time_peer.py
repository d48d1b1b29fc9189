"""Times one Python library, and prints its version and best seconds per call as JSON.

Usage: time_peer.py LIBRARY SECONDS FOLDER "GROUP NAME"...
"""

import importlib
import json
import sys
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import best_seconds
from workloads import Workload, WrongResult, load_workloads

# The module to import, the name it goes by, and how it takes the NumPy array `array`.
LIBRARIES = {
    "numpy": ("numpy", "np", "array"),
    "torch": ("torch", "torch", "torch.from_numpy(array)"),
    "reused": ("torch", "torch", "torch.from_numpy(array)"),
    "cuda": ("torch", "torch", "torch.from_numpy(array).cuda()"),  # never yet run on a GPU
    "tensorflow": ("tensorflow", "tf", "tf.constant(array)"),
    "opencv": ("cv2", "cv2", "array"),
}


def as_array(result: Any) -> NDArray[Any]:
    dtype = str(getattr(result, "dtype", ""))
    if dtype.startswith("torch."):
        result = result.cpu().float() if dtype == "torch.bfloat16" else result.cpu()
    return np.asarray(result)


def measure(workload: Workload, library: str, seconds: float) -> float:
    module_name, alias, adopt = LIBRARIES[library]
    module = importlib.import_module(module_name)
    inputs = {
        name: eval(adopt, {alias: module, "array": np.load(path)})
        for name, path in workload.inputs().items()
    }
    scope = workload.scope(library, **{alias: module}, **inputs)
    if library == "reused":
        scope["out"] = module.zeros_like(eval(workload.spec["torch"], scope))
    if library == "cuda":
        statement = workload.statement("torch") + "; torch.cuda.synchronize()"
    else:
        statement = workload.statement(library)

    exec(statement, scope)
    if not workload.accepts(as_array(scope.pop("result"))):
        raise WrongResult(f"{library} gave a wrong result for {workload.name}")
    # timeit leaves the last result alive until its clock has stopped, as the Lua side does.
    return best_seconds(timeit.Timer(statement, globals=scope), seconds)


def main() -> None:
    library, seconds, folder, *titles = sys.argv[1:]
    times = {
        workload.title: measure(workload, library, float(seconds))
        for workload in load_workloads(Path(folder))
        if workload.title in titles
    }
    version = importlib.import_module(LIBRARIES[library][0]).__version__
    print(json.dumps({"version": version, "seconds": times}))


if __name__ == "__main__":
    main()
