"""Records the files in spec/files/torch. Needs PyTorch, which the specs do without."""

import argparse
import os
from collections import OrderedDict
from pathlib import Path

import torch

os.chdir(Path(__file__).parent / "torch")
base = torch.arange(12.0).reshape(3, 4)
noted = torch.tensor([7, 8])
noted.note = "an attribute"
model = OrderedDict(
    weight=torch.nn.Parameter(base),
    tied=base,
    turned=base.T,
    corner=base[1:, 1::2],
    expanded=base[2, 3].expand(2, 2),
    empty=base[:, :0],
    noted=noted,
    conjugated=torch.tensor([1 + 2j]).conj(),
    negated=torch.tensor([1 + 2j]).conj().imag,
)
model._metadata = {"": {"version": 1}}
checkpoint = {
    "model": model,
    "state": {0: [torch.tensor(True)]},
    "epoch": 3,
    "seed": 2**64 - 1,
    "options": {"betas": (0.9, 1e-8), "name": "é", "dtype": torch.half, "decay": None},
}
torch.save(checkpoint, "checkpoint.pt")
torch.save(checkpoint, "old.bin", _use_new_zipfile_serialization=False)
torch.save(checkpoint, "protocol_4.pth", pickle_protocol=4)

names = """bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 bfloat16 float32 float64
complex64 complex128 float8_e5m2 float8_e4m3fn float8_e5m2fnuz float8_e4m3fnuz float8_e8m0fnu"""
values = torch.tensor([1, 2, 4])
torch.save({name: values.to(getattr(torch, name))[1:] for name in names.split()}, "dtypes.pt")
torch.save(base[1], "row.pt")
torch.save({"w": base, "args": argparse.Namespace(rate=1)}, "namespace.pt")
