"""The sampler, against its steps in NumPy. check_against_transformers.py has real logits."""
import numpy as np

from cases import check


def settings(draw):
    logits = draw.array([draw.integer(1, 2000)])
    history = draw.array([draw.integer(0, 30)], np.int64, 0, len(logits) - 1)
    choices = [[1.0, 1.3], [1.0, 0.6, 2.0], [0, 0, 40], [1.0, 0.5, 0.9], [0.0, 0.05]]
    return [logits, history, *(draw.random.choice(values).item() for values in choices)]


def candidates(logits, history, repetition, temperature, top_k, top_p, min_p):
    seen = logits[history].astype(np.float64)
    logits = logits.copy()
    logits[history] = np.where(seen < 0, seen * repetition, seen / repetition)
    tokens = np.argsort(-logits, kind="stable")[:top_k or None]
    weights = np.exp((logits[tokens].astype(np.float64) - logits.max()) / temperature)
    kept = (weights >= min_p) & ((top_p == 1) | (weights.cumsum() - weights < top_p * weights.sum()))
    return (weights[kept] / weights[kept].sum()).astype(np.float32), tokens[kept]


check("candidates", settings, candidates, ulps=2)
