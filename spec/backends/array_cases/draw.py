"""Random arguments, and the table of the functions that draw a call."""

import os

import numpy as np

random = np.random.default_rng(int(os.environ.get("TENSA_TEST_SEED", 1)))

INTEGERS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "int64"]
FLOATS, COMPLEX = ["float32", "float64", "float16"], ["complex64", "complex128"]
REAL = FLOATS + INTEGERS
NUMBERS, ORDERED = REAL + COMPLEX, [*REAL, "bool", "uint64"]
ANY, PRECISE = ORDERED + COMPLEX, ["float32", "float64", "int32", *COMPLEX]
SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0]
GROUPS = {}


def pick(choices):
    return choices[random.integers(len(choices))]


def shape_of(least=0, most=3, smallest=0):
    sizes = [size for size in [0, 1, 2, 3, 3, 4, 5, 5, 7, 7, 19, 19] if size >= smallest]
    return [pick(sizes) for _ in range(random.integers(least, most + 1))]


def array(dtype, shape, special=SPECIAL, scale=3):
    """Small values with many ties. Half of the float arrays have special values too."""
    values = random.normal(size=shape) * scale
    if dtype in COMPLEX:
        return np.asarray(values + 1j * array("float64", shape, [], scale)).astype(dtype)
    if dtype not in FLOATS:
        return (
            np.asarray(np.abs(values) if dtype[0] in "ub" else values).astype("int64").astype(dtype)
        )
    values = np.where(random.random(shape) < 0.3, np.round(values), values)
    if len(special) and random.random() < 0.5:
        values = np.where(random.random(shape) < 0.2, random.choice(special, shape), values)
    return values.astype(dtype)


def wide(x):
    return x.astype("complex128" if x.dtype.kind == "c" else "float64")


def floating(x):
    return x.dtype if x.dtype.kind in "fc" else np.dtype("float32")


def part(x):
    return np.zeros(0, floating(x)).real.dtype


def summed(x):
    return x.dtype if x.dtype.kind in "fc" or x.dtype == "uint64" else "int64"


def axis_of(x):
    """An axis for NumPy, and one of its spellings for tensa."""
    axis = int(random.integers(x.ndim))
    return axis, pick([axis + 1, axis - x.ndim])


def lua(value):
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(lua, value)) + "}"
    return {None: "nil", np.inf: "math.huge", -np.inf: "-math.huge"}.get(value, str(value).lower())


def reduction(x):
    """Keywords for NumPy, and the axes and the start of the options for tensa."""
    axes = pick([None, tuple(int(a) for a in random.permutation(x.ndim)[: pick([1, 1, 2])])])
    keep = pick([False, False, True])
    spelled = lua(None if axes is None else [a + 1 for a in axes])
    return {"axis": axes, "keepdims": keep}, f"{spelled}, {{keepdims = {lua(keep)}"


def group(names, dtypes, **traits):
    """The function gives Lua code, its inputs x, y and z, and its results."""

    def register(make):
        for name in names.split():
            GROUPS[name] = (make, dtypes, traits)
        return make

    return register
