"""Checks that ndview reads what NumPy, SciPy and safetensors write, and that they read what it writes.

Usage: archives_round_trip.py RESAVE_PROGRAM MODEL.safetensors
"""
import pathlib
import shutil
import subprocess
import sys
import tempfile

import numpy as np
import safetensors.torch
import scipy.sparse
import torch

random = np.random.default_rng(1)
program, model = sys.argv[1:]


def resave(path):
    before = path.stat().st_ino
    subprocess.run([program, path], check=True)
    assert path.stat().st_ino != before, f"{path} was not written"
    return path


def check_npz(folder):
    x = random.normal(0, 50, (3, 4, 5))
    types = "? i1 i2 i4 i8 u1 u8 f2 f4 f8 c8 c16 U7 >f4".split()
    arrays = {name: abs(x).astype(name) for name in types}
    arrays |= {"a/é": np.asfortranarray(x), "scalar": np.float32(2), "empty": x[:0],
               "large": np.arange(1 << 18)}
    for name, save in [("x.npz", np.savez), ("x.deflated.npz", np.savez_compressed)]:
        for given in [arrays, {}]:
            save(folder / name, **given)
            with np.load(resave(folder / name)) as loaded:
                assert loaded.zip.testzip() is None and loaded.keys() == given.keys()
                for key, wanted in given.items():
                    np.testing.assert_array_equal(loaded[key], wanted)
                    assert loaded[key].dtype.name == wanted.dtype.name, key
                    assert loaded[key].shape == wanted.shape, key


def check_sparse(folder):
    def of_shape(*shape):
        return scipy.sparse.coo_array(random.normal(size=shape) * (random.random(shape) < 0.3))

    repeats = scipy.sparse.coo_array(([1.0, 2, 4], ([2, 0, 2], [1, 3, 1])), (3, 4))
    matrices = [of_shape(6, 8), of_shape(8, 2), scipy.sparse.coo_array((2, 4))]
    given = [s.asformat(format) for s in matrices for format in ["coo", "csr", "csc", "dia"]]
    given += [matrices[0].tobsr((2, 4)), scipy.sparse.csr_matrix(matrices[0]), repeats,
              of_shape(9), of_shape(9).tocsr(), of_shape(2, 3, 4)]
    for s in given:
        for format in ["coo", "csr"] if s.ndim == 2 else ["coo"]:
            path = folder / f"x.{format}.npz"
            scipy.sparse.save_npz(path, s)
            loaded = scipy.sparse.load_npz(resave(path))
            assert loaded.format == format
            np.testing.assert_array_equal(loaded.toarray(), s.toarray(), strict=True)


def expect_same_tensors(path, wanted):
    loaded = safetensors.torch.load_file(resave(path))
    assert loaded.keys() == wanted.keys()
    for name, x in wanted.items():
        assert (loaded[name].dtype, loaded[name].shape) == (x.dtype, x.shape), name
        assert torch.equal(*(y.flatten().view(torch.uint8) for y in (loaded[name], x))), name


def check_safetensors(folder):
    types = ("bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 bfloat16 float32 "
             "float64 complex64 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz "
             "float8_e8m0fnu").split()
    tensors = {name: (100 * torch.rand(3, 5)).to(getattr(torch, name)) for name in types}
    tensors |= {'a "é"\n': torch.tensor(2.0), "empty": torch.zeros(0, 3)}
    tensors["float4"] = torch.arange(6, dtype=torch.uint8).view(torch.float4_e2m1fn_x2).view(2, 3)
    path = folder / "x.safetensors"
    safetensors.torch.save_file(tensors, path, {"format": "pt", "é": "\n"})
    expect_same_tensors(path, tensors)
    with safetensors.safe_open(path, "pt") as file:
        assert file.metadata() == {"format": "pt", "é": "\n"}

    shutil.copyfile(model, path)
    expect_same_tensors(path, safetensors.torch.load_file(model))


with tempfile.TemporaryDirectory() as scratch:
    for check in [check_npz, check_sparse, check_safetensors]:
        check(pathlib.Path(scratch))
