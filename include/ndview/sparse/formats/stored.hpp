// Stored: a pattern and its values, which is all that an operation needs of a sparse tensor.
#pragma once

#include <concepts>
#include <type_traits>

#include "ndview/core/view/tensor_view.hpp"
#include "ndview/sparse/formats/pattern.hpp"

namespace ndv {

/// What a sparse tensor can hold: any element type but strings.
template <class T>
concept SparseElement = Element<T> && !std::same_as<const T, const std::string>;

namespace detail::inline NDVIEW_BUILD {

/// The values of a pattern's units, as an array [count, height, width] with any strides.
template <class T>
struct UnitValues {
  T* data = nullptr;
  index_t unit_stride = 0;
  index_t row_stride = 0;
  index_t column_stride = 0;

  NDVIEW_INLINE T& operator()(index_t unit, index_t row = 0, index_t column = 0) const {
    return data[unit * unit_stride + row * row_stride + column * column_stride];
  }

  template <std::same_as<const T> U>
  operator UnitValues<U>() const {
    return {data, unit_stride, row_stride, column_stride};
  }
};

/// A view of an array that is known to be valid.
template <int Rank, class T>
NDVIEW_INLINE TensorView<T, Rank> array_view(T* data, const Shape& shape, const Shape& strides) {
  Layout layout{shape, strides};
  layout.zero_strides_if_empty();
  return Access::make<TensorView<T, Rank>>(layout, data);
}

template <class T, SparseIndex Int>
struct Stored {
  /// The values, as [count, height, width].
  [[nodiscard]] NDVIEW_INLINE TensorView<T, 3> blocks() const {
    return array_view<3>(values.data, {pattern.count, pattern.height, pattern.width},
                         {values.unit_stride, values.row_stride, values.column_stride});
  }

  Pattern<Int> pattern;
  UnitValues<T> values;
};

/// How duplicates add up, as in SciPy: integers wrap, and `bool` is "or".
template <class T>
NDVIEW_INLINE T added(T a, T b) {
  if constexpr (std::same_as<T, bool>) {
    return a || b;
  } else if constexpr (std::integral<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
  } else if constexpr (is_narrow_float<T>) {
    return round_result<T>(a + b);
  } else {
    return a + b;
  }
}

/// The value at `index`, whose entries are checked and count from the end if negative.
template <class T, class Int>
std::remove_const_t<T> value_at(const Stored<T, Int>& stored, Shape index) {
  const Pattern<Int>& pattern = stored.pattern;
  if (index.rank() != pattern.shape.rank()) {
    fail(ErrorKind::index, "at",
         {"index ", index, " must have one entry for each axis of shape ", pattern.shape});
  }
  for (int axis = 0; axis < index.rank(); ++axis) {
    index[axis] = checked_index("at", pattern.shape, axis, index[axis]);
  }
  index_t row = 0;
  index_t column = 0;
  if (pattern.unit_size() > 1) {
    row = index[0] % pattern.height;
    column = index[1] % pattern.width;
    index = {index[0] / pattern.height, index[1] / pattern.width};
  }
  std::remove_const_t<T> total{};
  pattern.for_each_under(index, [&](index_t unit, index_t /*rest*/) {
    total = added(total, stored.values(unit, row, column));
  });
  return total;
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
