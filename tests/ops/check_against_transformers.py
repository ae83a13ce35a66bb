"""Compares the tokens that a Sampler keeps with those of transformers' logits processors.

Usage: check_against_transformers.py DRIVER LOGITS.npy

The logits are a real model's, of [1, positions, vocabulary].
"""
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import torch
from transformers.generation import logits_process as steps

sys.dont_write_bytecode = True
from check_against_numpy import read_answer, write_call

# Repetition, temperature, top-k, top-p and min-p.
SETTINGS = [(1.0, 1.0, 50, 1.0, 0.0), (1.0, 1.0, 0, 0.9, 0.0), (1.0, 1.0, 0, 1.0, 0.05),
            (1.1, 0.8, 50, 0.95, 0.05), (1.3, 1.5, 0, 0.95, 0.0), (1.0, 2.0, 1000, 0.7, 0.001)]
# Both sum in float32, so a token that close to the edge of the nucleus may fall on either side.
ROUNDING = 1e-6


def kept_by_transformers(logits, history, repetition, temperature, top_k, top_p, min_p):
    chain = steps.LogitsProcessorList([
        steps.RepetitionPenaltyLogitsProcessor(repetition),
        steps.TemperatureLogitsWarper(temperature),
        *([steps.TopKLogitsWarper(top_k)] if top_k else []),
        *([steps.TopPLogitsWarper(top_p)] if top_p < 1 else []),
        steps.MinPLogitsWarper(min_p)])
    scores = chain(torch.tensor(history)[None], torch.tensor(logits)[None])[0]
    return scores.softmax(-1).numpy(), set(scores.isfinite().nonzero().flatten().tolist())


def main(driver, path):
    rows = np.load(path)[0]
    calls = [(row, rows[:i + 1].argmax(-1), *settings)
             for i, row in enumerate(rows) for settings in SETTINGS]
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        questions, answers = pathlib.Path(folder, "calls"), pathlib.Path(folder, "results")
        with questions.open("wb") as file:
            for call in calls:
                write_call(file, "candidates", call, random)
        subprocess.run([driver, questions, answers], check=True)
        with answers.open("rb") as file:
            results = [read_answer(file) for _ in calls]

    equal = 0
    for (*before, top_p, min_p), (probabilities, tokens) in zip(calls, results):
        expected, kept = kept_by_transformers(*before, top_p, min_p)
        if set(tokens) == kept:
            np.testing.assert_allclose(probabilities, expected[tokens], rtol=1e-4)
            equal += 1
            continue
        fewest, most = (kept_by_transformers(*before, top_p + by, min_p)[1] for by in (-ROUNDING, ROUNDING))
        assert len(fewest) <= len(tokens) <= len(most), (before[2:], top_p, min_p, len(tokens), len(kept))
        # Which of two equal logits transformers keeps is up to its sort.
        assert np.array_equal(*(np.sort(before[0][list(x)])[::-1][:len(fewest)] for x in (tokens, most)))
    print(f"{equal} of {len(calls)} sets are equal, and {len(calls) - equal} differ at the edge")
    return equal < 0.95 * len(calls)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
