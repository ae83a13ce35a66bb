"""Reductions, arithmetic and selection."""
import numpy as np
import scipy.special
import torch

from cases import check, in_double


def shape_of(draw, min_rank=0, empty=True):
    """Now and then with an axis that is longer than a tile."""
    shape = draw.shape(min_rank, empty=empty)
    if shape and draw.integer(0, 2) == 0:
        shape = [min(extent, 5) for extent in shape]
        shape[draw.integer(0, len(shape) - 1)] = draw.integer(60, 2500)
    return shape


def broadcasting(count):
    def arguments(draw):
        shape = shape_of(draw)
        return [draw.array(draw.broadcastable(shape), special=True) for _ in range(count)]
    return arguments


def with_axis(draw, empty=True, **values):
    x = draw.array(shape_of(draw, 1, empty), **values)
    return x, draw.axis(x)


def divisions(draw):
    a, b = broadcasting(2)(draw)
    return [a, b if draw.dtype.kind == "f" else np.where(b == 0, 3, b)]


def divide(a, b):
    return a / b if a.dtype.kind == "f" else np.trunc(a / b).astype(np.int64).astype(a.dtype)


for name in "add subtract multiply greater greater_equal less less_equal equal not_equal".split():
    check(name, broadcasting(2), getattr(np, name))
check("divide", divisions, divide)
check("clip", broadcasting(3), lambda x, low, high: np.minimum(np.maximum(x, low), high))
for name, reference in dict(exp=np.exp, log=np.log, tanh=np.tanh, sigmoid=scipy.special.expit).items():
    check(name, broadcasting(1), in_double(reference), ulps=3)


def choices(draw):
    a, b = broadcasting(2)(draw)
    return [a, b, draw.array(draw.broadcastable(np.broadcast(a, b).shape), bool)]


check("where", choices, lambda a, b, condition: np.where(condition, a, b))


def quantization(dtype):
    def arguments(draw):
        x, axis = with_axis(draw, empty=False, dtype=dtype, low=-100, high=100)
        each = [x.shape[axis]] * draw.flag()
        # PyTorch multiplies by the inverse, which only for a power of two is ONNX's division.
        scale = np.asarray(2.0 ** draw.array(each, np.int64, -2, 2), np.float32)
        return [draw.array(each), np.round(x * 4) / 4 if dtype else x, scale, axis]
    return arguments


def per_channel(zero, x, scale, axis):
    spread = lambda parameter: torch.tensor(np.broadcast_to(parameter, x.shape[axis]))
    return torch.tensor(x), spread(scale).double(), spread(zero).long(), axis % x.ndim


def quantize(zero, *rest):
    kind = torch.qint8 if zero.dtype == np.int8 else torch.quint8
    return torch.quantize_per_channel(*per_channel(zero, *rest), kind).int_repr()


check("quantize", quantization(np.float32), quantize)
check("dequantize", quantization(None),
      lambda *all: torch._make_per_channel_quantized_tensor(*per_channel(*all)).dequantize())


def reduction(draw):
    # Floats of one sign, so that the error is relative to the result.
    x = draw.array(shape_of(draw, 1), low=0 if draw.dtype.kind in "fc" else -9)
    return [x, draw.axes(x), draw.flag()]


def special_reduction(draw):
    x = draw.array(shape_of(draw, 1), special=True)
    return [x, draw.axes(x), draw.flag()]


def along_axes(function):
    return lambda x, axes, keepdims: function(x, axis=axes, keepdims=keepdims)


check("sum", reduction, in_double(along_axes(np.sum)), ulps=4)
check("mean", reduction, along_axes(lambda x, **o: np.mean(x, dtype=np.longdouble, **o).astype(float)), ulps=4)
for name in "amax", "amin", "count_nonzero":
    check(name, special_reduction, along_axes(getattr(np, name)))
