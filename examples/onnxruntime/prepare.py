#!/usr/bin/env python3
"""Usage: prepare.py FOLDER

Fetches two pretrained models from Hugging Face, and writes a folder for each under FOLDER: the ONNX
model, its tokenised input, and in expected.txt the answer that Python gets. See requirements.txt.
"""

import shutil
import sys
from pathlib import Path

import numpy
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForTokenClassification, AutoTokenizer

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]

# Their lengths differ, so that there is padding for the mask to hide.
SENTENCES = [
    "A man is playing the guitar.",
    "The central bank raised interest rates again on Thursday.",
    "How do I bake sourdough bread?",
    "Someone strums a few chords on stage.",
    "Borrowing just became more expensive.",
    "Let the dough rise overnight, then put the loaf in a very hot oven.",
]
NEWS = [
    "Maria Okafor left Siemens in Munich to join the United Nations.",
    "She now teaches Swahili in Nairobi.",
]


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def tokenise(model_name, texts, folder):
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    batch = tokenizer(texts, padding=True, return_token_type_ids=True, return_tensors="pt")
    folder.mkdir(parents=True, exist_ok=True)
    for name in INPUTS:
        numpy.save(folder / f"{name}.npy", batch[name].numpy())
    return batch


def prepare_similarity(folder, model_name="Xenova/all-MiniLM-L6-v2"):
    batch = tokenise(model_name, SENTENCES, folder)
    shutil.copyfile(hf_hub_download(model_name, "onnx/model.onnx"), folder / "model.onnx")
    write_lines(folder / "sentences.txt", SENTENCES)

    session = onnxruntime.InferenceSession(folder / "model.onnx")
    (hidden,) = session.run(["last_hidden_state"], {name: batch[name].numpy() for name in INPUTS})
    mask = batch["attention_mask"].numpy()[..., None]
    embeddings = (hidden * mask).sum(axis=1) / mask.sum(axis=1)
    embeddings /= numpy.linalg.norm(embeddings, axis=1, keepdims=True)

    lines = []
    for sentence, similarity in zip(SENTENCES, embeddings @ embeddings.T):
        nearest = numpy.argsort(-similarity)[1:3]  # The first is the sentence itself.
        lines += [sentence, *(f"{similarity[i]:.6f} {SENTENCES[i]}" for i in nearest)]
    write_lines(folder / "expected.txt", lines)


def prepare_entities(folder, model_name="dslim/bert-base-NER"):
    batch = tokenise(model_name, NEWS, folder)
    model = AutoModelForTokenClassification.from_pretrained(model_name).eval()
    torch.onnx.export(
        model,
        tuple(batch[name] for name in INPUTS),
        folder / "model.onnx",
        input_names=INPUTS,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in [*INPUTS, "logits"]},
        dynamo=False,
    )
    tokens = [token for i in range(len(NEWS)) for token in batch.tokens(i)]
    labels = [model.config.id2label[i] for i in range(model.config.num_labels)]
    write_lines(folder / "tokens.txt", tokens)
    write_lines(folder / "labels.txt", labels)

    with torch.no_grad():
        confidence, label = model(**batch).logits.softmax(-1).flatten(0, 1).max(-1)
    rows = zip(tokens, label, confidence, batch["attention_mask"].flatten())
    lines = (f"{token} {labels[i]} {p:.6f}" for token, i, p, is_real in rows if is_real)
    write_lines(folder / "expected.txt", lines)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    prepare_similarity(Path(sys.argv[1], "sentence_similarity"))
    prepare_entities(Path(sys.argv[1], "named_entities"))
