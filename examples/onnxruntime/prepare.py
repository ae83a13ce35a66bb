#!/usr/bin/env python3
"""Usage: prepare.py FOLDER [EXAMPLE...]

Fetches pretrained models from Hugging Face, and writes a folder for each under FOLDER: the ONNX
model, its input, and in expected.txt the answer that Python gets. See requirements.txt.
"""

import shutil
import sys
from pathlib import Path

import numpy
import onnxruntime
import skimage.data
import timm
import torch
import transformers
from huggingface_hub import hf_hub_download
from PIL import Image
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.convert_slow_tokenizer import bytes_to_unicode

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
QUESTION = "Why is the sky blue?"


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def export(model, folder, inputs, outputs, dynamic_axes=None):
    torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        folder / "model.onnx",
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=dynamic_axes,
        dynamo=False,
    )


def tokenise(model_name, texts, folder):
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    batch = tokenizer(texts, padding=True, return_token_type_ids=True, return_tensors="pt")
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
    axes = {name: {0: "batch", 1: "tokens"} for name in [*INPUTS, "logits"]}
    export(model, folder, {name: batch[name] for name in INPUTS}, ["logits"], axes)
    tokens = [token for i in range(len(NEWS)) for token in batch.tokens(i)]
    labels = [model.config.id2label[i] for i in range(model.config.num_labels)]
    write_lines(folder / "tokens.txt", tokens)
    write_lines(folder / "labels.txt", labels)

    confidence, label = model(**batch).logits.softmax(-1).flatten(0, 1).max(-1)
    rows = zip(tokens, label, confidence, batch["attention_mask"].flatten())
    lines = (f"{token} {labels[i]} {p:.6f}" for token, i, p, is_real in rows if is_real)
    write_lines(folder / "expected.txt", lines)


def prepare_labels(folder, model_name="timm/resnet18.a1_in1k"):
    photograph = skimage.data.chelsea()  # by Stefan van der Walt, CC0
    numpy.save(folder / "photograph.npy", photograph)
    model = timm.create_model(f"hf_hub:{model_name}", pretrained=True).eval()
    shutil.copyfile(hf_hub_download(model_name, "model.safetensors"), folder / "model.safetensors")
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    pixels = transform(Image.fromarray(photograph))[None]
    export(model, folder, {"pixels": pixels}, ["logits"])
    labels = list(map(timm.data.ImageNetInfo().index_to_description, range(model.num_classes)))
    write_lines(folder / "labels.txt", labels)

    best = zip(*model(pixels)[0].softmax(-1).topk(5))
    write_lines(folder / "expected.txt", (f"{p:.6f} {labels[i]}" for p, i in best))


def prepare_objects(folder, model_name="facebook/detr-resnet-50"):
    photograph = skimage.data.coffee()  # by Rachel Michetti, CC0
    numpy.save(folder / "photograph.npy", photograph)
    model = transformers.DetrForObjectDetection.from_pretrained(model_name).eval()
    processor = transformers.AutoImageProcessor.from_pretrained(model_name)
    pixels = processor(Image.fromarray(photograph), return_tensors="pt").pixel_values
    output = model(pixels)
    labels = [model.config.id2label[i] for i in range(model.config.num_labels)]
    write_lines(folder / "labels.txt", labels)
    export(model, folder, {"pixels": pixels}, ["logits", "boxes"], {"pixels": {2: "h", 3: "w"}})

    (found,) = processor.post_process_object_detection(output, 0.9, [photograph.shape[:2]])
    lines = (
        f"{p:.6f} {labels[i]} from {left:.6f} {top:.6f} to {right:.6f} {bottom:.6f}"
        for p, i, (left, top, right, bottom) in zip(found["scores"], found["labels"], found["boxes"])
    )
    write_lines(folder / "expected.txt", lines)


class Step(torch.nn.Module):
    """A language model whose cache is one tensor, of [layers, 2, 1, heads, tokens, features]."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, tokens, past):
        cache = transformers.DynamicCache([(layer[0], layer[1]) for layer in past.unbind()])
        seen = torch.arange(past.shape[4] + tokens.shape[1])
        positions = seen[past.shape[4] :]
        mask = torch.where(seen > positions[:, None], -torch.inf, 0.0)
        output = self.model(tokens, mask[None, None], positions[None], cache)
        return output.logits, torch.stack([torch.stack([x.keys, x.values]) for x in cache.layers])


def prepare_text(folder, model_name="HuggingFaceTB/SmolLM2-135M-Instruct"):
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    chat = [{"role": "user", "content": QUESTION}]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    numpy.save(folder / "prompt.npy", prompt.input_ids[0].numpy())
    # A token may be part of a character, or hold a newline. So each is its bytes, and then a 0.
    byte_of = {character: byte for byte, character in bytes_to_unicode().items() if byte != 0}
    names = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    pieces = (bytes(byte_of[c] for c in name if c in byte_of) + b"\0" for name in names)
    (folder / "pieces.bin").write_bytes(b"".join(pieces))

    model = transformers.AutoModelForCausalLM.from_pretrained(
        model_name, dtype=torch.float32, attn_implementation="eager"
    )
    c = model.config
    past = torch.zeros(c.num_hidden_layers, 2, 1, c.num_key_value_heads, 1, c.head_dim)
    numpy.save(folder / "empty_cache.npy", past[..., :0, :].numpy())
    axes = {"tokens": {1: "new"}, "logits": {1: "new"}, "past": {4: "old"}, "present": {4: "all"}}
    export(Step(model), folder, {"tokens": prompt.input_ids, "past": past}, ["logits", "present"], axes)

    (text,) = model.generate(**prompt, do_sample=False, repetition_penalty=1.1, max_new_tokens=40)
    numpy.save(folder / "logits.npy", model(text[None]).logits.numpy())
    answer = tokenizer.decode(text[prompt.input_ids.shape[1] :], skip_special_tokens=True)
    write_lines(folder / "expected.txt", ["Greedy:", answer, "Sampled:", "..."])


EXAMPLES = {
    "sentence_similarity": prepare_similarity,
    "named_entities": prepare_entities,
    "image_labels": prepare_labels,
    "object_detection": prepare_objects,
    "text_generation": prepare_text,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-") or set(sys.argv[2:]) - set(EXAMPLES):
        sys.exit(f"{__doc__}\nThe examples: {', '.join(EXAMPLES)}")
    torch.set_grad_enabled(False)
    for example in sys.argv[2:] or EXAMPLES:
        Path(sys.argv[1], example).mkdir(parents=True, exist_ok=True)
        EXAMPLES[example](Path(sys.argv[1], example))
