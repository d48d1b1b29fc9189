"""Draws workloads at random: a dtype, a chain of views and an operation, in Lua and in NumPy."""

import math
from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np

REALS = ["uint8", "uint8", "int16", "int32", "int64", "float16", "float32", "float32", "float64"]
ANY_DTYPE = ["clone", "clone", "assign", "add", "where", "sum", "mean", "concat", "take"]
REAL_ONLY = ["cast", "cast", "compare", "max", "argmax", "number", "function", "sort"]
WITH_NUMBER = {
    "x * 3": "multiply",
    "x // 3": "floor_divide",
    "x % 3": "remainder",
    "x:gt(3)": "greater",
    "x:maximum(3)": "maximum",
}
FUNCTIONS = ["sqrt", "exp", "log", "sin", "tanh"]
SHORT_AXES = [1, 2, 3, 3, 4, 5, 7, 16, 33]


def lua_list(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def lua_axes(axes: Iterable[int]) -> str:
    return lua_list(axis + 1 for axis in axes)


def draw_shape(random: Random, count: float) -> list[int]:
    """Short axes, such as channels, among long ones that share the remaining elements."""
    rank = random.choice([1, 2, 2, 3, 3, 4, 5])
    shape = [random.choice(SHORT_AXES) if random.random() < 0.5 else 0 for _ in range(rank)]
    shape[random.randrange(rank)] = 0
    length = (count / math.prod(filter(None, shape))) ** (1 / shape.count(0))
    return [size or max(1, round(length * random.uniform(0.7, 1.4))) for size in shape]


class Case:
    """The input `a` is viewed as `x`; an operation with two operands also takes the input `b`."""

    def __init__(self, random: Random, operation: str, dtype: str, size: float) -> None:
        self.random, self.dtype, self.itemsize = random, dtype, np.dtype(dtype).itemsize
        self.shape = draw_shape(random, size / self.itemsize)
        self.inputs = {"a": [dtype, *self.shape]}
        self.lua_setup, self.numpy_setup = "local x = a", "x = a"
        input_bytes = math.prod(self.shape) * self.itemsize
        views = [self.permute, self.reverse, self.step]
        views += [] if operation == "assign" else [self.broadcast]
        for _ in range(random.choice([0, 1, 1, 2, 3])):
            lua, numpy = random.choice(views)(random.randrange(len(self.shape)))
            self.lua_setup += lua
            self.numpy_setup += f"; x = {numpy}"

        view_bytes = math.prod(self.shape) * self.itemsize
        self.result_bytes = view_bytes
        self.spec: dict[str, Any] = self.operate(operation)
        self.size = max(input_bytes, view_bytes, self.result_bytes)
        self.spec["inputs"] = self.inputs
        self.spec["setup"] = {"tensa": self.lua_setup, "numpy": self.numpy_setup}
        self.spec["name"] = self.one_liner()

    def one_liner(self) -> str:
        inputs = [
            f"local {name} = tensa.ones({lua_list(shape)}, '{dtype}')"
            for name, (dtype, *shape) in self.inputs.items()
        ]
        return "; ".join([*inputs, self.lua_setup, f"local result = {self.spec['tensa']}"])

    def permute(self, _: int) -> tuple[str, str]:
        order = self.random.sample(range(len(self.shape)), len(self.shape))
        self.shape = [self.shape[axis] for axis in order]
        return f":permute{lua_axes(order)}", f"x.transpose({order})"

    def reverse(self, axis: int) -> tuple[str, str]:
        return f":reverse({axis + 1})", f"np.flip(x, {axis})"

    def step(self, axis: int) -> tuple[str, str]:
        step = self.random.choice([1, 2, 2, 3, -2])
        start = 1 if step > 0 and self.shape[axis] > 2 else None
        self.shape[axis] = len(range(self.shape[axis])[start::step])
        index = ":, " * axis + f"{start or ''}::{step}"
        return f":slice(tensa.py '{index}')", f"x[{index}]"

    def broadcast(self, axis: int) -> tuple[str, str]:
        self.shape.insert(axis, self.random.choice(SHORT_AXES[1:]))
        return (
            f":expand_dims({axis + 1}):broadcast_to{lua_list(self.shape)}",
            f"np.broadcast_to(np.expand_dims(x, {axis}), {self.shape})",
        )

    def operate(self, operation: str) -> dict[str, Any]:
        """NumPy is made to give row-major results, as tensa does."""
        random, rank, count = self.random, len(self.shape), math.prod(self.shape)
        axis = random.randrange(rank)
        if operation == "clone":
            return {"tensa": "x:clone()", "numpy": "x.copy()"}
        if operation == "cast":
            to = random.choice(REALS)
            self.result_bytes = count * np.dtype(to).itemsize
            return {"tensa": f"x:cast '{to}'", "numpy": f"x.astype(np.{to}, order='C')"}
        if operation == "argmax":
            self.result_bytes = count // self.shape[axis] * 8
            return {
                "tensa": f"x:argmax({axis + 1})",
                "numpy": f"x.argmax({axis})",
                "from_one": True,
            }
        if operation == "number":
            lua, name = random.choice(list(WITH_NUMBER.items()))
            return {"tensa": lua, "numpy": f"np.{name}(x, 3, order='C')"}
        if operation == "function":
            return self.call(random.choice(FUNCTIONS))
        if operation == "sort":
            numpy = f"np.asarray(np.sort(x, {axis}), order='C')"
            return {"tensa": f"x:sort({axis + 1})", "numpy": numpy}
        if operation == "take":
            length = self.shape[axis]
            self.lua_setup += f"; local i = tensa.range(0, {length - 1}) * 7919 % {length} + 1"
            self.numpy_setup += f"; i = np.arange({length}) * 7919 % {length}"
            return {"tensa": f"x:take(i, {axis + 1})", "numpy": f"x.take(i, {axis})"}
        if operation in ("sum", "mean", "max"):
            return self.reduce(operation, sorted(random.sample(range(rank), axis + 1)))

        is_broadcast = operation != "concat" and random.random() < 0.6
        other = [1 if is_broadcast and random.random() < 0.5 else size for size in self.shape]
        self.inputs["b"] = [self.dtype, *other]
        if operation == "assign":
            return {"tensa": "x:assign(b)", "numpy": "x[...] = b", "result": "a"}
        if operation == "add":
            return {"tensa": "x + b", "numpy": "np.add(x, b, order='C')"}
        if operation == "compare":
            return {"tensa": "x:lt(b)", "numpy": "np.less(x, b, order='C')"}
        if operation == "where":
            self.inputs["c"] = ["uint8", *self.shape]
            self.lua_setup += "; local mask = c:lt(128)"
            self.numpy_setup += "; mask = c < 128"
            lua, numpy = "tensa.where(mask, x, b)", "np.where(mask, x, b)"
        else:
            self.result_bytes *= 2
            lua, numpy = f"tensa.concat({{x, b}}, {axis + 1})", f"np.concatenate((x, b), {axis})"
        return {"tensa": lua, "numpy": f"np.asarray({numpy}, order='C')"}

    def call(self, function: str) -> dict[str, Any]:
        dtype = self.dtype if np.dtype(self.dtype).kind == "f" else "float32"
        self.result_bytes = math.prod(self.shape) * np.dtype(dtype).itemsize
        return {
            "tensa": f"x:{function}()",
            "numpy": f"np.{function}(x, dtype=np.{dtype}, order='C')",
            "tolerance": 2e-3 if dtype == "float16" else 1e-4,
        }

    def reduce(self, operation: str, axes: list[int]) -> dict[str, Any]:
        kept = math.prod(size for axis, size in enumerate(self.shape) if axis not in axes)
        self.result_bytes = kept * (self.itemsize if operation == "max" else 8)
        call, kind = f"x.{operation}({tuple(axes)}", np.dtype(self.dtype).kind
        numpy = f"{call})"
        if operation == "sum" and self.dtype == "float16":
            numpy = f"{call}, np.float32).astype(np.float16)"
        spec: dict[str, Any] = {
            "tensa": f"x:{operation}{lua_axes(axes)}",
            "numpy": f"np.asarray({numpy}, order='C')",
        }
        # Along an outer axis NumPy adds one by one, which in 32 bits is no reference.
        if operation == "mean" or (operation == "sum" and kind in "fc"):
            wide = "complex128" if kind == "c" else "float64"
            narrow = self.dtype if kind in "fc" else "float32"
            spec["exact"] = f"{call}, np.{wide}).astype(np.{narrow})"
            spec["tolerance"] = 2e-3 if self.dtype == "float16" else 1e-4
        return spec


def draw_case(random: Random, decade: int) -> Case:
    """One whose largest tensor has from 10 ** decade bytes to ten times that."""
    operation = random.choice(ANY_DTYPE + REAL_ONLY)
    dtype = random.choice(REALS + (["complex64"] if operation in ANY_DTYPE else []))
    while True:
        # Views and results can outgrow the input, so that may have to come from a lower decade.
        case = Case(random, operation, dtype, 10 ** random.uniform(decade - 2, decade + 1.2))
        if 10**decade <= case.size < 10 ** (decade + 1):
            return case
