"""Matrices that the cores share: by strips of 64 from a side of 192 on, or by blocks of rows."""

import numpy as np
from algebra import adjoint
from draw import array, group, lua, pick

DTYPES = ["float64", "complex128", "float64"]
SIDES = [191, 192, 193, 256, 257, 290]
# Nearly square, either side of the ratio at which LAPACK starts with QR, and tall.
SHAPES = [(192, 192), (257, 200), (200, 257), (365, 200), (366, 200), (200, 400), (1900, 200)]
SHAPES += [(376, 200), (377, 200), (7001, 10), (10, 7001), (66000, 1), (13333, 13)]


@group("large_solve large_inv large_slogdet large_cholesky large_eigh", DTYPES, ulps=1e5, cpu=True)
def square_matrices(name, dtype):
    size = pick(SIDES)
    x = array(dtype, [*pick([[], [], [2]]), size, size], [])
    if name in ("large_cholesky", "large_eigh"):
        x = x @ adjoint(x) + size * np.eye(size)
        lower = np.tril(x) + np.triu(array(dtype, x.shape, []), 1)  # the rest must not be read
        if name == "large_cholesky":
            return "linalg.cholesky(x)", [lower], np.linalg.cholesky(x)
        code = """(function(w, v) local adjoint = v:conj():transpose()
          return w, (v * w:expand_dims(-2)):matmul(adjoint), adjoint:matmul(v)
        end)(linalg.eigh(x))"""
        return code, [lower], np.linalg.eigvalsh(x), x, np.eye(size) + 0 * x
    # Well conditioned, but only with exchanges of rows between strips.
    x = x + 200 * np.roll(np.eye(size), 70, 0)
    if name == "large_solve":
        y = array(dtype, [*x.shape[:-1], pick([1, 130])], [])
        return "linalg.solve(x, y)", [x, y], np.linalg.solve(x, y)
    if name == "large_inv":
        return "linalg.inv(x)", [x], np.linalg.inv(x)
    return "linalg.slogdet(x)", [x], *np.linalg.slogdet(x)


@group("large_qr large_svd large_pinv large_lstsq", DTYPES, ulps=1e5, cpu=True)
def any_matrices(name, dtype):
    shape = pick(SHAPES)
    x, is_full = array(dtype, shape, []), max(shape) < 500 and pick([True, False])
    if name == "large_qr":
        mode = "complete" if is_full else "reduced"
        return f"linalg.qr(x, {{mode = '{mode}'}})", [x], *np.linalg.qr(x, mode)
    if name == "large_svd":
        u, s, vh = np.linalg.svd(x, is_full)
        # The first vectors are far enough from the others to be compared, with their signs.
        code = f"""(function(u, s, vh) local k = {{1, #s}}
          return s, linalg.svd(x, {{compute_uv = false}}), (u[{{{{}}, k}}] * s):matmul(vh[{{k}}]),
            u:conj():transpose():matmul(u), vh:matmul(vh:conj():transpose()), vh[1]
          end)(linalg.svd(x, {{full_matrices = {lua(is_full)}}}))"""
        return code, [x], s, s, x, adjoint(u) @ u, vh @ adjoint(vh), vh[0]
    if shape[1] > 1 and pick([True, False]):
        x[:, 0] = x[:, 1]
    if name == "large_pinv":
        return "linalg.pinv(x), linalg.matrix_rank(x)", [x], np.linalg.pinv(x, 1e-9), rank_of(x)
    y = array(pick([dtype, "complex128"]), [shape[0], pick([1, 3])], [])
    solution, _, _, s = np.linalg.lstsq(x, y, 1e-9)
    misfit = (np.abs(x @ solution - y) ** 2).sum(0)
    return "linalg.lstsq(x, y)", [x, y], solution, misfit, rank_of(x), s


def rank_of(x):
    return np.int64(np.linalg.matrix_rank(x))
