// The items of a slice, and NumPy's rules for applying them.
#pragma once

#include <cstdint>
#include <span>

#include "ndview/core/layout/relayout.hpp"

namespace ndv {
namespace detail {
namespace adl_barrier {

/// A start, stop or step; `{}` leaves it out.
struct Bound {
  constexpr Bound() = default;

  template <std::convertible_to<Index> N>
  NDVIEW_PER_BUILD constexpr Bound(const N& index) : value(Index(index)), is_given(true) {}

  index_t value = 0;
  bool is_given = false;
};

struct SliceItem {
  enum class Kind { index, range, new_axis, ellipsis };

  Kind kind = Kind::range;
  Bound start = {};  // also the index
  Bound stop = {};
  Bound step = {};
};

}  // namespace adl_barrier

using adl_barrier::Bound;
using adl_barrier::SliceItem;

/// The most items of a valid slice: every axis dropped, as many added, and an ellipsis.
inline constexpr std::size_t most_slice_items = 2 * max_rank + 1;

}  // namespace detail

/// Python's `start:stop:step` in a `slice`. `{}` leaves a part out, and `range()` is a whole axis.
class range : public detail::SliceItem {
 public:
  constexpr range() = default;

  /// From `first` up to but without `end`. A stride of 0 is an error when it is applied.
  NDVIEW_PER_BUILD constexpr range(detail::Bound first, detail::Bound end,
                                   detail::Bound stride = {})
      : SliceItem{Kind::range, first, end, stride} {}

  template <detail::IndexLike N>
  explicit range(const N& /*unused*/) {
    static_assert(detail::never<N>,
                  "range has no one-argument form: write range(0, stop) or "
                  "range(start, {})");
  }
};

/// In a `slice`, inserts an axis of extent 1.
inline constexpr detail::SliceItem newaxis{detail::SliceItem::Kind::new_axis};

/// In a `slice`, stands for as many whole axes as the other items leave.
inline constexpr detail::SliceItem ellipsis{detail::SliceItem::Kind::ellipsis};

namespace detail::inline NDVIEW_BUILD {

template <class T>
concept SliceArgument = std::derived_from<T, SliceItem> || std::convertible_to<T, Index>;

template <SliceArgument T>
constexpr SliceItem to_slice_item(const T& argument) {
  if constexpr (std::derived_from<T, SliceItem>) {
    return argument;
  } else {
    return {SliceItem::Kind::index, argument};
  }
}

/// Appends what `item` keeps of `axis` to `result`, and returns the offset of its first element.
inline index_t append_range(Layout& result, const Layout& layout, int axis, const SliceItem& item) {
  const index_t step = item.step.is_given ? larger(item.step.value, -INT64_MAX) : 1;
  if (step == 0) {
    fail(ErrorKind::argument, "slice",
         {"the step is 0 for axis ", axis, " of shape ", layout.shape});
  }
  // Bounds clamp to the axis. Going backwards, it runs from the last element to one before the
  // first.
  const index_t extent = layout.extent(axis);
  const index_t low = step > 0 ? 0 : -1;
  const index_t high = extent + low;
  const auto clamped = [&](const Bound& bound, index_t otherwise) {
    if (!bound.is_given) return otherwise;
    return bound.value < 0 ? larger(bound.value + extent, low) : smaller(bound.value, high);
  };
  const index_t start = clamped(item.start, step > 0 ? low : high);
  const index_t stop = clamped(item.stop, step > 0 ? high : low);
  const index_t distance = step > 0 ? stop - start : start - stop;
  const index_t length = distance > 0 ? (distance - 1) / magnitude(step) + 1 : 0;
  result.append(length, layout.stride(axis) * (length > 1 ? step : 1));
  return length > 0 ? start * layout.stride(axis) : 0;
}

inline Relayout sliced(const Layout& layout, std::span<const SliceItem> items) {
  using Kind = SliceItem::Kind;
  int unnamed = layout.rank();
  int rank = layout.rank();
  int ellipses = 0;
  for (const SliceItem& item : items) {
    if (item.kind == Kind::index || item.kind == Kind::range) --unnamed;
    if (item.kind == Kind::index) --rank;
    if (item.kind == Kind::new_axis) ++rank;
    if (item.kind == Kind::ellipsis) ++ellipses;
  }
  if (unnamed < 0) fail_index("slice", layout.shape, layout.rank(), 0);
  if (ellipses > 1) fail(ErrorKind::argument, "slice", {"only one ellipsis is allowed"});
  if (rank > max_rank) {
    fail(ErrorKind::shape, "slice",
         {"the result would have ", rank, " axes; the most is ", max_rank});
  }

  Layout result;
  index_t offset = 0;
  int axis = 0;
  for (const SliceItem& item : items) {
    switch (item.kind) {
      case Kind::index:
        offset +=
            checked_index("slice", layout.shape, axis, item.start.value) * layout.stride(axis);
        ++axis;
        break;
      case Kind::range:
        offset += append_range(result, layout, axis++, item);
        break;
      case Kind::new_axis:
        result.append(1, 0);
        break;
      case Kind::ellipsis:
        for (int i = 0; i < unnamed; ++i) result.append_from(layout, axis++);
        break;
    }
  }
  while (axis < layout.rank()) result.append_from(layout, axis++);
  return Relayout(result, offset);
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
