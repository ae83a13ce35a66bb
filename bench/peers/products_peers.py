"""NumPy's and PyTorch's side of the benchmark of products and transforms."""

import numpy as np
import torch

from array_race import ArrayPeers
from serving import serve


def numpy_best(scores):
    best = np.partition(scores, -10)[..., -10:]
    return np.sort(best)[..., ::-1]


def retrieval(count, suffix=""):
    """NumPy has no fast product of narrow types, and PyTorch's of int8 is private, so for those
    both are given float32."""
    scores = lambda a: getattr(a, "queries" + suffix)[:count] @ getattr(a, "gallery" + suffix).T
    return lambda a: numpy_best(scores(a)), lambda a: scores(a).topk(10).values


def numpy_stft(x, window):
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(x, 200, "reflect"), 400)[::160]
    return np.fft.rfft(frames * window).T


CALLS = {
    **{f"float_{count}": retrieval(count) for count in (1, 4, 32)},
    **{f"whole_{count}": retrieval(count, "_whole") for count in (1, 4, 32)},
    **{f"columns_{count}": (lambda a, n=count: a.queries[:n] @ a.columns,) * 2 for count in (1, 4, 32)},
    "cached": (lambda a: a.gallery[:256] @ a.queries[0],) * 2,
    "pairs": (lambda a: np.vecdot(a.gallery[:256], a.gallery[256:512]),
              lambda a: torch.linalg.vecdot(a.gallery[:256], a.gallery[256:512])),
    "square": (lambda a: a.gallery[:384] @ a.gallery[384:768].T,) * 2,
    "stft": (lambda a: numpy_stft(a.audio, a.window),
             lambda a: torch.stft(a.audio, 400, 160, window=a.window, return_complex=True)),
}

serve(lambda directory: ArrayPeers(directory, CALLS))
