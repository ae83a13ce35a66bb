"""Compares ndview's sparse results with SciPy's and torch.sparse's. Usage: THIS DRIVER"""

import itertools
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import scipy.sparse as sp
import scipy.special
import torch
from numpy.testing import assert_allclose, assert_array_equal

MAY_BE_ZERO = 1e-37  # ndview's documented limit for a float32 probability
rng = np.random.default_rng(4)


def draw_values(*shape):
    """Quarters: they tie, include zeros, and add up exactly in any order."""
    return (rng.integers(-12, 8, shape) / 4).astype(np.float32)


def draw(layout, count):
    """A SciPy array that is unsorted and has duplicates, and the arrays that it holds."""
    if layout in ("coo", "rank3_coo"):
        shape = (12, 42) if layout == "coo" else (5, 7, 9)
        indices = np.stack([rng.integers(0, extent, count) for extent in shape])
        values = draw_values(count)
        return sp.coo_array((values, tuple(indices)), shape), dict(indices=indices, values=values)
    block = () if layout == "csr" else (4, 2)
    rows, columns = (12, 42) if layout == "csr" else (3, 21)
    offsets = np.array([0, *np.sort(rng.integers(0, count + 1, rows - 1)), count], np.int32)
    indices = rng.integers(0, columns, count, dtype=np.int32)
    values = draw_values(count, *block)
    make = sp.csr_array if layout == "csr" else sp.bsr_array
    arrays = dict(offsets=offsets, indices=indices, values=values)
    return make((values, indices, offsets), (12, 42)), arrays


def check(directory, array):
    def result(name):
        return np.load(directory / f"{name}.npy")

    dense = array.toarray()
    assert_array_equal(result("dense"), dense)
    coo = array.tocoo(copy=True)
    tensor = torch.sparse_coo_tensor(np.stack(coo.coords), coo.data, coo.shape).coalesce()
    assert_array_equal(result("coo_indices").T, tensor.indices())
    coo.sum_duplicates()
    assert_allclose(result("whole"), [coo.sum(), coo.astype(float).mean(), coo.max(), coo.min()], 1e-6, 1e-12)
    left, right = result("left"), result("right")
    assert_array_equal(result("times_matrix"), array @ right)
    assert_array_equal(result("times_vector"), array @ right[:, 0])
    assert_array_equal(result("matrix_times"), left @ array)
    assert_array_equal(result("vector_times"), left[0] @ array)
    for axis in range(array.ndim):
        assert_array_equal(result(f"argmax{axis}"), coo.argmax(axis))
        assert_array_equal(result(f"argmin{axis}"), coo.argmin(axis))
        assert_array_equal(result(f"sum{axis}"), coo.sum(axis))
        assert_array_equal(result(f"amax{axis}"), coo.max(axis).toarray())
        assert_array_equal(result(f"amin{axis}"), coo.min(axis).toarray())
        assert_allclose(result(f"mean{axis}"), coo.astype(float).mean(axis), 1e-6, 1e-12)
        assert_allclose(result(f"logsumexp{axis}"), scipy.special.logsumexp(dense, axis), 1e-6, 1e-6)
        everything = torch.softmax(tensor.to_dense(), axis)
        assert_allclose(result(f"softmax{axis}"), everything, 1e-5, MAY_BE_ZERO)
        stored = torch.sparse.softmax(tensor, axis).values()
        assert_allclose(result(f"softmax_stored{axis}"), stored, 1e-5, MAY_BE_ZERO)
        stored = torch.sparse.log_softmax(tensor, axis).values()
        assert_allclose(result(f"log_softmax_stored{axis}"), stored, 1e-5, 1e-6)
    if array.ndim != 2:
        return
    csr = coo.tocsr()
    for axis, lanes in enumerate((csr.tocsc(), csr)):
        if csr.nnz > 0:  # SciPy gives an empty lane 0
            for name in ("argmax", "argmin"):
                best = np.where(np.diff(lanes.indptr), getattr(lanes, name)(axis, explicit=True), -1)
                assert_array_equal(result(f"{name}_stored{axis}"), best)
    bsr = csr.tobsr((2, 3)).sorted_indices()
    for converted, name in itertools.product((csr, bsr), ("indptr", "indices", "data")):
        assert_array_equal(result(f"{converted.format}_{name}"), getattr(converted, name))


with tempfile.TemporaryDirectory() as scratch:
    cases = {}
    layouts = ("coo", "rank3_coo", "csr", "bsr", "block")
    for layout, count in itertools.product(layouts, (0, 1, 7, 60, 400, 3000)):
        directory = pathlib.Path(scratch, f"{count}_{layout}")
        directory.mkdir()
        cases[directory], arrays = draw(layout, count)
        shape = cases[directory].shape
        arrays.update(shape=np.array(shape), left=draw_values(5, shape[-2]), right=draw_values(shape[-1], 43))
        for name, array in arrays.items():
            np.save(directory / name, array)
    subprocess.run([sys.argv[1], *cases], check=True)
    for directory, array in cases.items():
        print(directory.name, flush=True)
        check(directory, array)
