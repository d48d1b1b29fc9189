"""Elementwise functions, creation, shapes and positions."""

import numpy as np
from draw import (
    ANY,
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
    shape_of,
    wide,
)
from numpy.lib.stride_tricks import sliding_window_view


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
