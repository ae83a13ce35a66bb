// Shape: a short inline list of extents, strides or axes.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "ndview/core/error.hpp"
#include "ndview/core/index.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Text is a range of integers too, but "2, 3" must not pass for its character codes.
template <class R>
concept IndexRange =
    IndexLike<std::ranges::range_value_t<R>> && !std::convertible_to<R, std::string_view>;

struct ShapeAccess;

}  // namespace detail::inline NDVIEW_BUILD

/// Up to `max_rank` integers, stored inline: the extents of a tensor, or its strides.
class Shape {
 public:
  /// An entry.
  using value_type = index_t;
  /// A pointer to an entry.
  using iterator = index_t*;
  /// A pointer to a read-only entry.
  using const_iterator = const index_t*;

  /// The shape of a scalar.
  constexpr Shape() noexcept = default;

  /// From a braced list, whose integer types may mix.
  NDVIEW_INLINE constexpr Shape(std::initializer_list<Index> values) {
    for (const Index value : values) push_back(value);
  }

  /// From any range of integers.
  template <std::ranges::input_range R>
    requires(!std::same_as<std::remove_cvref_t<R>, Shape> && detail::IndexRange<R>)
  NDVIEW_PER_BUILD constexpr Shape(R&& values) {
    for (const auto& value : values) push_back(value);
  }

  /// The number of entries.
  [[nodiscard]] NDVIEW_INLINE constexpr int rank() const noexcept { return rank_; }
  /// The number of entries, as containers and runtimes count.
  [[nodiscard]] constexpr std::size_t size() const noexcept {
    return static_cast<std::size_t>(rank_);
  }
  /// Whether there are no entries.
  [[nodiscard]] constexpr bool empty() const noexcept { return rank_ == 0; }

  /// The entries, in order.
  [[nodiscard]] NDVIEW_INLINE constexpr const index_t* data() const noexcept { return values_; }
  /// The entries, to change.
  [[nodiscard]] NDVIEW_INLINE constexpr index_t* data() noexcept { return values_; }
  /// The first entry.
  [[nodiscard]] constexpr const index_t* begin() const noexcept { return values_; }
  /// The first entry, to change.
  [[nodiscard]] constexpr index_t* begin() noexcept { return values_; }
  /// One past the last entry.
  [[nodiscard]] constexpr const index_t* end() const noexcept { return values_ + rank_; }
  /// One past the last entry.
  [[nodiscard]] constexpr index_t* end() noexcept { return values_ + rank_; }

  /// The entry for `axis`, which is checked and counts from the end if negative.
  NDVIEW_INLINE constexpr index_t operator[](Index axis) const {
    return values_[position_in_loop("Shape", axis)];
  }
  /// The entry for `axis`, to change.
  NDVIEW_PER_BUILD constexpr index_t& operator[](Index axis) {
    return values_[position("Shape", axis)];
  }

  /// Appends an entry; an error past `max_rank`.
  NDVIEW_INLINE constexpr void push_back(Index value) {
    if (rank_ == max_rank) fail_rank();
    values_[rank_++] = value;
  }

  /// Whether both have the same entries, in the same order.
  friend constexpr bool operator==(const Shape& a, const Shape& b) noexcept {
    if (a.rank_ != b.rank_) return false;
    for (int axis = 0; axis < a.rank_; ++axis) {
      if (a.values_[axis] != b.values_[axis]) return false;
    }
    return true;
  }

