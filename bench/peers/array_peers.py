"""NumPy's and PyTorch's side of the array benchmark."""

import numpy as np
import torch

from array_race import ArrayPeers
from serving import serve


def numpy_top_p(x, p):
    ordered = np.sort(x)[::-1]
    least = ordered[np.searchsorted(np.cumsum(ordered, dtype=np.float64), p)]
    kept = np.flatnonzero(x >= least)
    return kept[np.argsort(-x[kept], kind="stable")]


def torch_top_p(x, p):
    ordered, order = x.sort(descending=True)
    return order[:torch.searchsorted(ordered.cumsum(0), p) + 1]


def numpy_masked_softmax(x, mask):
    x = np.where(mask, x, -np.inf)
    x = np.exp(x - x.max(-1, keepdims=True))
    return x / x.sum(-1, keepdims=True)


def numpy_cross_entropy(x, targets):
    x = x - x.max(-1, keepdims=True)
    return np.log(np.exp(x).sum(-1)) - x[np.arange(len(x)), targets]


# For each row of the table, NumPy's call and PyTorch's.
CALLS = {
    "greater": (lambda a: a.scores > 0.5,) * 2,
    "greater_uint8": (lambda a: a.bytes > 128,) * 2,
    "count_nonzero": (lambda a: np.count_nonzero(a.hits), lambda a: a.hits.count_nonzero()),
    "count_nonzero_0": (lambda a: np.count_nonzero(a.hits, 0), lambda a: a.hits.count_nonzero(0)),
    "flatnonzero": (lambda a: np.flatnonzero(a.hits), lambda a: a.hits.ravel().nonzero()),
    "nonzero": (lambda a: np.nonzero(a.hits), lambda a: a.hits.nonzero()),
    "where": (lambda a: np.where(a.halves, a.scores, 0), lambda a: torch.where(a.halves, a.scores, 0)),
    "take_0": (lambda a: a.embeddings.take(a.ids, 0), lambda a: torch.embedding(a.embeddings, a.ids)),
    "take_1": (lambda a: a.scores.take(a.columns, 1), lambda a: a.scores.index_select(1, a.columns)),
    "take_along_axis_0": (lambda a: np.take_along_axis(a.scores, a.best, 0),
                          lambda a: a.scores.gather(0, a.best)),
    "take_along_axis_1": (lambda a: np.take_along_axis(a.scores, a.picks, 1),
                          lambda a: a.scores.gather(1, a.picks)),
    "compress_1": (lambda a: a.scores.compress(a.boxes, 1), lambda a: a.scores[:, a.boxes]),
    "sum": (lambda a: a.scores.sum(),) * 2,
    "sum_1": (lambda a: a.hidden.sum(1),) * 2,
    "sum_2": (lambda a: a.hidden.sum(2),) * 2,
    "mean_pixels": (lambda a: a.pixels.mean((0, 1)),) * 2,
    "mean_planes": (lambda a: a.planes.mean(0),) * 2,
    "amax_0": (lambda a: a.scores.max(0), lambda a: a.scores.amax(0)),
    "amin_1": (lambda a: a.scores.min(1), lambda a: a.scores.amin(1)),
    "amax_uint8_0": (lambda a: a.bytes.max(0), lambda a: a.bytes.amax(0)),
    "norm_0": (lambda a: np.linalg.norm(a.embeddings, axis=0), lambda a: a.embeddings.norm(dim=0)),
    "norm_1": (lambda a: np.linalg.norm(a.embeddings, axis=1), lambda a: a.embeddings.norm(dim=1)),
    "normalize_0": (lambda a: a.embeddings / np.linalg.norm(a.embeddings, axis=0),
                    lambda a: torch.nn.functional.normalize(a.embeddings, dim=0)),
    "normalize_1": (lambda a: a.embeddings / np.linalg.norm(a.embeddings, axis=1, keepdims=True),
                    lambda a: torch.nn.functional.normalize(a.embeddings, dim=1)),
    # As a matrix product, which is several times faster than the usual multiply and sum.
    "masked_mean_1": (
        lambda a: (a.tokens[:, None].astype(np.float32) @ a.hidden)[:, 0] / a.tokens.sum(1)[:, None],
        lambda a: (a.tokens[:, None].float() @ a.hidden)[:, 0] / a.tokens.sum(1)[:, None]),
    "masked_mean_last": (lambda a: (a.scores * a.halves).sum(1) / a.halves.sum(1),) * 2,
    "var_1": (lambda a: a.embeddings.var(1), lambda a: a.embeddings.var(1, correction=0)),
    "argmax_planes": (lambda a: a.planes.reshape(3, -1).argmax(1),) * 2,
    "bincount": (lambda a: np.bincount(a.best.ravel()), lambda a: a.best.ravel().bincount()),
    "masked_softmax": (lambda a: numpy_masked_softmax(a.attention, a.causal),
                       lambda a: a.attention.masked_fill(~a.causal, -np.inf).softmax(-1)),
    "cross_entropy": (lambda a: numpy_cross_entropy(a.logits, a.targets),
                      lambda a: torch.nn.functional.cross_entropy(a.logits, a.targets, reduction="none")),
    "standardise": (lambda a: (a.image / np.float32(255) - a.bias[:3]) / a.scales[:3],
                    lambda a: (a.image / 255 - a.bias[:3]) / a.scales[:3]),
    "log1p": (lambda a: np.log1p(a.scores), lambda a: a.scores.log1p()),
    "expm1": (lambda a: np.expm1(a.embeddings), lambda a: a.embeddings.expm1()),
    "sigmoid": (lambda a: 1 / (1 + np.exp(-a.embeddings)), lambda a: a.embeddings.sigmoid()),
    "exp": (lambda a: np.exp(a.embeddings), lambda a: a.embeddings.exp()),
    "log": (lambda a: np.log(a.scores), lambda a: a.scores.log()),
    "tanh": (lambda a: np.tanh(a.embeddings), lambda a: a.embeddings.tanh()),
    "sqrt": (lambda a: np.sqrt(a.scores), lambda a: a.scores.sqrt()),
    "log10": (lambda a: np.log10(a.scores), lambda a: a.scores.log10()),
    "sin": (lambda a: np.sin(a.embeddings), lambda a: a.embeddings.sin()),
    "floor": (lambda a: np.floor(a.embeddings), lambda a: a.embeddings.floor()),
    "maximum": (lambda a: np.maximum(a.embeddings, a.bias), lambda a: a.embeddings.maximum(a.bias)),
    "add_uint8": (lambda a: a.bytes + 3,) * 2,
    "clip": (lambda a: a.embeddings.clip(-1, 1),) * 2,
    "add": (lambda a: a.embeddings + a.bias,) * 2,
    "subtract": (lambda a: a.pixels - a.bias[:3],) * 2,
    "multiply": (lambda a: a.scores * 2,) * 2,
    "divide": (lambda a: a.scores / a.scales[:, None],) * 2,
    "quantize": (lambda a: (np.rint(a.scores * 128) + 3).clip(0, 255).astype(np.uint8),
                 lambda a: torch.quantize_per_tensor(a.scores, 1 / 128, 3, torch.quint8)),
    "dequantize": (lambda a: (a.bytes.astype(np.float32) - 3) * 0.5, lambda a: a.quantized.dequantize()),
    "dequantize_0": (lambda a: a.bytes * a.scales[:, None],) * 2,
    "top_p": (lambda a: numpy_top_p(a.vocabulary, 0.9), lambda a: torch_top_p(a.vocabulary, 0.9)),
    "to_pixels": (lambda a: a.planes.transpose(1, 2, 0).copy(),
                  lambda a: a.planes.permute(1, 2, 0).contiguous()),
    "to_planes": (lambda a: a.pixels.transpose(2, 0, 1).copy(),
                  lambda a: a.pixels.permute(2, 0, 1).contiguous()),
    "transpose": (lambda a: a.scores.T.copy(), lambda a: a.scores.T.contiguous()),
}


def add_quantized(tensors):
    tensors["quantized"] = torch.quantize_per_tensor(tensors["scores"], 0.5, 3, torch.quint8)


serve(lambda directory: ArrayPeers(directory, CALLS, add_quantized))
