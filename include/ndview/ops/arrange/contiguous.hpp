// contiguous and ravel: the elements in row-major order, copied only if they have to be.
#pragma once

#include <type_traits>
#include <utility>

#include "ndview/core/view/copy.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// `x` as a read-only, row-major tensor. If it is one already, the result shares a tensor's buffer,
/// or borrows that of a view or a named container; otherwise it is a `clone`.
template <class X>
  requires detail::ArrayLike<std::remove_cvref_t<X>>
[[nodiscard]] auto contiguous(X&& x) {
  const auto all = detail::lent(x);
  return detail::Lendable<X> && all.is_contiguous() ? all : clone(all).as_const();
}

/// `contiguous(x)`, as one axis.
template <class X>
  requires detail::ArrayLike<std::remove_cvref_t<X>>
[[nodiscard]] auto ravel(X&& x) {
  return contiguous(std::forward<X>(x)).flatten();
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
