"""Checks tensa's files against NumPy, the safetensors package, PyTorch and ml_dtypes.

Usage, after a build: python scripts/compare/tensor_files.py [CHECKPOINT.safetensors]

With a checkpoint, also compares `tensa convert --dtype bfloat16` with PyTorch's conversion.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ml_dtypes
import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

ROOT = Path(__file__).resolve().parents[2]
STAGE = Path(os.environ.get("TENSA_BUILD_DIR", ROOT / "build")) / "lua"

INTEGERS = [f"{sign}int{bits}" for sign in ("u", "") for bits in (8, 16, 32, 64)]
COMMON = ["bool", *INTEGERS, "float16", "float32", "float64", "complex64"]
FLOAT8 = ["float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz", "float8_e8m0fnu"]
SHAPES = [(), (0, 3), (7,), (3, 4, 5)]

Tensors = dict[str, torch.Tensor]
Results = Iterator[tuple[str, bool]]

# Checks each dtype against the name, and writes back every tensor's clone.
RESAVE = """
local tensors = tensa.load(arg[1])
for name, t in pairs(tensors) do
  assert(t.dtype == name:match "^%S+", name)
  tensors[name] = t:clone()
end
local metadata = tensa.open(arg[1]).metadata
tensa.save(arg[2], tensors, { compress = arg[3] == "compress", metadata = metadata })
"""
CAST = "tensa.save(arg[2], tensa.load(arg[1]):bitcast(arg[3]):cast(arg[4]):bitcast(arg[5]))"


def tensa(*arguments: object, script: str = "") -> None:
    paths = {
        "LUA_PATH_5_4": f"{STAGE}/?.lua;{STAGE}/?/init.lua;;",
        "LUA_CPATH_5_4": f"{STAGE}/?.so;;",
    }
    command = [ROOT / "bindings/bin/tensa", *(["-"] if script else []), *arguments]
    subprocess.run(
        list(map(str, command)), input=script, text=True, env=os.environ | paths, check=True
    )


def samples(dtypes: list[str]) -> Tensors:
    """Random bits, so NaN payloads and subnormals are among them."""
    tensors = {}
    for name in dtypes:
        dtype = getattr(torch, name)
        for shape in SHAPES:
            count = max(int(np.prod(shape)), 1) * dtype.itemsize
            bits = torch.randint(2 if name == "bool" else 256, (count,), dtype=torch.uint8)
            tensors[f"{name} {shape}"] = bits.view(dtype)[: int(np.prod(shape))].reshape(shape)
    return tensors


def same(a: Tensors, b: Tensors) -> bool:
    def summary(t: torch.Tensor) -> object:
        bits = t.flatten().view(torch.uint8).numpy().tobytes() if t.numel() else b""
        return t.dtype, t.shape, bits

    return a.keys() == b.keys() and all(summary(a[name]) == summary(b[name]) for name in a)


def compare_numpy(folder: Path) -> Results:
    tensors = samples([*COMMON, "complex128"])
    for mode, save in (("store", np.savez), ("compress", np.savez_compressed)):
        save(folder / "in.npz", allow_pickle=False, **{k: t.numpy() for k, t in tensors.items()})
        tensa(folder / "in.npz", folder / "out.npz", mode, script=RESAVE)
        back = {name: torch.from_numpy(a) for name, a in np.load(folder / "out.npz").items()}
        yield f".npz, {mode}: {len(tensors)} arrays", same(tensors, back)
    back = {}
    for name, t in tensors.items():
        np.save(folder / "in.npy", t.numpy())
        tensa("convert", folder / "in.npy", folder / "out.npy")
        back[name] = torch.from_numpy(np.load(folder / "out.npy"))
    yield f".npy: {len(tensors)} arrays", same(tensors, back)


def compare_safetensors(folder: Path) -> Results:
    tensors, metadata = samples([*COMMON, "bfloat16", *FLOAT8]), {'ключ "q"': "値\n\\"}
    source, target = folder / "in.safetensors", folder / "out.safetensors"
    save_file(tensors, source, metadata)
    tensa(source, target, script=RESAVE)
    yield f".safetensors: {len(tensors)} tensors", same(tensors, load_file(target))
    yield ".safetensors: metadata", safe_open(target, "pt").metadata() == metadata
    tensa("convert", source, folder / "m.safetensors.index.json", "--max-shard-bytes", 500)
    shards = [load_file(path) for path in folder.glob("m-*.safetensors")]
    yield f"{len(shards)} shards", same(tensors, {k: t for s in shards for k, t in s.items()})


def compare_torch(folder: Path) -> Results:
    tensors = samples([*COMMON, "bfloat16", *FLOAT8])
    cubes = {name: t for name, t in tensors.items() if t.ndim == 3}
    tensors |= {f"{name} view": t[1:, ::2].permute(2, 0, 1) for name, t in cubes.items()}
    expected = {name: t.contiguous() for name, t in tensors.items()}
    for is_zip, label in (True, "zip"), (False, "old"):
        torch.save(tensors, folder / "in.pt", _use_new_zipfile_serialization=is_zip)
        tensa("convert", folder / "in.pt", folder / "out.safetensors")
        got = load_file(folder / "out.safetensors")
        yield f"PyTorch's {label} format: {len(tensors)} tensors", same(expected, got)


def compare_float8(folder: Path) -> Results:
    # Every float32 high half, with low halves on and around the points where rounding turns.
    highs = np.arange(1 << 16, dtype=np.uint32) << 16
    lows = np.array([1, 0x7FFF, 0x8000, 0xFFFF, *range(0, 1 << 16, 1021)], dtype=np.uint32)
    float32_bits, float8_bits = (highs[:, None] | lows).ravel(), np.arange(256, dtype=np.uint8)
    types = {"float32": np.float32} | {name: getattr(ml_dtypes, name) for name in FLOAT8}
    for name in FLOAT8:
        for bits, source, target in (float8_bits, name, "float32"), (float32_bits, "float32", name):
            with np.errstate(all="ignore"):
                expected = bits.view(types[source]).astype(types[target])
            unsigned = f"uint{8 * expected.itemsize}"
            np.save(folder / "in.npy", bits)
            tensa(folder / "in.npy", folder / "out.npy", source, target, unsigned, script=CAST)
            got = np.load(folder / "out.npy")
            both_nan = np.isnan(expected) & np.isnan(got.view(types[target]))
            agree = bool(np.all((got == expected.view(unsigned)) | both_nan))
            yield f"{source} to {target}: {bits.size} values", agree


def compare_checkpoint(folder: Path, checkpoint: str) -> Results:
    tensa("convert", checkpoint, folder / "bf16.safetensors", "--dtype", "bfloat16")
    expected = {
        name: t.bfloat16() if t.is_floating_point() else t
        for name, t in load_file(checkpoint).items()
    }
    got = load_file(folder / "bf16.safetensors")
    yield f"checkpoint to bfloat16: {len(expected)} tensors", same(expected, got)


def main() -> int:
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        results = [*compare_numpy(folder), *compare_safetensors(folder), *compare_float8(folder)]
        results += compare_torch(folder)
        for checkpoint in sys.argv[1:]:
            results += compare_checkpoint(folder, checkpoint)
    for what, agree in results:
        print("same     " if agree else "DIFFERENT", what)
    return 0 if all(agree for _, agree in results) else 1


if __name__ == "__main__":
    sys.exit(main())
