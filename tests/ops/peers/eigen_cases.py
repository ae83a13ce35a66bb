"""Linear algebra and Fourier transforms. Each `floor` is the size of a typical sum."""
import numpy as np
import torch

from cases import check, in_double


def factors(draw, batch_of):
    rows, inner, columns = draw.shape(3, 3)
    shapes = [[*batch_of(), rows, inner], [*batch_of(), inner, columns]]
    options = {"special": True} if draw.dtype.kind == "i" else {"low": -1, "high": 1}
    return [draw.array(shape if draw.integer(0, 3) else [inner], **options) for shape in shapes]


def matmul_factors(draw):
    batch = draw.shape(max_rank=2)
    return factors(draw, lambda: draw.broadcastable(batch))


def dot_factors(draw):
    a, b = factors(draw, lambda: draw.shape(max_rank=1))
    return [a, b if draw.integer(0, 9) else draw.array([])]


def well_conditioned(draw):
    n = draw.integer(1, 20)
    x = draw.array([*draw.shape(max_rank=2), n, n], low=-1 / n, high=1 / n) + 2 * np.eye(n, dtype=draw.dtype)
    return [x[..., draw.random.permutation(n), :]]


def lanes(draw):
    x = draw.array(min_rank=1, low=-1, high=1, empty=False)
    axis = draw.axis(x)
    return [x, x.shape[axis] if draw.flag() else draw.integer(0, 40), axis]


def planes(draw):
    x = draw.array(min_rank=2, low=-1, high=1, empty=False)
    return [x, [draw.integer(1, 9), draw.integer(1, 9)], draw.random.permutation(x.ndim)[:2].tolist()]


def signal(draw):
    n = draw.integer(1, 32)
    x = draw.array([*[draw.integer(1, 3)] * draw.flag(), draw.integer(n, 99)], low=-1, high=1)
    window = draw.array([n if draw.flag() else draw.integer(1, n)], low=0, high=1)
    return [x, n, draw.integer(1, 12), window, draw.flag(), draw.flag()]


def awkward_length(draw, primes=(41, 43, 97, 127, 257, 1009, 4099)):
    """A length with a prime factor that calls for Bluestein's method."""
    return int(draw.random.choice(primes)) * draw.integer(1, 4)


def awkward(draw, shape, points):
    """Noise whose sums of `points` terms are about 1 in size."""
    return draw.array(shape, low=-points ** -0.5, high=points ** -0.5)


def awkward_lanes(draw):
    n = awkward_length(draw)
    return [awkward(draw, [draw.integer(1, 2), n], n)]


def awkward_spectra(draw):
    x, = awkward_lanes(draw)
    return [x * x.dtype.type(x.shape[-1])]


def awkward_plane(draw):
    shape = [awkward_length(draw, (41, 43)), awkward_length(draw, (47, 53))]
    return [awkward(draw, shape, shape[0] * shape[1])]


def awkward_signal(draw):
    n = awkward_length(draw, (41, 127, 401))
    return [awkward(draw, [2 * n], n), n, draw.integer(n // 2, n), draw.array([n], low=0, high=1)]


def extended(transform):
    """At these lengths the error of NumPy and PyTorch in double is as large as what is allowed."""
    return in_double(lambda x, *rest: transform(x.astype(np.result_type(x.dtype, np.longdouble)), *rest))


def centred_stft(x, n, hop, window):
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(x, n // 2, "reflect"), n)[::hop]
    return np.fft.rfft(frames * window).T


def stft(x, n, hop, window, center=True, normalized=False):
    return torch.stft(torch.tensor(x), n, hop, len(window), torch.tensor(window), center,
                      normalized=normalized, return_complex=True)


check("matmul", matmul_factors, in_double(np.matmul), ulps=4, floor=4)
check("dot", dot_factors, in_double(np.dot), ulps=4, floor=4)
check("inverse", well_conditioned, in_double(np.linalg.inv), ulps=8, floor=0.5)
check("fft", lanes, in_double(np.fft.fft), ulps=8, floor=8)
check("rfft", lanes, in_double(np.fft.rfft), ulps=8, floor=8)
check("ifft", lanes, in_double(np.fft.ifft), ulps=8, floor=0.5)
check("irfft", lanes, in_double(np.fft.irfft), ulps=8, floor=0.5)
check("fft2", lambda d: planes(d)[:1], in_double(np.fft.fft2), ulps=8, floor=16)
check("ifft2", planes, in_double(np.fft.ifft2), ulps=8, floor=0.5)
check("stft", signal, in_double(stft), ulps=8, floor=4)
check("fft_awkward", awkward_lanes, extended(np.fft.fft), ulps=8, floor=1)
check("rfft_awkward", awkward_lanes, extended(np.fft.rfft), ulps=8, floor=1)
check("ifft_awkward", awkward_spectra, extended(np.fft.ifft), ulps=8, floor=1)
check("irfft_awkward", awkward_spectra, extended(lambda x: np.fft.irfft(x, x.shape[-1])), ulps=8, floor=1)
check("fft2_awkward", awkward_plane, extended(np.fft.fft2), ulps=8, floor=1)
check("stft_awkward", awkward_signal, extended(centred_stft), ulps=8, floor=1)
