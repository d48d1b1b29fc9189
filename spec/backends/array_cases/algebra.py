"""Products, linear algebra and Fourier transforms."""

import numpy as np
from draw import (
    COMPLEX,
    FLOATS,
    NUMBERS,
    PRECISE,
    array,
    floating,
    group,
    lua,
    part,
    pick,
    random,
    shape_of,
    summed,
    wide,
)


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
    sizes = dict(zip("ijkB", shape_of(4, 4), strict=False))
    terms = [
        "".join(random.choice(list(sizes), pick([0, 1, 2, 2, 3]))) for _ in range(pick([1, 2, 3]))
    ]
    dots, batch = pick([("", []), ("...", [2, 3])])
    inputs = [
        array(dtype, batch[pick([0, 1, 2]) :] + [sizes[c] for c in term], [], 1) for term in terms
    ]
    labels = "".join(
        c for c in random.permutation(sorted(set("".join(terms)))) if random.random() < 0.6
    )
    equation = ",".join(dots + term for term in terms) + pick(["", f" -> {labels}{dots}"])
    result = exactly(lambda *operands: np.einsum(equation, *operands), *inputs)
    return f"tensa.einsum('{equation}', {', '.join('xyz'[: len(terms)])})", inputs, result


def adjoint(x):
    return np.swapaxes(x, -1, -2).conj()


@group("solve inv det slogdet cholesky eigh", PRECISE, ulps=4096, cpu=True)
def square_matrices(name, dtype):
    size, batch = pick([0, 1, 2, 5, 19]), shape_of(0, 1)
    x = array(dtype, [*batch, size, size], [])
    diagonal = np.eye(size, dtype=dtype)[:: pick([1, -1]) if "det" in name else 1]
    x = (x @ adjoint(x) if name in ("cholesky", "eigh") else x) + 40 * diagonal
    if name == "solve":
        y = array(dtype, pick([[size], [size, 3], [2, *batch, size, 2]]), [])
        sides = (y[:, None] if y.ndim == 1 else y) + np.zeros([*batch, 1, 1])
        result = np.linalg.solve(wide(x), sides)
        return (
            "linalg.solve(x, y)",
            [x, y],
            (result[..., 0] if y.ndim == 1 else result).astype(floating(x)),
        )
    if name == "eigh":
        code = """(function(w, v)
          return w, (v * w:expand_dims(-2)):matmul(v:conj():transpose())
        end)(linalg.eigh(x))"""
        return code, [x], np.linalg.eigvalsh(wide(x)).astype(part(x)), x.astype(floating(x))
    result = getattr(np.linalg, name)(wide(x))
    if name == "slogdet":
        return (
            "linalg.slogdet(x)",
            [x],
            np.asarray(result[0]).astype(floating(x)),
            np.asarray(result[1]).astype(part(x)),
        )
    if name == "cholesky":
        result = result.astype(floating(x))
        return (
            "linalg.cholesky(x), linalg.cholesky(x, {upper = true})",
            [x],
            result,
            adjoint(result),
        )
    return f"linalg.{name}(x)", [x], np.asarray(result).astype(floating(x))


@group("qr svd pinv matrix_rank lstsq", PRECISE, ulps=4096, cpu=True)
def any_matrices(name, dtype):
    rows, columns = shape_of(2, 2, smallest=int(name != "pinv"))
    x = array(dtype, [*([] if name == "lstsq" else shape_of(0, 1, smallest=1)), rows, columns], [])
    if name != "qr" and columns > 1 and random.random() < 0.5:
        x[..., 0] = x[..., 1]
    is_full = pick([True, False])

    def same(result):
        return np.asarray(result).astype(floating(x))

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
    return (
        "linalg.lstsq(x, y)",
        [x, y],
        same(solution),
        misfit.astype(part(x)),
        np.int64(rank),
        s.astype(part(x)),
    )


@group("fft ifft irfft", [*PRECISE, "float16"], ulps=64)
@group("rfft", ["float32", "float64", "int16"], ulps=64)
def fourier(name, dtype):
    shape = shape_of(0, 2)
    axis = int(random.integers(len(shape) + 1))
    x = array(
        dtype,
        [*shape[:axis], pick([2, 7, 12, 67, 400, 402]), *shape[axis:]],
        pick([[], [], [np.nan]]),
    )
    n, norm = (
        pick([None, None, None, 1, 9, 134, 256, 16400 * (len(shape) < 2) + 50]),
        pick(["backward", "backward", "ortho", "forward"]),
    )
    is_double = dtype in ("float64", "complex128")
    result = getattr(np.fft, name)(wide(x), n, axis, norm)
    result = result.astype((FLOATS if name == "irfft" else COMPLEX)[is_double])
    return f"tensa.fft.{name}(x, {axis + 1}, {{n = {lua(n)}, norm = '{norm}'}})", [x], result
