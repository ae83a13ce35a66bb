// Operators for rank-0 views of strings and complex numbers. Other elements reach the built-in
// operators by conversion; the standard's templates for these two consider none.
#pragma once

#include <string>
#include <type_traits>

#include "ndview/core/dtype/dtype.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class V>
concept ClassElementView = ElementView<V> && (ComplexNumber<typename V::value_type> ||
                                              std::same_as<typename V::value_type, std::string>);

template <class A, class B>
concept ClassOperands = ClassElementView<A> || ClassElementView<B>;

/// The element that a rank-0 view stands for; anything else as it is.
template <class V>
const auto& unwrapped(const V& value) {
  if constexpr (ElementView<V>) {
    return value.item();
  } else {
    return value;
  }
}

}  // namespace detail::inline NDVIEW_BUILD

// enable_if, because Clang 14 looks at the return type before a constraint, and would recurse.
#define NDVIEW_ELEMENT_OPERATOR(op)                                                   \
  template <class A, class B, std::enable_if_t<detail::ClassOperands<A, B>, int> = 0> \
  auto operator op(const A& a, const B& b)                                            \
      ->decltype(detail::unwrapped(a) op detail::unwrapped(b)) {                      \
    return detail::unwrapped(a) op detail::unwrapped(b);                              \
  }

NDVIEW_ELEMENT_OPERATOR(==)
NDVIEW_ELEMENT_OPERATOR(<=>)
NDVIEW_ELEMENT_OPERATOR(+)
NDVIEW_ELEMENT_OPERATOR(-)
NDVIEW_ELEMENT_OPERATOR(*)
NDVIEW_ELEMENT_OPERATOR(/)

#undef NDVIEW_ELEMENT_OPERATOR

}  // namespace ndv
