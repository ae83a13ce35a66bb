"""PyTorch's and torchvision's side of the vision benchmark."""

import numpy as np
import torch
import torchvision
from torch.nn.functional import interpolate

from serving import serve

torch.set_num_threads(1)
torch.set_grad_enabled(False)


class Peers:
    def __init__(self, directory):
        self.directory = directory

    def load(self, name):
        return torch.from_numpy(np.load(self.directory / f"{name}.npy")).clone()

    def versions(self):
        return f"PyTorch {torch.__version__}, torchvision {torchvision.__version__}"

    def nms(self, iou):
        boxes, scores = self.load("boxes"), self.load("scores")
        self.call = lambda: torchvision.ops.nms(boxes, scores, float(iou))

    def batched_nms(self, iou):
        boxes, scores, classes = self.load("boxes"), self.load("scores"), self.load("classes")
        self.call = lambda: torchvision.ops.batched_nms(boxes, scores, classes, float(iou))

    def resize(self, layout, mode, antialias, *size):
        """An interleaved image stays so: PyTorch calls that channels_last."""
        to_planes, back = ((0, 3, 1, 2), (0, 2, 3, 1)) if layout == "hwc" else ((0, 1, 2, 3),) * 2
        x, size = self.load("image")[None].permute(to_planes), tuple(map(int, size))
        if layout == "hwc":
            x = torch.empty(x.shape, dtype=x.dtype, memory_format=torch.channels_last).copy_(x)
        self.call = lambda: interpolate(x, size, mode=mode, antialias=antialias == "1").permute(back)[0]

    def resize_argmax(self, *size):
        x, size = self.load("image"), tuple(map(int, size))
        self.call = lambda: interpolate(x, size, mode="bilinear").argmax(1)

    def run(self, repeats):
        for _ in range(int(repeats)):
            self.call()

    def save(self):
        np.save(self.directory / "result.npy", self.call().contiguous().numpy())


serve(Peers)
