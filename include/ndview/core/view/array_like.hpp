// What an operation takes as an input: a view, a tensor, or a container as one axis.
#pragma once

#include <initializer_list>
#include <ranges>
#include <string_view>
#include <type_traits>

#include "ndview/core/view/any_tensor.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// AnyView or AnyTensor.
template <class X>
concept Untyped = std::derived_from<X, AnyView>;

/// A variable, because a compiler would expand a concept's every term in each function that uses
/// it.
template <class X>
inline constexpr bool is_container = requires {
  requires Buffer<const X&> && Element<RangeElement<const X&>>;
  requires !std::convertible_to<const X&, std::string_view>;
};

/// A vector, array, span or the like. Text is not one: it is a single element.
template <class X>
concept Container = is_container<X>;

template <class X>
concept ArrayLike = Dense<X> || Container<X>;

/// As the default of a template parameter, this lets indices be a braced list; and so a mask.
using BracedIndices = std::initializer_list<index_t>;
using BracedMask = std::initializer_list<bool>;

template <class X>
struct ValueOf {
  using type = typename X::value_type;
};
template <Container X>
struct ValueOf<X> {
  using type = std::ranges::range_value_t<const X&>;
};

template <class X>
auto refuse_untyped() {
  static_assert(never<X>,
                "this operation needs the element type: call as<T>() or visit<Ts...>() first");
  return float();
}

/// With a stand-in for the type, the compiler has nothing more to say than that message.
template <Untyped X>
struct ValueOf<X> {
  using type = decltype(refuse_untyped<X>());
};

/// The element type of a typed view, a tensor or a container, without const.
template <ArrayLike X>
using value_t = typename ValueOf<X>::type;

/// A view of a container; a view or a tensor as it is.
template <ArrayLike X>
NDVIEW_INLINE decltype(auto) as_dense(const X& x) {
  if constexpr (Dense<X>) {
    return x;
  } else {
    return TensorView<const value_t<X>>(x);
  }
}

/// `as_dense`, for an operation that needs the element type.
template <ArrayLike X>
NDVIEW_INLINE decltype(auto) as_view(const X& x) {
  if constexpr (Untyped<X>) {
    return x.template as<value_t<X>>();
  } else {
    return as_dense(x);
  }
}

/// Whether the elements outlive an argument that a forwarding reference deduced as `X`, or can be
/// made to. A temporary container's do not.
template <class X>
concept Lendable = TensorLike<X> || std::ranges::borrowed_range<X>;

/// A read-only tensor of the very elements of `x`, which keeps them alive if `x` does.
template <ArrayLike X>
auto lent(const X& x) {
  Owner owner;
  if constexpr (DenseTensor<X>) owner = x.owner();
  if constexpr (Untyped<X>) {
    return AnyTensor(x.as_const(), std::move(owner));
  } else {
    return Tensor<const value_t<X>>(as_dense(x), std::move(owner));
  }
}

/// `value_t`, but const if the elements are read-only.
template <Dense X>
using element_t = std::remove_pointer_t<decltype(as_view(std::declval<const X&>()).data())>;

}  // namespace ndv::detail::inline NDVIEW_BUILD
