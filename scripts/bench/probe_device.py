"""Prints, as JSON, an OpenCL device's kind and the bytes per second that its own copy moves.

Usage: probe_device.py NAME SECONDS
"""

import json
import sys
import timeit

import numpy as np
import pyopencl as cl
from timing import best_seconds

BYTES = 256 << 20


def has_cuda() -> bool:
    import torch  # slow to load, and of use only beside a GPU

    return bool(torch.cuda.is_available())


def main() -> None:
    name, seconds = sys.argv[1:]
    devices = {d.name.strip(): d for p in cl.get_platforms() for d in p.get_devices()}
    device = devices[name.strip()]
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    flags, ones = cl.mem_flags.COPY_HOST_PTR, np.ones(BYTES, np.uint8)
    source, target = (cl.Buffer(context, flags, hostbuf=ones) for _ in range(2))
    timer = timeit.Timer(lambda: cl.enqueue_copy(queue, target, source).wait())
    rate = 2 * BYTES / best_seconds(timer, float(seconds))
    is_gpu = bool(device.type & cl.device_type.GPU)
    print(json.dumps({"is_gpu": is_gpu, "has_cuda": is_gpu and has_cuda(), "copy_rate": rate}))


if __name__ == "__main__":
    main()