check("norm", lambda draw: [*special_reduction(draw), [1.0, 2.0, np.inf][draw.integer(0, 2)]],
      in_double(lambda x, axes, keepdims, order:
                np.linalg.vector_norm(x, axis=axes, keepdims=keepdims, ord=order)), ulps=4)
check("normalize", with_axis,
      in_double(lambda x, axis: torch.nn.functional.normalize(torch.tensor(x), dim=axis)), ulps=4)


def masked(draw):
    x, axis = with_axis(draw, low=0)
    axes = x.shape if draw.flag() else x.shape[:axis % x.ndim + 1]
    return [x, draw.array([n if draw.integer(0, 3) else 1 for n in axes], np.int64, 0, 2), axis]


def masked_mean(x, mask, axis):
    kept = np.broadcast_to(mask.reshape(mask.shape + (1,) * (x.ndim - mask.ndim)), x.shape) != 0
    return np.sum(x, axis, where=kept) / np.maximum(kept.sum(axis), 1)


check("masked_mean", masked, in_double(masked_mean), ulps=4)


def lane_pairs(draw):
    x, axis = with_axis(draw, low=0)
    other = [n if i == axis % x.ndim or draw.integer(0, 2) else 1 for i, n in enumerate(x.shape)]
    return [x, draw.array(other, low=0, high=1)][::draw.flag() or -1] + [axis]


check("vecdot", lane_pairs, in_double(lambda a, b, axis: np.vecdot(a, b, axis=axis)), ulps=4)


def sparse_array(draw):
    return [draw.array(shape_of(draw, 1), special=True)]


def flat_positions(draw):
    shape = draw.shape(1, empty=False)
    return [draw.array(low=0, high=int(np.prod(shape)) - draw.flag()), shape]


check("nonzero", sparse_array, lambda x: np.stack(np.nonzero(x)))
check("flatnonzero", sparse_array, np.flatnonzero)
check("unravel_index", flat_positions, lambda flat, shape: np.stack(np.unravel_index(flat, shape)))


def taken(draw):
    x, axis = with_axis(draw, empty=False)
    return [x, draw.indices(draw.shape(0, 2), x.shape[axis] + (draw.integer(0, 9) == 0)), axis]


def taken_along(draw):
    x, axis = with_axis(draw, empty=False)
    shape = [extent if draw.integer(0, 3) else 1 for extent in x.shape]
    shape[axis] = draw.integer(0, 9)
    indices = draw.indices(shape, x.shape[axis])
    return [x, indices % x.shape[axis] if draw.flag() else indices, axis]


def compressed(draw):
    x, axis = with_axis(draw, empty=False)
    return [x, draw.array([x.shape[axis] + draw.integer(-1, 1)], bool), axis]


check("take", taken, np.take)
check("take_flat", lambda draw: taken(draw)[:2], np.take)
check("take_along_axis", taken_along, np.take_along_axis)
check("compress", compressed, lambda x, condition, axis: np.compress(condition, x, axis))
check("compress_flat", lambda draw: [x := draw.array(), draw.array(x.shape, bool)],
      lambda x, condition: np.extract(condition, x))


def distributions(draw):
    x, axis = with_axis(draw, empty=False, dtype=np.int64, low=0, high=8)
    # Powers of two, for ties and exact sums.
    return [(2.0 ** -x).astype(draw.dtype), [0.0, 0.3, 0.5, 0.9, 1.0][draw.integer(0, 4)], axis]


def top_p(x, p, axis):
    order = np.argsort(-x, axis, kind="stable")
    ordered = np.take_along_axis(x, order, axis)
    before = np.cumsum(ordered, axis, float) - ordered
    kept = (before < p * x.sum(axis, float, keepdims=True)) | (before == 0)
    longest = range(kept.sum(axis).max())
    return [np.where(kept, part, rest).take(longest, axis) for part, rest in [(ordered, 0), (order, -1)]]


check("top_p", distributions, top_p)
