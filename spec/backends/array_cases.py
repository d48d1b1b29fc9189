"""Writes random calls of the array functions, and NumPy's results, for arrays_spec.lua.

Usage: array_cases.py FOLDER SEED TRIALS
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

folder, random, trials = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2])), int(sys.argv[3])
warnings.simplefilter("ignore")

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
        return np.asarray(np.abs(values) if dtype[0] in "ub" else values).astype("int64").astype(dtype)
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


def numpy_name(name):
    return getattr(np, "arc" + name[1:] if name[:4] in ("asin", "acos", "atan") else name)


@group("asin acos atan sinh cosh asinh acosh atanh reciprocal angle", NUMBERS, ulps=8)
def unary(name, dtype):
    x = array(dtype, shape_of(), scale=pick([1, 3]))
    result = numpy_name(name)(wide(x)).astype(part(x) if name == "angle" else floating(x))
    return f"x:{name}()", [x], result


@group("atan2 hypot logaddexp copysign", REAL, ulps=8)
def binary(name, dtype):
    shape = shape_of()
    x, y = array(dtype, shape), array(dtype, shape[1:])
    return f"x:{name}(y)", [x, y], numpy_name(name)(wide(x), wide(y)).astype(floating(x))


@group("fmin fmax", ORDERED)
def extremes(name, dtype):
    shape = shape_of()
    x, y = array(dtype, shape), array(dtype, shape[1:])
    return f"x:{name}(y)", [x, y], getattr(np, name)(x, y)


@group("nextafter", FLOATS)
def nextafter(_, dtype):
    limits = np.finfo(dtype)
    x, y = (array(dtype, [40], [*SPECIAL, limits.max, -limits.smallest_subnormal]) for _ in "xy")
    return "x:nextafter(y)", [x, y], np.nextafter(x, y)


@group("signbit", REAL)
@group("square", NUMBERS, ulps=2)
@group("nan_to_num zeros_like ones_like", ANY)
def plain(name, dtype):
    x = array(dtype, shape_of())
    return f"x:{name}()", [x], getattr(np, name)(x)


@group("full_like", NUMBERS)
def full_like(_, dtype):
    x = array(dtype, shape_of())
    return "x:full_like(7)", [x], np.full_like(x, 7)


@group("isclose", NUMBERS)
def isclose(_, dtype):
    shape, nan = shape_of(), pick([False, True])
    x, y = array(dtype, shape), array(dtype, shape[1:])
    code = f"x:isclose(y, {{rtol = 0.5, atol = 1, equal_nan = {lua(nan)}}})"
    return code, [x, y], np.isclose(wide(x), wide(y), 0.5, 1, nan)


@group("meshgrid", ANY)
def meshgrid(_, dtype):
    vectors, indexing = [array(dtype, [size]) for size in shape_of(1)], pick(["xy", "ij"])
    code = f"tensa.meshgrid({', '.join('xyz'[: len(vectors)])}, {{indexing = '{indexing}'}})"
    return code, vectors, *np.meshgrid(*vectors, indexing=indexing)


@group("tril triu diag", ANY)
def triangles(name, dtype):
    x, k = array(dtype, shape_of(1, 2) if name == "diag" else shape_of(2)), pick([0, 0, 1, -2, 9])
    return f"x:{name}({k})", [x], getattr(np, name)(x, k)


@group("one_hot", INTEGERS)
def one_hot(_, dtype):
    x = random.integers(0, 5, shape_of(), dtype)
    return "x:one_hot(6)", [x], np.eye(6, dtype="float32")[x]


@group("moveaxis", ANY)
def moveaxis(_, dtype):
    x = array(dtype, shape_of(2, 4))
    source, to = (random.permutation(x.ndim)[:2] for _ in "st")
    code = f"x:moveaxis({lua((source + 1).tolist())}, {lua((to - x.ndim).tolist())})"
    return code, [x], np.moveaxis(x, source, to)


@group("roll", ANY)
def roll(_, dtype):
    x, shift = array(dtype, shape_of(1)), int(random.integers(-9, 9))
    (a, first), (b, second) = axis_of(x), axis_of(x)
    if random.random() < 0.3:
        return f"x:roll({shift})", [x], np.roll(x, shift)
    return f"x:roll({{{shift}, 2}}, {{{first}, {second}}})", [x], np.roll(x, (shift, 2), (a, b))


@group("repeat", ANY)
def repeat(_, dtype):
    x = array(dtype, shape_of(1))
    axis, spelled = pick([axis_of(x), axis_of(x), (None, "nil")])
    y = random.integers(0, 4, pick([[], [x.size if axis is None else x.shape[axis]]]))
    return f"tensa['repeat'](x, {'y' if y.ndim else y}, {spelled})", [x, y], np.repeat(x, y, axis)


@group("unstack", ANY)
def unstack(_, dtype):
    x = array(dtype, shape_of(1))
    axis, spelled = axis_of(x)
    return f"x:unstack({spelled})", [x], *np.moveaxis(x, axis, 0)


@group("rot90", ANY)
def rot90(_, dtype):
    x, turns = array(dtype, shape_of(2)), int(random.integers(-5, 5))
    plane = random.permutation(x.ndim)[:2]
    return f"x:rot90({turns}, {lua((plane + 1).tolist())})", [x], np.rot90(x, turns, plane)


@group("windows", ANY)
def windows(_, dtype):
    x, step = array(dtype, shape_of(1)), pick([1, 1, 2, 3])
    axis, spelled = axis_of(x)
    size = int(random.integers(x.shape[axis] + 1))
    result = sliding_window_view(x, size, axis)[(slice(None),) * axis + (slice(None, None, step),)]
    return f"x:windows({size}, {spelled}, {{step = {step}}}):clone()", [x], result


def from_one(positions):
    return np.where(positions < 0, positions, positions + 1).astype(pick(["int8", "int64"]))


@group("index take put assign", ANY)
def by_positions(name, dtype):
    x = array(dtype, shape_of(1, smallest=1))
    axis, spelled = axis_of(x) if name in ("take", "put") else (0, 1)
    y = random.integers(-x.shape[axis], x.shape[axis], shape_of(0, 2))
    taken = np.take(x, y, axis)
    if name == "index":
        return "x[y]", [x, from_one(y)], taken
    if name == "take":
        return f"x:take(y, {spelled}, {{origin = 0}})", [x, y], taken
    z, result = array(dtype, taken.shape[pick([0, 0, 1, 9]) :]), x.copy()
    if name == "put" and random.random() < 0.3:
        z = array(dtype, y.shape)
        np.put(result, y, z)
        return "x:put(y, z)", [x, from_one(y), z], result
    for at in np.ndindex(y.shape):  # NumPy does not promise the order of its own assignment
        before = (slice(None),) * axis
        result[(*before, y[at])] = np.broadcast_to(z, taken.shape)[before + at]
    code = f"x:put(y, z, {spelled})" if name == "put" else "(function() x[y] = z return x end)()"
    return code, [x, from_one(y), z], result


@group("take_along_axis put_along_axis", ANY)
def along_axis(name, dtype):
    x = array(dtype, shape_of(1, smallest=1))
    axis, spelled = axis_of(x)
    shape = [pick([0, 2, 9]) if a == axis else pick([1, n, n]) for a, n in enumerate(x.shape)]
    y = random.integers(-x.shape[axis], x.shape[axis], shape)
    taken = np.take_along_axis(x, y, axis)
    if name == "take_along_axis":
        return f"x:take_along_axis(y, {spelled})", [x, from_one(y)], taken
    z, result = array(dtype, taken.shape), x.copy()
    for at in range(y.shape[axis]):
        np.put_along_axis(result, y.take([at], axis), z.take([at], axis), axis)
    return f"x:put_along_axis(y, z, {spelled})", [x, from_one(y), z], result


@group("median quantile", REAL, ulps=4)
def quantile(name, dtype):
    x = array(dtype, shape_of(1), SPECIAL if name == "median" else [np.nan])
    keywords, spelled = reduction(x)
    q = pick([0.3, 0.5, 1, [0, 0.25, 0.9]]) if name == "quantile" else 0.5
    method = pick(["linear", "linear", "midpoint", "lower", "higher", "nearest"])
    if x.size == 0:
        result = np.full(np.shape(q) + x.sum(**keywords).shape, np.nan, floating(x))
        return f"x:quantile({lua(q)}, {spelled}}})", [x], result
    if name == "median":
        return f"x:median({spelled}}})", [x], np.median(wide(x), **keywords).astype(floating(x))
    result = np.quantile(wide(x), q, method=method, **keywords)
    result = result.astype(floating(x) if method in ("linear", "midpoint") else dtype)
    return f"x:quantile({lua(q)}, {spelled}, method = '{method}'}})", [x], result


@group("nanmin nanmax", REAL)
@group("count_nonzero", ANY)
@group("nansum nanmean nanstd", NUMBERS, ulps=16)
@group("logsumexp", REAL, ulps=16)
def reductions(name, dtype):
    x = array(dtype, shape_of(1, smallest=int(name in ("nanmin", "nanmax"))), [np.nan] * 3 + SPECIAL)
    keywords, spelled = reduction(x)
    if name == "logsumexp":
        result = np.log(np.exp(wide(x)).sum(**keywords))
    elif name == "nanstd" and x.dtype.kind in "fc":
        result, spelled = np.nanstd(wide(x), ddof=1, **keywords), spelled + ", ddof = 1"
    else:
        result = getattr(np, name)(wide(x), **keywords)
    dtypes = {"nansum": summed(x), "nanstd": part(x), "count_nonzero": "int64"}
    dtypes.update(nanmin=dtype, nanmax=dtype)
    return f"x:{name}({spelled}}})", [x], np.asarray(result).astype(dtypes.get(name, floating(x)))


@group("norm", NUMBERS, ulps=32)
def norm(_, dtype):
    x = array(dtype, shape_of(1, smallest=1), [])
    keywords, spelled = reduction(x)
    rank = x.ndim if keywords["axis"] is None else len(keywords["axis"])
    orders = {1: [0, 1, 2, 3, np.inf, -np.inf], 2: [1, -1, 2, np.inf, -np.inf, "fro", "nuc"]}
    order = pick([None, *orders.get(rank, [])])
    result = np.asarray(np.linalg.norm(wide(x), order, **keywords)).astype(part(x))
    return f"x:norm({spelled}, ord = {repr(order) if isinstance(order, str) else lua(order)}}})", [x], result


@group("cumprod", [*INTEGERS, "bool", "float32", "float64", *COMPLEX], ulps=16)
def cumprod(_, dtype):
    x = array(dtype, shape_of(1), scale=2)
    axis, spelled = axis_of(x)
    return f"x:cumprod({spelled})", [x], np.cumprod(x, axis, summed(x))


@group("diff", ANY)
def diff(_, dtype):
    x, y, times = array(dtype, shape_of(1)), array(dtype, []), pick([1, 1, 2, 4])
    axis, spelled = axis_of(x)
    if random.random() < 0.5:
        return f"x:diff({spelled}, {{n = {times}}})", [x], np.diff(x, times, axis)
    return f"x:diff({spelled}, {{prepend = y}})", [x, y], np.diff(x, 1, axis, prepend=y)


@group("cov corrcoef", NUMBERS, ulps=64)
def covariance(name, dtype):
    x, rows = array(dtype, shape_of(1, 2, smallest=3), [np.nan]), pick([True, False])
    y = pick([None, array(dtype, x.shape, [])])
    result = getattr(np, name)(wide(x), y if y is None else wide(y), rowvar=rows)
    code = f"x:{name}(y, {{rowvar = {lua(rows)}}})"
    return code, [x] if y is None else [x, y], np.asarray(result).astype(floating(x))


@group("histogram", [*INTEGERS, "float64", "float32"], ulps=4)
def histogram(_, dtype):
    x, form = array(dtype, shape_of(), []), random.integers(4)
    edges_dtype = dtype if dtype in FLOATS else "float64"
    if form == 0:
        counts, edges = np.histogram(x, 8 if dtype == "float32" else 7)
        code = f"x:histogram({len(counts)})"
    elif form == 1:
        x = array(dtype, x.shape)
        counts, edges = np.histogram(x, 4, (-1, 5), density=True)
        code, counts = "x:histogram(4, {range = {-1, 5}, density = true})", counts.astype(edges_dtype)
    elif form == 2:
        x = array(dtype, x.shape)
        counts, edges = np.histogram(x, [-2, 0, 0.5, 3, np.inf])
        code = "x:histogram {-2, 0, 0.5, 3, math.huge}"
    else:
        y = array("float64", x.shape, [])
        counts, edges = np.histogram(x, 4, (-4, 4), weights=y)
        return "x:histogram(4, {range = {-4, 4}, weights = y})", [x, y], counts, edges.astype(edges_dtype)
    return code, [x], counts, edges.astype(edges_dtype)


@group("bincount", INTEGERS)
def bincount(_, dtype):
    x = random.integers(0, 9, pick([0, 1, 7, 300]), dtype)
    y = array(pick(FLOATS), x.shape)
    if random.random() < 0.5:
        return "x:bincount {minlength = 4}", [x], np.bincount(x, minlength=4)
    return "x:bincount {weights = y}", [x, y], np.bincount(x, y).astype("float64")


@group("interp", REAL, ulps=16)
def interp(_, dtype):
    x, y = array(dtype, shape_of(1)), np.unique(array(dtype, [pick([2, 9])], []))
    z, ends = array(dtype, y.shape, []), pick([{}, {"left": -9, "right": 9}])
    result = np.where(x != x, np.nan, np.interp(x, y, z, **ends)).astype(floating(x))
    return f"x:interp(y, z, {'{left = -9, right = 9}' if ends else 'nil'})", [x, y, z], result


@group("unique", ORDERED)
def unique(_, dtype):
    x = array(dtype, shape_of(), SPECIAL[:3]) + np.zeros((), dtype)
    values, inverse, counts = np.unique(x, return_inverse=True, return_counts=True)
    return "x:unique()", [x], values, counts, inverse.reshape(x.shape) + 1


@group("isin searchsorted", [*REAL, "bool"])
def search(name, dtype):
    x, y = array(dtype, shape_of()), array(pick([dtype, pick(REAL)]), [pick([0, 1, 5, 90])])
    if name == "isin":
        return "x:isin(y), x:isin(y, {invert = true})", [x, y], np.isin(x, y), ~np.isin(x, y)
    y = np.sort(y)
    results = [np.searchsorted(y, x, side) + 1 for side in ("left", "right")]
    return "y:searchsorted(x), y:searchsorted(x, {side = 'right'})", [x, y], *results


def exactly(function, *inputs, **keywords):
    """Floats are multiplied in float64, and integers wrap."""
    widened = [wide(x) if x.dtype.kind in "fc" else x for x in inputs]
    return np.asarray(function(*widened, **keywords)).astype(inputs[0].dtype)


@group("dot outer tensordot trace", NUMBERS, ulps=64)
def products(name, dtype):
    x = array(dtype, shape_of(2 if name in ("trace", "tensordot") else 0), [np.nan])
    if name == "trace":
        k = pick([0, 1, -2])
        return f"x:trace({k})", [x], np.trace(wide(x), k, -2, -1).astype(summed(x))
    if name == "tensordot":
        y = array(dtype, [x.shape[-1], *shape_of(0, 1), x.shape[0]], [])
        if random.random() < 0.5:
            return "x:tensordot(y, 1)", [x, y], exactly(np.tensordot, x, y, axes=1)
        result = exactly(np.tensordot, x, y, axes=([0, -1], [-1, 0]))
        return "x:tensordot(y, {{1, -1}, {-1, 1}})", [x, y], result
    shape = shape_of()
    if x.ndim and shape:
        shape[max(len(shape) - 2, 0)] = x.shape[-1]
    y = array(dtype, shape, [])
    return f"x:{name}(y)", [x, y], exactly(getattr(np, name), x, y)


@group("einsum", PRECISE + ["int8"], ulps=256)
def einsum(_, dtype):
    sizes = dict(zip("ijkB", shape_of(4, 4)))
    terms = ["".join(random.choice(list(sizes), pick([0, 1, 2, 2, 3]))) for _ in range(pick([1, 2, 3]))]
    dots, batch = pick([("", []), ("...", [2, 3])])
    inputs = [array(dtype, batch[pick([0, 1, 2]) :] + [sizes[c] for c in term], [], 1) for term in terms]
    labels = "".join(c for c in random.permutation(sorted(set("".join(terms)))) if random.random() < 0.6)
    equation = ",".join(dots + term for term in terms) + pick(["", f" -> {labels}{dots}"])
    result = exactly(lambda *operands: np.einsum(equation, *operands), *inputs)
    return f"tensa.einsum('{equation}', {', '.join('xyz'[: len(terms)])})", inputs, result


def adjoint(x):
    return np.swapaxes(x, -1, -2).conj()


@group("solve inv det slogdet cholesky eigh", PRECISE, ulps=4096, cpu=True)
def square_matrices(name, dtype):
    size, batch = pick([0, 1, 2, 5, 19]), shape_of(0, 1)
    x = array(dtype, [*batch, size, size], [])
    x = (x @ adjoint(x) if name in ("cholesky", "eigh") else x) + np.eye(size, dtype=dtype)[:: pick([1, -1]) if "det" in name else 1] * 40
    if name == "solve":
        y = array(dtype, pick([[size], [size, 3], [2, *batch, size, 2]]), [])
        result = np.linalg.solve(wide(x), wide(y)[(None,) * (x.ndim - 2) + (..., None)] if y.ndim == 1 else wide(y) + np.zeros([*batch, 1, 1]))
        return "linalg.solve(x, y)", [x, y], (result[..., 0] if y.ndim == 1 else result).astype(floating(x))
    if name == "eigh":
        code = "(function(w, v) return w, (v * w:expand_dims(-2)):matmul(v:conj():transpose()) end)(linalg.eigh(x))"
        return code, [x], np.linalg.eigvalsh(wide(x)).astype(part(x)), x.astype(floating(x))
    result = getattr(np.linalg, name)(wide(x))
    if name == "slogdet":
        return "linalg.slogdet(x)", [x], np.asarray(result[0]).astype(floating(x)), np.asarray(result[1]).astype(part(x))
    if name == "cholesky":
        result = result.astype(floating(x))
        return "linalg.cholesky(x), linalg.cholesky(x, {upper = true})", [x], result, adjoint(result)
    return f"linalg.{name}(x)", [x], np.asarray(result).astype(floating(x))


@group("qr svd pinv matrix_rank lstsq", PRECISE, ulps=4096, cpu=True)
def any_matrices(name, dtype):
    rows, columns = shape_of(2, 2, smallest=int(name != "pinv"))
    x = array(dtype, [*([] if name == "lstsq" else shape_of(0, 1, smallest=1)), rows, columns], [])
    if name != "qr" and columns > 1 and random.random() < 0.5:
        x[..., 0] = x[..., 1]
    is_full, same = pick([True, False]), lambda result: np.asarray(result).astype(floating(x))
    if name == "qr":
        mode = "complete" if is_full else "reduced"
        return f"linalg.qr(x, {{mode = '{mode}'}})", [x], *map(same, np.linalg.qr(wide(x), mode))
    if name == "svd":
        u, s, vh = np.linalg.svd(wide(x), is_full)
        code = f"""(function(u, s, vh) local k = {{1, s.shape[s.ndim]}}
          return s, u:conj():transpose():matmul(u), vh:matmul(vh:conj():transpose()),
            (u:slice('...', k) * s:expand_dims(-2)):matmul(vh:slice('...', k, {{}})),
            linalg.svd(x, {{compute_uv = false}})
          end)(linalg.svd(x, {{full_matrices = {lua(is_full)}}}))"""
        s = s.astype(part(x))
        return code, [x], s, same(adjoint(u) @ u), same(vh @ adjoint(vh)), same(x), s
    if name == "matrix_rank":
        return "linalg.matrix_rank(x)", [x], np.linalg.matrix_rank(x)
    if name == "pinv":
        return "linalg.pinv(x)", [x], same(np.linalg.pinv(wide(x), 1e-9))
    y = array(dtype, pick([[rows], [rows, 2]]), [])
    solution, _, rank, s = np.linalg.lstsq(wide(x), wide(y), 1e-9)
    misfit = np.atleast_1d((np.abs(x @ solution - y) ** 2).sum(0))
    return "linalg.lstsq(x, y)", [x, y], same(solution), misfit.astype(part(x)), np.int64(rank), s.astype(part(x))


@group("fft ifft irfft", [*PRECISE, "float16"], ulps=64)
@group("rfft", ["float32", "float64", "int16"], ulps=64)
def fourier(name, dtype):
    shape = shape_of(0, 2)
    axis = int(random.integers(len(shape) + 1))
    x = array(dtype, [*shape[:axis], pick([2, 7, 12, 67, 400, 402]), *shape[axis:]], [])
    n, norm = pick([None, None, None, 1, 9, 134, 256, 16400 * (len(shape) < 2) + 50]), pick(["backward", "backward", "ortho", "forward"])
    is_double = dtype in ("float64", "complex128")
    result = getattr(np.fft, name)(wide(x), n, axis, norm)
    result = result.astype((FLOATS if name == "irfft" else COMPLEX)[is_double])
    return f"tensa.fft.{name}(x, {axis + 1}, {{n = {lua(n)}, norm = '{norm}'}})", [x], result


cases, arrays = {}, {}


def stored(values):
    names = [str(len(arrays) + at) for at in range(len(values))]
    arrays.update(zip(names, map(np.asarray, values)))
    return names


for name, (make, dtypes, traits) in GROUPS.items():
    calls = []
    for trial in range(trials):
        code, inputs, *results = make(name, dtypes[0] if trial == 0 else pick(dtypes))
        calls.append({"code": code, "inputs": stored(inputs), "results": stored(results)})
    cases[name] = {**traits, "calls": calls}
np.savez(folder / "arrays.npz", **arrays)
(folder / "cases.json").write_text(json.dumps(cases))
