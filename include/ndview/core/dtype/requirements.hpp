// What operations ask of an element type. Each says what to write instead.
#pragma once

#include "ndview/core/dtype/dtype.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class T>
constexpr void require_floats() {
  static_assert(Floating<T>, "this operation takes floating-point elements: use cast<float> first");
}

template <class T>
constexpr void require_order() {
  static_assert(Real<T>, "complex numbers and strings have no order: use real elements");
}

template <class T>
constexpr void require_indices() {
  static_assert(Integer<T>,
                "indices are integers: use cast<std::int64_t>, or compress to pick by a mask");
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
