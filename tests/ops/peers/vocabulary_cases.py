"""Losses, masks, statistics, grids and windows."""
import numpy as np
import scipy.special
import torch

from cases import check, in_double, over_axes


def with_torch(function):
    """`function` of tensors, in double precision."""
    def reference(*arguments):
        return function(*(torch.tensor(x) if isinstance(x, np.ndarray) else x for x in arguments)).numpy()
    return in_double(reference)


def masked(dtype):
    def arguments(draw):
        x = draw.array(min_rank=1)
        mask = draw.array(draw.broadcastable(list(x.shape)), bool)
        # What is masked may hold anything.
        x[~np.broadcast_to(mask, x.shape)] = draw.random.choice([1, np.nan, np.inf])
        return [x, np.asarray(mask * draw.integer(1, 3), dtype), draw.axis(x)]
    return arguments


check("masked_softmax", masked(bool), with_torch(lambda x, mask, axis: x.masked_fill(~mask, -np.inf).softmax(axis)),
      ulps=8 + 18, floor=1e-30)
check("masked_log_softmax", masked(np.int64),
      with_torch(lambda x, mask, axis: (x / 2).masked_fill(mask == 0, -np.inf).log_softmax(axis)), ulps=10, floor=1)


def losses(draw):
    x = draw.array(min_rank=1, special=draw.flag(), empty=False)
    axis, ignored = draw.axis(x), [-100, 0, 255][draw.integer(0, 2)]
    targets = draw.array(np.delete(x.shape, axis), np.int64, -(draw.integer(0, 9) == 0), x.shape[axis] - 1)
    return [x, np.where(draw.random.random(targets.shape) < 0.2, ignored, targets), axis, ignored]


def torch_losses(x, targets, axis, ignored):
    rows = x.movedim(axis, -1).reshape(-1, x.shape[axis])
    loss = torch.nn.functional.cross_entropy(rows, targets.ravel(), ignore_index=ignored, reduction="none")
    return loss.reshape(targets.shape)


check("cross_entropy", losses, with_torch(torch_losses), ulps=10, floor=1)


def widened(x, axis, k):
    x = torch.tensor(x).double()
    results = (x.softmax(axis), x.log_softmax(axis), x.logsumexp(axis), x.softmax(axis).topk(k, axis).values,
               -x.log_softmax(axis).amin(axis))
    return [result.float().numpy() for result in results]


check("widened", lambda d: [x := d.array(min_rank=1, empty=False), a := d.axis(x), d.integer(1, x.shape[a])],
      widened, ulps=10, floor=1)


def nucleus(x, p, axis):
    order = np.argsort(-x, axis, kind="stable")
    ordered = np.take_along_axis(x, order, axis).astype(np.float64)
    before = ordered.cumsum(axis) - ordered
    result = np.zeros_like(x)
    np.put_along_axis(result, order, ordered * (before < p * ordered.sum(axis, keepdims=True)), axis)
    return result


check("top_p_filter", lambda d: [x := d.array(min_rank=1, low=0), d.random.uniform(0.01, 0.99), d.axis(x)], nucleus)


def best_over(find, x, axes, keepdims, select_last):
    """The best values, and their row-major positions within `axes`."""
    axes = sorted(axis % x.ndim for axis in axes)
    kept = np.delete(x.shape, axes)
    rows = np.moveaxis(x, axes, range(-len(axes), 0)).reshape(*kept, int(np.prod(np.take(x.shape, axes))))
    index = rows.shape[-1] - 1 - find(rows[..., ::-1], -1) if select_last else find(rows, -1)
    found = np.take_along_axis(rows, index[..., None], -1)[..., 0], index
    return [np.expand_dims(part, axes) if keepdims else part for part in found]


def searches(draw):
    return [*over_axes(draw, special=True), draw.flag()]


check("argmax_axes", searches, lambda *a: (best_over(np.argmax, *a)[1], best_over(np.argmin, *a)[1].astype(np.int32)))
check("max_with_index_axes", searches, lambda *a: best_over(np.argmax, *a))
check("min_with_index_axes", searches, lambda *a: best_over(np.argmin, *a))
check("logsumexp_axes", lambda d: over_axes(d, special=True),
      with_torch(lambda x, axes, keepdims: x.logsumexp(axes, keepdims)), ulps=10, floor=1)
