"""Element-wise mathematics, logic, products and scans."""
import numpy as np
import scipy.special
import torch

from cases import check, in_double, over_axes, two


def one(draw):
    return [draw.array(special=draw.dtype.kind != "c")]


def near_unit_interval(draw):
    """As often 1e-30 as 0.5, and as often 1 - 1e-15."""
    x = draw.array(low=-1.1, high=1.1, special=True)
    scale = (10.0 ** draw.random.uniform(-30, 0, x.shape)).astype(x.dtype)
    return [np.asarray([x, x * scale, np.sign(x) * (1 - np.sqrt(scale))][draw.integer(0, 2)])]


def divisions(draw):
    a, b = two(draw)
    return [a, np.where(b == 0, 3, b) if draw.dtype.kind != "f" else b]


def powers(draw):
    base, exponent = two(draw)
    return [base, np.asarray(np.maximum(exponent, 0)) if draw.dtype.kind != "f" else exponent]


def nearly_equal(draw):
    x = draw.array(special=draw.flag())
    return [x, np.asarray(x * (1 + [0, 0.9e-5, 1.1e-5][draw.integer(0, 2)]))[(None,) * (draw.integer(0, 4) == 0)]]


def along_axis(draw, **options):
    x = draw.array(min_rank=1, **options)
    return [x, draw.axis(x)]


def reduction(reduce):
    return lambda x, axes, keepdims: reduce(x, axis=axes, keepdims=keepdims)


for name in "negative sign square ceil floor trunc round isnan isinf isfinite logical_not real imag conj".split():
    check(name, lambda d: [d.array(special=True)], getattr(np, name))
for name in "maximum minimum logical_and logical_or logical_xor".split():
    check(name, two, getattr(np, name))
check("abs", one, in_double(np.abs), ulps=1)
check("power", powers, in_double(np.power), ulps=1)
check("mod", divisions, np.mod)
check("fmod", divisions, np.fmod)

for name in "sqrt cbrt log2 log10 sin cos tan atan sinh cosh asinh acosh degrees radians".split():
    check(name, one, in_double(getattr(np, name)), ulps=2)
for name in "asin acos atanh".split():
    check(name, near_unit_interval, in_double(getattr(np, name)), ulps=2)
check("erf", one, in_double(scipy.special.erf), ulps=2)
check("erfinv", near_unit_interval, in_double(scipy.special.erfinv), ulps=4)
check("gammaln", one, in_double(lambda x: torch.tensor(x).lgamma()), ulps=2)
check("atan2", two, in_double(np.atan2), ulps=2)
check("xlogy", two, in_double(scipy.special.xlogy), ulps=2)

check("array_equal", nearly_equal, np.array_equal)
check("allclose", nearly_equal, np.allclose)
check("isclose", lambda d: [*two(d), d.flag()], lambda a, b, equal_nan: np.isclose(a, b, 0.5, 1, equal_nan))
check("all", lambda d: over_axes(d, special=True), reduction(np.all))
check("any", over_axes, reduction(np.any))

check("view_as_real", one, lambda x: torch.view_as_real(torch.tensor(x)).numpy())
check("view_as_complex", lambda d: [d.array([*d.shape(), 2])], lambda x: x.view(np.complex64)[..., 0])
check("make_complex", two, lambda a, b: torch.complex(torch.tensor(a), torch.tensor(b)).numpy())

check("prod", lambda d: over_axes(d, **({"low": 0.5, "high": 1.6} if d.dtype.kind == "f" else {"special": True})),
      in_double(reduction(np.prod)), ulps=1)
check("cumsum", one, in_double(np.cumsum))
check("cumsum_along", lambda d: along_axis(d, special=True), in_double(np.cumsum))
check("cumprod", lambda d: [d.array(low=0.5, high=1.6)], in_double(np.cumprod))
check("cumprod_along", along_axis, in_double(np.cumprod))
check("diff", lambda d: [x := d.array(min_rank=1), d.integer(-1, 4), d.axis(x)], np.diff)
check("trace", lambda d: [x := d.array(min_rank=2, special=True), d.integer(-3, 3), d.axis(x), d.axis(x)], np.trace)
