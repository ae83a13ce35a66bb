// searchsorted: where values would go in a sorted vector.
#pragma once

#include "ndview/ops/elementwise/elementwise.hpp"
#include "ndview/ops/sort/sort.hpp"

namespace ndv {

/// The options of `searchsorted`.
struct SearchsortedOptions {
  /// Gives the last position that keeps the order, after any equal elements.
  bool right = false;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_BUILD {

/// A function from a value to its place in `sorted`, which it borrows.
template <Dense Sorted>
auto place_finder(const char* operation, const Sorted& sorted, bool right) {
  using T = value_t<Sorted>;
  check_rank(operation, sorted.shape(), 1);
  return
      [data = sorted.data(), size = sorted.size(), step = sorted.stride(0), right](const T& value) {
        const auto passes = [&](index_t i) {
          return right ? !sorts_before<T>(value, data[i * step])
                       : sorts_before<T>(data[i * step], value);
        };
        // Halving without a branch on the outcome, which could not be predicted.
        index_t first = 0;
        for (index_t left = size; left > 1; left -= left / 2)
          first += passes(first + left / 2 - 1) ? left / 2 : 0;
        return first + (size > 0 && passes(first) ? 1 : 0);
      };
}

template <class Out, Dense Sorted, ArrayOrScalar Values>
auto places_in(const char* operation, const Out& out, const Sorted& sorted, const Values& values,
               const SearchsortedOptions& options) {
  using T = shared_t<Sorted, Values>;
  const auto find = place_finder(operation, sorted, options.right);
  const auto& operand = as_operand<T>(operation, values);
  const Input<T> in(operation, operand);
  return produce<index_t>(operation, out, in.layout().shape, {footprint_of(sorted)},
                          [&](const TensorView<index_t>& target) {
                            map_function(operation, target, find, options.executor, in);
                          });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// For each of `values`, the first position in `sorted` at which it could be inserted to keep the
/// order of `sort`. `sorted` has one axis, and its order is not checked. An array or a braced list
/// gives a tensor of its shape, and a scalar an `index_t`. A scalar is first rounded to the type of
/// `sorted`, or is an error if that is an integer type which cannot hold it.
///
/// ```cpp
/// std::cout << ndv::searchsorted(ndv::tensor({10, 20, 30}), {5, 20, 31}) << '\n';
/// ```
/// ```text
/// [0 1 3]
/// ```
template <detail::ArrayLike Sorted, detail::ArrayOrScalar Values = detail::List>
[[nodiscard]] auto searchsorted(const Sorted& sorted, const Values& values,
                                const SearchsortedOptions& options = {}) {
  constexpr const char* operation = "searchsorted";
  if constexpr (detail::Scalar<Values>) {
    return detail::place_finder(operation, detail::as_view(sorted), options.right)(
        detail::scalar_as<detail::value_t<Sorted>>(operation, values));
  } else {
    return detail::places_in(operation, detail::NewTensor(), detail::as_view(sorted), values,
                             options);
  }
}

/// `searchsorted`, written to `out`.
template <detail::Dense Out, detail::ArrayLike Sorted, detail::ArrayOrScalar Values = detail::List>
void searchsorted_into(const Out& out, const Sorted& sorted, const Values& values,
                       const SearchsortedOptions& options = {}) {
  detail::places_in("searchsorted_into", out, detail::as_view(sorted), values, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