check("var", lambda d: [*over_axes(d, special=d.flag()), d.integer(0, 2)],
      in_double(lambda x, axes, keepdims, ddof: x.var(axes, keepdims=keepdims, ddof=ddof)), ulps=8, floor=1)
check("stddev", lambda d: [d.array()], in_double(np.std), ulps=4, floor=1)


def any_size(draw):
    x = draw.array(special=True)
    return [np.asarray(x * (10.0 ** draw.random.uniform(-20, 0, x.shape) if draw.flag() else 1), x.dtype)]


check("relu", lambda d: [d.array(special=True)], lambda x: torch.tensor(x).relu().numpy())
check("log1p", any_size, in_double(np.log1p), ulps=3)
check("expm1", any_size, in_double(scipy.special.expm1), ulps=3)
check("rsqrt", any_size, with_torch(torch.rsqrt), ulps=2)


def counted(draw):
    high = 100 if draw.dtype.itemsize == 1 else [3, 600, 40000][draw.integer(0, 2)]
    return [draw.array(low=-(draw.integer(0, 9) == 0), high=high), [0, 0, 5, 512, 700, -1][draw.integer(0, 5)]]


def additions(draw):
    x = draw.array(min_rank=1, max_rank=3)
    indices = draw.indices(draw.shape(max_rank=2), x.shape[0] + (draw.integer(0, 9) == 0))
    return [x, indices, draw.array(draw.broadcastable([*indices.shape, *x.shape[1:]]))]


def added_at(x, indices, values):
    np.empty(len(x))[indices]  # NumPy does not check the indices of an empty `x`
    x = x.copy()
    np.add.at(x, indices, np.broadcast_to(values, (*indices.shape, *x.shape[1:])).copy())
    return x


check("bincount", counted, lambda x, minlength: np.bincount(x.ravel(), minlength=minlength))
check("searchsorted", lambda d: [np.sort(d.array(min_rank=1, max_rank=1, special=True)), d.array(special=True), d.flag()],
      lambda x, values, right: np.searchsorted(x, values, "right" if right else "left"))
check("add_at", additions, added_at)


def sequences(draw):
    rest = draw.shape(max_rank=2)
    return [draw.array([draw.integer(0, 6), *rest]) for _ in range(3)]


def padded(*parts):
    def pad(tensors, value):
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value).numpy()
    return pad([torch.tensor(x) for x in parts], -1), pad([torch.ones(len(x), dtype=bool) for x in parts], 0)


def windows(x, size, axis, step):
    every = np.lib.stride_tricks.sliding_window_view(x, size, axis)
    return every.take(range(0, every.shape[axis % x.ndim], step), axis % x.ndim)


check("linspace", lambda d: [d.array([2]), d.integer(-1, 40)], in_double(lambda ends, count: np.linspace(*ends, count)),
      ulps=1, floor=9)
check("eye", lambda d: [[d.integer(0, 9), d.integer(0, 9), d.integer(-10, 10)]], lambda n: np.eye(*n, dtype=np.float32))
check("tril", lambda d: [d.array(min_rank=2, special=True), d.integer(-6, 6)], np.tril)
check("triu", lambda d: [d.array(min_rank=2), d.integer(-6, 6)], np.triu)
check("meshgrid", lambda d: [d.array([d.integer(0, 9)]) for _ in range(3)],
      lambda x, y, z: (np.meshgrid(x)[0], np.meshgrid(x, y)[1], *np.meshgrid(x, y, z)))
check("moveaxis", lambda d: [x := d.array(min_rank=1), d.axis(x), d.axis(x)], np.moveaxis)
check("sliding_window", lambda d: [x := d.array(min_rank=1), d.integer(0, 4), d.axis(x), d.integer(1, 3)], windows)
check("pad_sequence", sequences, padded)
check("in_order", lambda d: [d.array()], lambda x: (x, x.ravel(), x.ravel(), x.astype(np.float64), x.astype(np.float32)))

ONNX_DTYPES = {1: np.float32, 3: np.int8, 7: np.int64, 9: np.bool_, 10: np.float16, 14: np.complex64}
check("run_time_type", lambda d: [d.array(), int(d.random.choice(list(ONNX_DTYPES)))],
      lambda x, number: (y := x.astype(ONNX_DTYPES[int(number)]), y, np.zeros_like(y)))
