"""How a *_cases.py file says what to check: `check`, and the random arguments of `Draw`."""
import dataclasses
import typing

import numpy as np


@dataclasses.dataclass
class Check:
    arguments: typing.Callable
    reference: typing.Callable
    ulps: float
    floor: float
    levels: int


CHECKS = {}


def check(name, arguments, reference, ulps=0, floor=0, levels=0):
    """The driver's function `name` must give `reference(*arguments(draw))`, an array or a tuple.

    Shapes and dtypes must be equal, floats within `ulps * eps * max(|expected|, floor)`, and
    pixels of uint8 within `levels`. Where the reference raises ValueError or IndexError, ndview must
    report an error too.
    """
    assert name not in CHECKS, name
    CHECKS[name] = Check(arguments, reference, ulps, floor, levels)


def in_double(reference):
    """`reference` computed in double precision, and rounded to that of its first argument."""
    def widened(x):
        inexact = isinstance(x, np.ndarray) and x.dtype.kind in "fc"
        return x.astype(np.result_type(x.dtype, np.float64)) if inexact else x

    def rounded(x, *rest):
        result = np.asarray(reference(widened(x), *map(widened, rest)))
        if x.dtype.kind not in "fc":
            return result
        real = np.finfo(x.dtype).dtype
        return result.astype(np.result_type(real, np.complex64) if result.dtype.kind == "c" else real)
    return rounded


class Draw:
    """Seeded random arguments. `dtype` is the one that the first argument must have."""

    def __init__(self, random, dtype):
        self.random = random
        self.dtype = np.dtype(dtype)

    def integer(self, low, high):
        """From `low` to `high`, both included."""
        return int(self.random.integers(low, high + 1))

    def flag(self):
        return bool(self.integer(0, 1))

    def shape(self, min_rank=0, max_rank=4, empty=True):
        """Small extents, often with one that is longer than a vector, and now and then a 0."""
        shape = [self.integer(1, 4) for _ in range(self.integer(min_rank, max_rank))]
        if shape and self.flag():
            shape[self.integer(0, len(shape) - 1)] = self.integer(5, 70)
        if shape and empty and self.integer(0, 11) == 0:
            shape[self.integer(0, len(shape) - 1)] = 0
        return shape

    def axis(self, x):
        return self.integer(-x.ndim, x.ndim - 1)

    def axes(self, x):
        """At least one axis of `x`, in any order, some counted from the end."""
        picked = self.random.permutation(x.ndim)[:self.integer(1, x.ndim)]
        return tuple(int(axis) - x.ndim * self.flag() for axis in picked)

    def array(self, shape=None, dtype=None, low=-9, high=9, special=False, **shape_options):
        """Values from `low` to `high`. `special` mixes in ties and the type's extreme values."""
        shape = self.shape(**shape_options) if shape is None else shape
        dtype = self.dtype if dtype is None else np.dtype(dtype)
        if dtype.kind == "b":
            return np.asarray(self.random.random(shape) < self.random.choice([0.03, 0.5, 0.97]))
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            x = self.random.integers(max(low, limits.min), high, shape, dtype, endpoint=True)
            extremes = [limits.min, limits.max, 0, 1]
        else:
            x = self.random.uniform(low, high, shape)
            if dtype.kind == "c":
                x = x + 1j * self.random.uniform(low, high, shape)
            extremes = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, -1.5, 2.5]
        x = np.array(x, dtype)
        if special and self.flag():
            others = self.random.choice(np.array(extremes, dtype), shape)
            x = np.where(self.random.random(shape) < 0.3, others, x)
        return x

    def broadcastable(self, shape):
        """A shape that broadcasts to `shape`."""
        kept = shape[self.integer(0, len(shape)) * self.flag():]
        return [extent if self.integer(0, 3) else 1 for extent in kept]

    def pair(self, **options):
        """Two arrays that broadcast together."""
        shape = self.shape()
        return [self.array(self.broadcastable(shape), **options) for _ in range(2)]

    def indices(self, shape, extent):
        """Positions along an axis of this extent, some counted from the end."""
        return self.array(shape, np.int64, -extent, max(extent - 1, 0))


def over_axes(draw, **options):
    x = draw.array(min_rank=1, **options)
    return [x, draw.axes(x), draw.flag()]


def two(draw):
    return draw.pair(special=True)
