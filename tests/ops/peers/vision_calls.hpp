// The functions of vision_cases.py: boxes and images.
#pragma once

#include <cstdint>

#include "ndview/vision.hpp"
#include "ops/peers/calls.hpp"

namespace ndv::test {

inline void offer_vision(Calls& calls) {
  using A = const Arguments&;
  calls.offer<float, double>("box_convert", [](const auto& x, A a) {
    return box_convert(x, static_cast<BoxFormat>(a.integer(1)),
                       static_cast<BoxFormat>(a.integer(2)));
  });
  calls.offer<float, double>("box_iou",
                             [](const auto& x, A a) { return box_iou(x, a.like(x, 1)); });
  calls.offer<float, double>("nms",
                             [](const auto& x, A a) { return nms(x, a.like(x, 1), a.real(2)); });
  calls.offer<float>("batched_nms", [](const auto& x, A a) {
    return batched_nms(x, a.like(x, 1), a.indices(3), a.real(2));
  });

  const auto resized = [](const auto& x, A a) {
    return resize(x, a.list(1),
                  {.mode = static_cast<Interpolation>(a.integer(2)),
                   .align_corners = a.flag(3),
                   .antialias = a.flag(4)});
  };
  calls.offer<float, double>("resize", resized);
  calls.offer<float, std::uint8_t>("resize_nearest", resized);
  calls.offer<std::uint8_t>("resize_bytes", resized);
  calls.offer<std::uint8_t>("resize_as_pillow", resized);
  calls.offer<double>("resize_argmax",
                      [](const auto& x, A a) { return resize_argmax(x, a.list(1), 1); });
  calls.offer<std::uint8_t>("normalize_image", [](const auto& x, A a) {
    return normalize_image(x, a.array<double>(1), a.array<double>(2));
  });
}

}  // namespace ndv::test