  /// Prints as `[1, 10, 12]`.
  NDVIEW_PER_BUILD friend std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
    std::string text;
    detail::append_text(text, detail::MessagePart(shape));
    return stream << text;
  }

 private:
  friend struct detail::ShapeAccess;

  template <int... Axis>
  NDVIEW_INLINE constexpr Shape(const Shape& from, int dropped,
                                std::integer_sequence<int, Axis...> /*kept*/) noexcept
      : values_{from.values_[Axis + dropped]...}, rank_(from.rank_ - dropped) {}

  NDVIEW_PER_BUILD constexpr int position(const char* operation, index_t axis) const {
    if (axis < -rank_ || axis >= rank_) fail_axis(operation, axis, *this);
    return static_cast<int>(axis < 0 ? axis + rank_ : axis);
  }

  // `position`, for a loop's condition. Reading every entry before the check lets GCC read the
  // inner loops' extents once, at the outermost loop; unused entries cost nothing.
  NDVIEW_INLINE constexpr int position_in_loop(const char* operation, index_t axis) const {
    constexpr auto all = std::make_integer_sequence<int, max_rank>();
    Shape entries(*this, 0, all);
    if (axis < -rank_ || axis >= rank_) fail_axis(operation, axis, Shape(entries, 0, all));
    return static_cast<int>(axis < 0 ? axis + rank_ : axis);
  }

  [[noreturn]] NDVIEW_PER_BUILD NDVIEW_COLD static void fail_rank() {
    detail::fail(ErrorKind::shape, "Shape", {"a tensor has at most ", max_rank, " axes"});
  }

  [[noreturn]] NDVIEW_PER_BUILD NDVIEW_COLD static void fail_axis(const char* operation,
                                                                  index_t axis,
                                                                  const Shape& shape) {
    detail::fail(ErrorKind::axis, operation, {"axis ", axis, " is out of range for shape ", shape});
  }

  // Entries past the rank are 0, so indexing a missing axis fails the ordinary bounds check.
  index_t values_[max_rank] = {};
  int rank_ = 0;
};

namespace detail::inline NDVIEW_BUILD {

struct ShapeAccess {
  NDVIEW_INLINE static constexpr int position(const char* operation, const Shape& shape,
                                              index_t axis) {
    return shape.position(operation, axis);
  }

  NDVIEW_INLINE static constexpr int position_in_loop(const char* operation, const Shape& shape,
                                                      index_t axis) {
    return shape.position_in_loop(operation, axis);
  }

  template <int Dropped, int Most>
  NDVIEW_INLINE static constexpr Shape shifted(const Shape& shape) {
    return {shape, Dropped, std::make_integer_sequence<int, Most - Dropped>()};
  }
};

/// `axis` as a position in `shape`, or an error in the name of `operation`.
NDVIEW_INLINE constexpr int checked_axis(const char* operation, const Shape& shape, index_t axis) {
  return ShapeAccess::position(operation, shape, axis);
}

/// `shape` without its first `Dropped` entries, given that it has at most `Most`. Every subscript
/// is a constant, so a chain of `[]` compiles to plain offset arithmetic.
template <int Dropped, int Most = max_rank>
NDVIEW_INLINE constexpr Shape without_leading(const Shape& shape) {
  return ShapeAccess::shifted<Dropped, Most>(shape);
}

/// A copy for the error path of a check in a hot loop. GCC keeps a view in registers only if its
/// address is never taken and it is never copied as a whole.
NDVIEW_INLINE constexpr Shape copy_for_error(const Shape& shape) {
  return without_leading<0>(shape);
}

constexpr Shape without_axis(const Shape& shape, int dropped) {
  Shape rest;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axis != dropped) rest.push_back(shape.data()[axis]);
  }
  return rest;
}

constexpr Shape with_entry(Shape shape, int axis, index_t value) {
  shape.data()[axis] = value;
  return shape;
}

/// The product of the extents from `first` on.
constexpr index_t element_count(const Shape& shape, int first = 0) {
  index_t count = 1;
  for (int axis = first; axis < shape.rank(); ++axis) count *= shape.data()[axis];
  return count;
}

/// The coordinates of the element that is number `flat` in row-major order.
inline Shape coordinates_of(index_t flat, const Shape& shape) {
  Shape coordinates = shape;
  for (int axis = shape.rank() - 1; axis > 0; --axis) {
    coordinates.data()[axis] = flat % shape.data()[axis];
    flat /= shape.data()[axis];
  }
  if (shape.rank() > 0) coordinates.data()[0] = flat;
  return coordinates;
}

}  // namespace detail::inline NDVIEW_BUILD
}  // namespace ndv
