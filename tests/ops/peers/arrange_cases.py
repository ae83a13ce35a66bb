"""Building, joining, scattering and sorting."""
import numpy as np
import torch

from cases import check, in_double


def with_axis(draw, **options):
    x = draw.array(min_rank=1, **options)
    return [x, draw.axis(x)]


def resized(shape, axis, extent):
    shape = list(shape)
    shape[axis] = extent
    return shape


def in_place(write):
    def on_copy(x, *rest):
        x = x.copy()
        write(x, *rest)
        return x
    return on_copy


def bounds(draw):
    x = draw.array([3])
    x[2] = x[2] or 1
    return [x]


def three_parts(draw):
    x, axis = with_axis(draw)
    return [x, *(draw.array(resized(x.shape, axis, draw.integer(0, 3))) for _ in range(2)), axis]


def two_alike(draw):
    x = draw.array()
    return [x, draw.array(x.shape), draw.integer(-x.ndim - 1, x.ndim)]


def between(middle):
    """An array, `middle(draw, x, axis)` and the axis."""
    def arguments(draw):
        x, axis = with_axis(draw)
        return [x, middle(draw, x, axis), axis]
    return arguments


def one_hot(indices, depth, axis):
    hot = torch.nn.functional.one_hot(torch.tensor(indices) % depth, depth)
    return hot.movedim(-1, axis).float().numpy()


check("zeros_like", lambda d: [d.array()], np.zeros_like)
check("ones_like", lambda d: [d.array()], np.ones_like)
check("full_like", lambda d: [d.array(), 2.7], np.full_like)
check("to_vector", lambda d: [d.array()], np.ravel)
check("arange", bounds, lambda x: np.arange(*x), ulps=64, floor=9)  # NumPy's step is (a + step) - a
check("one_hot", lambda d: [x := d.indices(d.shape(), 5), 5, d.integer(-x.ndim - 1, x.ndim)], one_hot)
check("concatenate", three_parts, lambda a, b, c, axis: np.concatenate([a, b, c], axis))
check("stack", two_alike, lambda a, b, axis: np.stack([a, b], axis))
check("split", between(lambda d, x, axis: d.integer(1, 3)), np.split)
check("split_at", between(lambda d, x, axis: d.indices([d.integer(0, 3)], 6).tolist()), np.split)
check("tile", lambda d: [d.array(max_rank=3), d.array([d.integer(0, 4)], int, 0, 5).tolist()], np.tile)
check("repeat", between(lambda d, x, axis: d.array([x.shape[axis]] * d.flag(), int, 0, 3)), np.repeat)
check("repeat_flat", lambda d: [d.array(), d.integer(0, 3)], np.repeat)
check("rot90", lambda d: [x := d.array(min_rank=2), d.integer(-5, 5), [d.axis(x), d.axis(x)]], np.rot90)
check("pad", lambda d: [x := d.array(min_rank=1), d.array([x.ndim if d.flag() else 1, 2], int, 0, 2), 7.0],
      lambda x, widths, value: np.pad(x, widths, constant_values=value))


def coordinates(draw):
    x = draw.array(min_rank=1, empty=False)
    shared = draw.integer(0, x.ndim - 1)
    lists = [*x.shape[:shared], *draw.shape(max_rank=2)]
    extents = x.shape[shared:draw.integer(shared + 1, x.ndim)]
    return [x, np.stack([draw.indices(lists, extent) for extent in extents], -1), shared]


def gather_nd(x, indices, shared):
    return x[(*np.indices(indices.shape[:-1])[:shared], *np.moveaxis(indices, -1, 0))]


def sequence_mask(x, lengths, value):
    x[np.arange(x.shape[1]) >= lengths[:, None]] = value


def flat_writes(draw):
    x = draw.array(empty=False)
    indices = draw.indices(draw.shape(max_rank=2), x.size + 1)
    return [x, indices, draw.array(indices.shape if draw.flag() else [])]


def masked_writes(draw):
    x = draw.array()
    mask = draw.array(x.shape, bool)
    return [x, mask, draw.array([mask.sum()] if draw.flag() and x.ndim else [])]


def broadcast_writes(draw):
    x = draw.array()
    return [x, draw.array(draw.broadcastable(x.shape), bool), draw.array(draw.broadcastable(x.shape))]


def lane_writes(draw):
    x, axis = with_axis(draw, empty=False)
    shape = resized(x.shape, axis, draw.integer(0, x.shape[axis]))
    # Distinct in each lane, because NumPy does not say which of two writes stays.
    lanes = resized([extent if draw.integer(0, 3) else 1 for extent in shape], axis, x.shape[axis])
    indices = np.take(draw.random.random(lanes).argsort(axis), range(shape[axis]), axis)
    return [x, indices - x.shape[axis] * draw.flag(), draw.array(draw.broadcastable(shape)), axis]


check("gather_nd", coordinates, gather_nd)
check("sequence_mask", lambda d: [x := d.array(min_rank=2), d.array(x.shape[:1], int, 0, x.shape[1]), -1.0],
      in_place(sequence_mask))
check("put", flat_writes, in_place(np.put))
check("place", masked_writes, in_place(np.ndarray.__setitem__))
check("put_where", broadcast_writes, in_place(lambda x, mask, values: np.copyto(x, values, where=mask)))
check("put_along_axis", lane_writes, in_place(np.put_along_axis))


def unique(x, axis=None):
    return np.unique(x, True, True, True, axis)


def of_something(reduce):
    """NumPy gives NaN for no elements; ndview refuses."""
    def checked(x, *rest, axis=None, **options):
        if 0 in (x.shape if axis is None else [x.shape[i] for i in axis]):
            raise ValueError("no elements")
        if x.size == 0:
            return np.sum(x, axis, np.result_type(x.dtype, 1.0), **options)
        return in_double(lambda x: reduce(x, *rest, axis=axis, **options))(x)
    return checked


def few_values(draw):
    x, axis = with_axis(draw, max_rank=3, low=0, high=1, empty=False)
    return [np.round(x), axis]


check("sort", lambda d: with_axis(d, special=True), np.sort)
check("argsort", lambda d: [*with_axis(d, special=True), d.flag()],
      lambda x, axis, descending: torch.tensor(x).argsort(dim=axis, descending=descending, stable=True).numpy())
check("unique", lambda d: [d.array(special=True)], unique)
check("unique_consecutive", lambda d: [d.array(low=0, high=2, min_rank=1)],
      lambda x: torch.tensor(x).unique_consecutive().numpy())
check("unique_along", few_values, unique)
check("median", lambda d: [x := d.array(min_rank=1, special=d.dtype.kind == "f"), d.axes(x), d.flag()],
      lambda x, axes, keepdims: of_something(np.median)(x, axis=axes, keepdims=keepdims), ulps=1)
check("percentile", lambda d: [x := d.array(min_rank=1), d.integer(-1, 21) * 5.0, d.axes(x)],
      lambda x, q, axes: of_something(np.percentile)(x, q, axis=axes), ulps=4, floor=9)
check("percentile_flat", lambda d: [d.array(), d.integer(0, 1000) / 10], of_something(np.percentile), ulps=1)
