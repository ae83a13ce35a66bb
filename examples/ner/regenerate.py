#!/usr/bin/env python3
"""Runs dslim/bert-base-NER on TEXT and rewrites data/. Needs torch and transformers."""

from pathlib import Path

import numpy
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "dslim/bert-base-NER"
TEXT = (
    "Maria Okafor left Siemens in Munich to join the United Nations. "
    "She now teaches Swahili in Nairobi."
)
DATA = Path(__file__).parent / "data"


def write_lines(name, lines):
    (DATA / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForTokenClassification.from_pretrained(MODEL).eval()
inputs = tokenizer(TEXT, return_tensors="pt")
with torch.no_grad():
    logits = model(**inputs).logits  # [1, tokens, labels]

tokens = inputs.tokens()
labels = [model.config.id2label[i] for i in range(logits.shape[-1])]
scores, best = torch.softmax(logits[0], dim=-1).max(dim=-1)

DATA.mkdir(exist_ok=True)
numpy.save(DATA / "logits.npy", logits.numpy())
write_lines("tokens.txt", tokens)
write_lines("labels.txt", labels)
write_lines(
    "pytorch.txt",
    (f"{token} {labels[i]} {score:.9f}" for token, i, score in zip(tokens, best, scores.tolist())),
)
