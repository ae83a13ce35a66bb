"""Boxes and images, against torchvision, PyTorch's `interpolate` and Pillow."""
import numpy as np
import torch
from PIL import Image
from torchvision import ops
from torchvision.transforms import functional as transforms

from cases import check, in_double

FORMATS = ["xyxy", "xywh", "cxcywh"]
MODES = ["nearest", "bilinear", "bicubic"]


def on_tensors(function):
    return lambda *arguments: function(
        *(torch.tensor(x) if isinstance(x, np.ndarray) else x for x in arguments)).numpy()


def boxes(draw, most=70):
    """They gather round a few objects, as a detector's do."""
    corners = draw.array([6, 2], low=0, high=300)
    objects = np.hstack([corners, corners + draw.array([6, 2], low=50, high=200)])
    picked = objects[draw.array([draw.integer(0, most)], np.int64, 0, 5)]
    return picked + draw.array(picked.shape, low=-20, high=20)


def detections(draw):
    x = boxes(draw, 900)
    return [x, draw.random.permutation(len(x)).astype(x.dtype), draw.random.uniform(0.2, 0.9)]


def class_by_class(x, scores, iou, classes):
    # Its other way, for few boxes, moves each class aside, and so rounds the coordinates.
    return ops.boxes._batched_nms_vanilla(x, scores, classes, iou)


def images(draw, mode=None, align_corners=None, antialias=None):
    sides = [draw.integer(2, 90) for _ in range(4)]
    x = draw.array([draw.integer(1, 2), draw.integer(1, 4), *sides[:2]], low=0, high=255)
    flags = [draw.flag() if flag is None else flag for flag in (align_corners, antialias)]
    return [x, sides[2:], draw.integer(1, 2) if mode is None else mode, *flags]


@on_tensors
def interpolate(x, size, mode=1, align_corners=False, antialias=False):
    return torch.nn.functional.interpolate(
        x, size, mode=MODES[mode], align_corners=align_corners if mode else None, antialias=antialias)


def with_pillow(x, size, mode, *_):
    resample = Image.Resampling[MODES[mode].upper()]
    return np.array([[Image.fromarray(plane).resize(size[::-1], resample) for plane in image]
                     for image in x])


def picture(draw):
    channels = draw.integer(1, 4)
    x = draw.array([draw.integer(1, 40), draw.integer(1, 40), channels], low=0, high=255)
    return [x, draw.random.uniform(0, 1, channels), draw.random.uniform(0.2, 1, channels)]


check("box_convert", lambda draw: [boxes(draw), draw.integer(0, 2), draw.integer(0, 2)],
      on_tensors(lambda x, a, b: ops.box_convert(x, FORMATS[a], FORMATS[b])))
check("box_iou", lambda draw: [boxes(draw), boxes(draw)], on_tensors(ops.box_iou))
check("nms", detections, on_tensors(ops.nms))
check("batched_nms", lambda draw: [*(d := detections(draw)), draw.array([len(d[0])], np.int64, 0, 4)],
      on_tensors(class_by_class))

# In double, the rounding of a sample's position, which is up to 90, makes most of the error.
check("resize", images, in_double(interpolate), ulps=128, floor=255)
check("resize_nearest", lambda draw: images(draw, 0, False, False), interpolate)
check("resize_bytes", images, interpolate, levels=1)
check("resize_as_pillow", lambda draw: images(draw, None, False, True), with_pillow, levels=1)
check("resize_argmax", lambda draw: images(draw)[:2], lambda x, size: interpolate(x, size).argmax(1))
check("normalize_image", picture,
      lambda x, *moments: transforms.normalize(transforms.to_tensor(x), *moments).numpy(), ulps=2, floor=5)
