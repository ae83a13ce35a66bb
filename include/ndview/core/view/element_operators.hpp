// The operators that a rank-0 view has from its element.
#pragma once

#include <concepts>
#include <string>
#include <type_traits>

#include "ndview/core/dtype/convert.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// The element that a rank-0 view stands for; anything else as it is.
template <class V>
const auto& unwrapped(const V& value) {
  if constexpr (ElementView<V>) {
    return value.item();
  } else {
    return value;
  }
}

/// What may stand to the right of `+=` on an element of type `T`.
template <class V, class T>
concept Operand = ElementView<V> || std::constructible_from<T, const V&>;

/// What `element op= x` stores, given `element op x`.
template <Real T, class Result>
NDVIEW_INLINE T assigned(Result result) {
  if constexpr (is_narrow_float<T> && OneOf<Result, float, double>) {
    return round_result<T>(result);
  } else {
    return static_cast<T>(result);
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace detail::adl_barrier::inline NDVIEW_BUILD {

// A named view has each of these too, only to refuse it: GCC would otherwise convert the view to
// its element and use the built-in one. The casts are C++'s own, spelled out so that `t[0] *= 2`
// does not warn.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define NDVIEW_UPDATE_OPERATOR(op, advice)                                                     \
  template <Operand<Value> V>                                                                  \
  NDVIEW_INLINE T& operator op##=(const V & value)&& {                                         \
    static_assert(View::static_rank <= 0, "this view is not one element: " advice);            \
    Value& target = static_cast<const View&>(*this).written("operator" #op "=", advice);       \
    const auto& operand = unwrapped(value);                                                    \
    if constexpr (Real<Value>) {                                                               \
      using Common = decltype(target + operand);                                               \
      return target =                                                                          \
                 assigned<Value>(static_cast<Common>(target) op static_cast<Common>(operand)); \
    } else {                                                                                   \
      return target op## = operand;                                                            \
    }                                                                                          \
  }                                                                                            \
  template <Operand<Value> V>                                                                  \
  void operator op##=(const V& /*unused*/) const& {                                            \
    static_assert(never<V>,                                                                    \
                  "a named view takes no " #op "=: " advice "; for one, v.item() " #op "= x"); \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define NDVIEW_OPT_IN "to update every element, write `using namespace ndv::operators;`"

/// The base of a `View` of `T`s that every operator here takes. Reaching it is a conversion, so the
/// operators of `ndv::operators`, which need none, win wherever they are in scope.
template <class View, class T>
class AsElement {
  using Value = std::remove_const_t<T>;

 public:
  /// On an unnamed view, updates its one element.
  NDVIEW_UPDATE_OPERATOR(+, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(-, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(*, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(/, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(%, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(&, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(|, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(^, NDVIEW_OPT_IN)
  NDVIEW_UPDATE_OPERATOR(<<, "to shift every element, use elementwise_into")
  NDVIEW_UPDATE_OPERATOR(>>, "to shift every element, use elementwise_into")
};

#undef NDVIEW_OPT_IN
#undef NDVIEW_UPDATE_OPERATOR

}  // namespace detail::adl_barrier::inline NDVIEW_BUILD

namespace detail::inline NDVIEW_BUILD {

/// Numbers reach the built-in operators by conversion. The standard's templates for strings and
/// complex numbers consider none.
template <class V>
concept ClassElementView = ElementView<V> && (ComplexNumber<typename V::value_type> ||
                                              std::same_as<typename V::value_type, std::string>);

template <class View, class T>
const T& element_of(const adl_barrier::AsElement<View, T>& view) {
  return static_cast<const View&>(view).item();
}

}  // namespace detail::inline NDVIEW_BUILD

// enable_if, because Clang 14 looks at the return type before a constraint, and would recurse.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define NDVIEW_ELEMENT_OPERATOR(op)                                                                \
  template <class A, class T, class B,                                                             \
            std::enable_if_t<detail::ClassElementView<A> && !detail::ElementView<B>, int> = 0>     \
  auto operator op(const detail::adl_barrier::AsElement<A, T>& a, const B& b)                      \
      ->decltype(detail::element_of(a) op b) {                                                     \
    return detail::element_of(a) op b;                                                             \
  }                                                                                                \
  template <class A, class B, class U,                                                             \
            std::enable_if_t<!detail::ElementView<A> && detail::ClassElementView<B>, int> = 0>     \
  auto operator op(const A& a, const detail::adl_barrier::AsElement<B, U>& b)                      \
      ->decltype(a op detail::element_of(b)) {                                                     \
    return a op detail::element_of(b);                                                             \
  }                                                                                                \
  template <detail::ElementView A, class T, detail::ElementView B, class U,                        \
            std::enable_if_t<detail::ClassElementView<A> || detail::ClassElementView<B>, int> = 0> \
  auto operator op(const detail::adl_barrier::AsElement<A, T>& a,                                  \
                   const detail::adl_barrier::AsElement<B, U>& b)                                  \
      ->decltype(detail::element_of(a) op detail::element_of(b)) {                                 \
    return detail::element_of(a) op detail::element_of(b);                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

NDVIEW_ELEMENT_OPERATOR(==)
NDVIEW_ELEMENT_OPERATOR(<=>)
NDVIEW_ELEMENT_OPERATOR(+)
NDVIEW_ELEMENT_OPERATOR(-)
NDVIEW_ELEMENT_OPERATOR(*)
NDVIEW_ELEMENT_OPERATOR(/)

#undef NDVIEW_ELEMENT_OPERATOR

}  // namespace ndv
