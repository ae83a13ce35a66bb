// concatenate, stack, pad_sequence and split.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <type_traits>
#include <vector>

#include "ndview/ops/arrange/create.hpp"

namespace ndv {

/// What `pad_sequence` gives.
template <Element T>
struct ValuesAndMask {
  Tensor<T> values;   ///< [batch, longest, ...]
  Tensor<bool> mask;  ///< [batch, longest], and false at the padding
};

namespace detail::inline NDVIEW_BUILD {

/// A vector, array or other range of views, tensors or containers.
template <class R>
concept Parts =
    std::ranges::forward_range<const R> && ArrayLike<std::ranges::range_value_t<const R>>;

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
template <class Out, Parts R>
std::conditional_t<Dense<Out>, void, Tensor<PartValue<R>>> joined(const char* operation,
                                                                  const Out& out, const R& parts,
                                                                  index_t axis, bool stacked) {
  using T = PartValue<R>;
  if (std::ranges::empty(parts)) fail(ErrorKind::argument, operation, {"the list is empty"});
  const Shape first = as_view(*std::ranges::begin(parts)).shape();
  Shape shape = first;
  if (stacked) shape.push_back(1);
  if (axis < -shape.rank() || axis >= shape.rank()) {
    fail(ErrorKind::axis, operation, {"axis ", axis, " is out of range for shape ", first});
  }
  const int along = checked_axis(operation, shape, axis);
  const auto with_axis = [&](const auto& part) {
    const TensorView<const T> view = as_view(part);
    return stacked ? view.unsqueeze(along) : view;
  };
  shape = with_entry(with_axis(*std::ranges::begin(parts)).shape(), along, 0);

  index_t length = 0;
  bool overlaps = false;
  for (const auto& given : parts) {
    const auto& part = as_view(given);
    if (part.rank() != first.rank() || with_entry(with_axis(part).shape(), along, 0) != shape) {
      fail(ErrorKind::shape, operation,
           {"shapes ", first, " and ", part.shape(), " do not join along axis ", axis});
    }
    const index_t extent = with_axis(part).extent(along);
    if (extent > INT64_MAX - length) {
      fail(ErrorKind::overflow, operation, {"adding shape ", part.shape(), " overflows the size"});
    }
    length += extent;
    if constexpr (Dense<Out>)
      overlaps = overlaps || clobbers(footprint_of(out), {footprint_of(part)}, InPlace::never);
  }

  if (overlaps)
    return deliver(operation, out, joined(operation, NewTensor(), parts, axis, stacked));
  return produce<T>(operation, out, with_entry(shape, along, length), {},
                    [&](const TensorView<T>& result) {
                      index_t start = 0;
                      for (const auto& part : parts) {
                        const TensorView<const T> source = with_axis(part);
                        copy_into(result.narrow(along, start, source.extent(along)), source);
                        start += source.extent(along);
                      }
                    });
}

template <Parts R, Scalar Value>
ValuesAndMask<PartValue<R>> padded_batch(const R& parts, const Value& value) {
  using T = PartValue<R>;
  constexpr const char* operation = "pad_sequence";
  if (std::ranges::empty(parts)) fail(ErrorKind::argument, operation, {"the list is empty"});
  const Shape first = as_view(*std::ranges::begin(parts)).shape();
  index_t longest = 0;
  for (const auto& part : parts) {
    const Shape own = as_view(part).shape();
    if (own.empty() || own.rank() != first.rank() ||
        without_axis(own, 0) != without_axis(first, 0)) {
      fail(ErrorKind::shape, operation,
           {"shapes ", first, " and ", own, " must have a first axis, and differ in no other"});
    }
    longest = larger(longest, own[0]);
  }
  const index_t batch = std::ranges::distance(parts);
  Shape shape{batch};
  for (const index_t extent : with_entry(first, 0, longest)) shape.push_back(extent);
  ValuesAndMask<T> result{filled<T>(operation, shape, scalar_as<T>(operation, value)),
                          zeros<bool>({batch, longest})};
  for (index_t i = 0; const auto& part : parts) {
    const index_t length = as_view(part).extent(0);
    copy_into(result.values[i].narrow(0, 0, length), part);
    fill(result.mask[i++].narrow(0, 0, length), true);
  }
  return result;
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The views or tensors in a container, joined along an axis that they have. An error if there are
/// none, or they differ along another axis.
template <detail::Parts R>
[[nodiscard]] Tensor<detail::PartValue<R>> concatenate(const R& parts, Index axis = 0) {
  return detail::joined("concatenate", detail::NewTensor(), parts, axis, false);
}

/// `concatenate({a, b}, axis)`.
template <class T, int Rank>
[[nodiscard]] auto concatenate(std::initializer_list<TensorView<T, Rank>> parts, Index axis = 0) {
  return detail::joined("concatenate", detail::NewTensor(), parts, axis, false);
}

/// The same for containers.
template <detail::Container X>
[[nodiscard]] auto concatenate(std::initializer_list<X> parts, Index axis = 0) {
  return detail::joined("concatenate", detail::NewTensor(), parts, axis, false);
}

/// `concatenate<float>({a, b}, axis)`, for parts that differ in const or in static rank.
template <Element T>
[[nodiscard]] auto concatenate(detail::MixedParts<T> parts, Index axis = 0) {
  return detail::joined("concatenate", detail::NewTensor(), parts, axis, false);
}

/// `concatenate`, written to `out`. The parts of a braced list may differ in const and static rank.
template <detail::Dense Out, detail::Parts R = detail::MixedParts<detail::value_t<Out>>>
void concatenate_into(const Out& out, const R& parts, Index axis = 0) {
  detail::joined("concatenate_into", out, parts, axis, false);
}

/// The views or tensors in a container, all of one shape, joined along a new axis. An error if
/// there are none.
template <detail::Parts R>
[[nodiscard]] Tensor<detail::PartValue<R>> stack(const R& parts, Index axis = 0) {
  return detail::joined("stack", detail::NewTensor(), parts, axis, true);
}

/// `stack({a, b}, axis)`.
template <class T, int Rank>
[[nodiscard]] auto stack(std::initializer_list<TensorView<T, Rank>> parts, Index axis = 0) {
  return detail::joined("stack", detail::NewTensor(), parts, axis, true);
}

/// The same for containers.
template <detail::Container X>
[[nodiscard]] auto stack(std::initializer_list<X> parts, Index axis = 0) {
  return detail::joined("stack", detail::NewTensor(), parts, axis, true);
}

/// `stack<float>({a, b}, axis)`, for parts that differ in const or in static rank.
template <Element T>
[[nodiscard]] auto stack(detail::MixedParts<T> parts, Index axis = 0) {
  return detail::joined("stack", detail::NewTensor(), parts, axis, true);
}

/// `stack`, written to `out`. The parts of a braced list may differ in const and static rank.
template <detail::Dense Out, detail::Parts R = detail::MixedParts<detail::value_t<Out>>>
void stack_into(const Out& out, const R& parts, Index axis = 0) {
  detail::joined("stack_into", out, parts, axis, true);
}

/// Sequences whose first axes differ in length, as one batch: each is followed by `value` up to the
/// longest. `parts` is a container of views, tensors or containers. An error if there are none, or
/// they differ along another axis.
///
/// ```cpp
/// auto [ids, mask] = ndv::pad_sequence({ndv::tensor({7, 8, 9}), ndv::tensor({5})});
/// std::cout << ids[1] << ' ' << mask[1] << '\n';
/// ```
/// ```text
/// [5 0 0] [ True False False]
/// ```
template <detail::Parts R, detail::Scalar Value = detail::PartValue<R>>
[[nodiscard]] auto pad_sequence(const R& parts, const Value& value = {}) {
  return detail::padded_batch(parts, value);
}

/// `pad_sequence({a, b}, value)`.
template <detail::ArrayLike X, detail::Scalar Value = detail::value_t<X>>
[[nodiscard]] auto pad_sequence(std::initializer_list<X> parts, const Value& value = {}) {
  return detail::padded_batch(parts, value);
}

/// `pad_sequence({{101, 7592, 102}, {101, 102}}, value)`.
template <Element T, detail::Scalar Value = T>
[[nodiscard]] auto pad_sequence(std::initializer_list<std::initializer_list<T>> parts,
                                const Value& value = {}) {
  return detail::padded_batch(parts, value);
}

/// A vector of `sections` equal views of `x`. Those of a tensor share its buffer. An error unless
/// `sections` divides the axis.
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
  // Any number divides an empty axis.
  detail::checked_size("split", {sections}, sizeof(parts[0]));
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
