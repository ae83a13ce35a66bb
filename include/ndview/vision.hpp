// From pixels to a model's input, and from its output to detections and labels.
#pragma once

#include "ndview/ops/vision/box_convert.hpp"
#include "ndview/ops/vision/letterbox.hpp"
#include "ndview/ops/vision/nms.hpp"
#include "ndview/ops/vision/normalize_image.hpp"
#include "ndview/ops/vision/resize.hpp"
#include "ndview/ops/vision/resize_argmax.hpp"
#include "ndview/view.hpp"
