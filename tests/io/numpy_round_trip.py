"""NumPy writes files in every form it can, ndview loads and saves each, and the result must be,
byte for byte, what NumPy writes for the same values in row-major, little-endian order."""

import io
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

NUMBERS = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
SHAPES = [(), (0,), (5,), (3, 0, 2), (2, 3, 4), (1,) * 10 + (2, 3)]
VERSIONS = [(1, 0), (2, 0), (3, 0)]
random = numpy.random.default_rng(0)


def random_bits(code, shape):
    dtype = numpy.dtype("<" + code)
    count = int(numpy.prod(shape)) * dtype.itemsize
    bits = random.integers(0, 2 if code == "b1" else 256, count, dtype=numpy.uint8)
    return numpy.frombuffer(bits.tobytes(), dtype).reshape(shape)


def samples():
    """Yields the array to write, and the one that must come back."""
    arrays = [random_bits(code, shape) for code in NUMBERS for shape in SHAPES]
    arrays.append(random_bits("f4", (600, 500)))  # Large enough to be mapped.
    arrays.append(numpy.array([["", "caf\u00e9"], ["\u6570\U0001f600", "a\0b"]], "<U4"))
    for array, byte_order, order in itertools.product(arrays, "<>", "CF"):
        yield array.astype(array.dtype.newbyteorder(byte_order), order=order), array
    yield numpy.array([b"ab", b"c"]), numpy.array(["ab", "c"], "<U2")
    thirds = numpy.arange(5, dtype=numpy.longdouble) / 3
    yield thirds, thirds.astype("<f8")


with tempfile.TemporaryDirectory() as folder:
    expected = {}
    for number, (written, wanted) in enumerate(samples()):
        name = f"{number}.rounded.npy" if written.dtype == numpy.longdouble else f"{number}.npy"
        with open(Path(folder, name), "wb") as file:
            numpy.lib.format.write_array(file, written, VERSIONS[number % 3])
        expected[name] = wanted

    subprocess.run([*sys.argv[1:], *expected], cwd=folder, check=True)

    for name, wanted in expected.items():
        reference = io.BytesIO()
        numpy.save(reference, wanted)
        if Path(folder, name).read_bytes() != reference.getvalue():
            sys.exit(f"{name} differs: {wanted.dtype} of shape {wanted.shape}")
    print(f"{len(expected)} files match NumPy {numpy.__version__}")
