// concatenate, stack and split.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <type_traits>
#include <vector>

#include "ndview/core/view/copy.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A vector, array or other range of views or tensors.
template <class R>
concept Parts = std::ranges::forward_range<const R> && Dense<std::ranges::range_value_t<const R>>;

template <Parts R>
using PartValue = value_t<std::ranges::range_value_t<const R>>;

/// A braced list whose views may differ in const and static rank, once `T` is named.
template <class T>
using MixedParts = std::initializer_list<std::type_identity_t<TensorView<const T>>>;

template <class R>
concept IndexList =
    !Dense<R> && std::ranges::forward_range<const R> &&
    (IndexLike<std::ranges::range_value_t<R>> || std::same_as<R, std::initializer_list<Index>>);

/// Joins along `axis`, which with `stacked` is a new one.
template <Parts R>
Tensor<PartValue<R>> joined(const char* operation, const R& parts, index_t axis, bool stacked) {
  using T = PartValue<R>;
  if (std::ranges::empty(parts)) fail(ErrorKind::argument, operation, {"the list is empty"});
  const Shape first = (*std::ranges::begin(parts)).shape();
  Shape shape = first;
  if (stacked) shape.push_back(1);
  if (axis < -shape.rank() || axis >= shape.rank()) {
    fail(ErrorKind::axis, operation, {"axis ", axis, " is out of range for shape ", first});
  }
  const int along = checked_axis(operation, shape, axis);
  const auto with_axis = [&](TensorView<const T> part) {
    return stacked ? part.unsqueeze(along) : part;
  };
  shape = with_entry(with_axis(*std::ranges::begin(parts)).shape(), along, 0);

  index_t length = 0;
  for (const auto& part : parts) {
    if (part.rank() != first.rank() || with_entry(with_axis(part).shape(), along, 0) != shape) {
      fail(ErrorKind::shape, operation,
           {"shapes ", first, " and ", part.shape(), " do not join along axis ", axis});
    }
    const index_t extent = with_axis(part).extent(along);
    if (extent > INT64_MAX - length) {
      fail(ErrorKind::overflow, operation, {"adding shape ", part.shape(), " overflows the size"});
    }
    length += extent;
  }

  Tensor<T> result = allocate<T>(operation, with_entry(shape, along, length));
  index_t start = 0;
  for (const auto& part : parts) {
    const TensorView<const T> source = with_axis(part);
    copy_into(result.view().narrow(along, start, source.extent(along)), source);
    start += source.extent(along);
  }
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The views or tensors in a container, joined along an axis that they have.
template <detail::Parts R>
[[nodiscard]] Tensor<detail::PartValue<R>> concatenate(const R& parts, Index axis = 0) {
  return detail::joined("concatenate", parts, axis, false);
}

/// `concatenate({a, b}, axis)`.
template <class T, int Rank>
[[nodiscard]] auto concatenate(std::initializer_list<TensorView<T, Rank>> parts, Index axis = 0) {
  return detail::joined("concatenate", parts, axis, false);
}

/// `concatenate<float>({a, b}, axis)`, for parts that differ in const or in static rank.
template <Element T>
[[nodiscard]] auto concatenate(detail::MixedParts<T> parts, Index axis = 0) {
  return detail::joined("concatenate", parts, axis, false);
}

/// The views or tensors in a container, all of one shape, joined along a new axis.
template <detail::Parts R>
[[nodiscard]] Tensor<detail::PartValue<R>> stack(const R& parts, Index axis = 0) {
  return detail::joined("stack", parts, axis, true);
}

/// `stack({a, b}, axis)`.
template <class T, int Rank>
[[nodiscard]] auto stack(std::initializer_list<TensorView<T, Rank>> parts, Index axis = 0) {
  return detail::joined("stack", parts, axis, true);
}

/// `stack<float>({a, b}, axis)`, for parts that differ in const or in static rank.
template <Element T>
[[nodiscard]] auto stack(detail::MixedParts<T> parts, Index axis = 0) {
  return detail::joined("stack", parts, axis, true);
}

/// A vector of `sections` equal views of `x`. Those of a tensor share its buffer.
template <detail::Dense X>
[[nodiscard]] auto split(const X& x, Index sections, Index axis = 0) {
  const index_t extent = x.extent(detail::checked_axis("split", x.shape(), axis));
  if (sections <= 0 || extent % sections != 0) {
    detail::fail(ErrorKind::argument, "split",
                 {"axis ", index_t{axis}, " of shape ", x.shape(), " does not divide into ",
                  index_t{sections}, " equal sections"});
  }
  const index_t length = extent / sections;
  std::vector<decltype(x.narrow(axis, 0, 0))> parts;
  parts.reserve(static_cast<std::size_t>(index_t{sections}));
  for (index_t i = 0; i < sections; ++i) parts.push_back(x.narrow(axis, i * length, length));
  return parts;
}

/// A vector of the views between `cuts`: `{2, 5}` gives the slices `:2`, `2:5` and `5:`.
template <detail::Dense X, detail::IndexList Cuts = std::initializer_list<Index>>
[[nodiscard]] auto split(const X& x, const Cuts& cuts, Index axis = 0) {
  const int along = detail::checked_axis("split", x.shape(), axis);
  std::vector<decltype(x.narrow(along, 0, 0))> parts;
  index_t start = 0;
  for (const Index cut : cuts) {
    parts.push_back(x.slice_axis(along, range(start, index_t{cut})));
    start = cut;
  }
  parts.push_back(x.slice_axis(along, range(start, x.extent(along))));
  return parts;
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
