"""Statistics and sets."""

import numpy as np
from draw import (
    ANY,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REAL,
    SPECIAL,
    array,
    axis_of,
    floating,
    group,
    lua,
    part,
    pick,
    random,
    reduction,
    shape_of,
    summed,
    wide,
)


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
    x = array(
        dtype, shape_of(1, smallest=int(name in ("nanmin", "nanmax"))), [np.nan] * 3 + SPECIAL
    )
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
    order = repr(order) if isinstance(order, str) else lua(order)
    return f"x:norm({spelled}, ord = {order}}})", [x], result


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
        code, counts = (
            "x:histogram(4, {range = {-1, 5}, density = true})",
            counts.astype(edges_dtype),
        )
    elif form == 2:
        x = array(dtype, x.shape)
        counts, edges = np.histogram(x, [-2, 0, 0.5, 3, np.inf])
        code = "x:histogram {-2, 0, 0.5, 3, math.huge}"
    else:
        y = array("float64", x.shape, [])
        counts, edges = np.histogram(x, 4, (-4, 4), weights=y)
        return (
            "x:histogram(4, {range = {-4, 4}, weights = y})",
            [x, y],
            counts,
            edges.astype(edges_dtype),
        )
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
