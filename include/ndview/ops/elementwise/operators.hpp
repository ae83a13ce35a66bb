// ndv::operators: C++'s operators on whole arrays, for the scopes that ask for them. A view of
// dynamic rank may be one element, whose `/` is the built-in one, so these cannot be the default.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "ndview/ops/elementwise/arithmetic.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// What makes an operator ours. A view of static rank 0 is an element, and a container is not ours
/// to overload for.
template <class X>
concept WholeArray =
    TensorLike<X> && !requires { requires std::remove_cvref_t<X>::static_rank == 0; };

template <class A, class B>
concept ArrayOperands = (WholeArray<A> || WholeArray<B>) && ArrayOrScalar<std::remove_cvref_t<A>> &&
                        ArrayOrScalar<std::remove_cvref_t<B>>;

/// The floating-point scalar among `Xs`, if the arrays hold integers or `bool`; otherwise `void`.
template <class... Xs>
struct Promotion : std::type_identity<void> {};
template <ArrayLike A, Floating S>
  requires std::integral<value_t<A>>
struct Promotion<A, S> : std::type_identity<S> {};
template <Floating S, ArrayLike A>
struct Promotion<S, A> : Promotion<A, S> {};

/// `apply`, but that an integer array and a floating-point scalar give the scalar's type.
template <class F, class Out, ArrayOrScalar... Xs>
auto apply_promoting(const char* operation, const Out& out, const Xs&... xs) {
  using S = typename Promotion<Xs...>::type;
  if constexpr (!std::is_void_v<S>) {
    using C = compute_t<S>;
    require_elements<F::takes, S>();
    return map_inputs(operation, out, FormulaMap<F, C, typename F::template Result<S>>(), {},
                      Input<std::conditional_t<Scalar<Xs>, C, shared_t<Xs...>>>(
                          operation, as_operand<C>(operation, xs))...);
  } else if constexpr (std::same_as<Out, NewTensor>) {
    return apply<F>(operation, {}, xs...);
  } else {
    apply_into<F>(operation, out, {}, xs...);
  }
}

/// Whether `operand` broadcasts to `shape` without enlarging it.
template <ArrayOrScalar X>
bool fits_in(const char* operation, const Shape& shape, const X& operand) {
  if constexpr (ArrayLike<X>) {
    return common_shape(operation, {&shape, &layout_of(as_view(operand)).shape}) == shape;
  } else {
    return true;
  }
}

/// `x`, if it is a temporary that nothing else sees and that can hold the `Result` for `operands`;
/// otherwise null. `X` is what a forwarding reference deduced for it.
template <class Result, class X, ArrayOrScalar... Xs>
Result* if_reusable([[maybe_unused]] const char* operation, [[maybe_unused]] X& x,
                    [[maybe_unused]] const Xs&... operands) {
  if constexpr (std::same_as<X, Result>) {
    if (Access::is_sole_owner(x) && (fits_in(operation, x.shape(), operands) && ...)) return &x;
  }
  return nullptr;
}

/// The formula `F` of the operands, in the buffer of a temporary among them if it can be.
template <class F, class... Xs>
auto evaluate(const char* operation, Xs&&... xs) {
  using Result = decltype(apply_promoting<F>(operation, NewTensor(), xs...));
  if constexpr (OneOf<Result, Xs...>) {
    for (Result* const spare : {if_reusable<Result, Xs>(operation, xs, xs...)...}) {
      if (spare == nullptr) continue;
      apply_promoting<F>(operation, spare->view(), xs...);
      return Result(std::move(*spare));
    }
  }
  return apply_promoting<F>(operation, NewTensor(), xs...);
}

/// Writes the formula `F` of `a` and `b` over `a`.
template <class F, Dense A, ArrayOrScalar B>
NDVIEW_DIRECT void update(const char* operation, const A& a, const B& b) {
  using T = value_t<A>;
  constexpr bool keeps_type = std::is_void_v<typename Promotion<A, B>::type>;
  static_assert(keeps_type,
                "an integer array cannot hold this result: write y = x * 0.5f, and cast_into(x, y) "
                "to truncate it");
  if constexpr (HasPlainKernel<F, T, element_t<A>> && Scalar<B> && keeps_type) {
    // `counts[i] += 1` in a loop should cost what it does without these operators.
    if (a.rank() == 0 && !leaves_float_range(b)) {
      using Wrapping = wrapping_t<T>;
      T& element = *writable_data(a);
      element = static_cast<T>(
          F::apply(convert<Wrapping>(element), convert<Wrapping>(scalar_as<T>(operation, b))));
      return;
    }
  }
  if constexpr (keeps_type) apply_into<F>(operation, a, {}, a, b);
}

}  // namespace detail::inline NDVIEW_BUILD

/// `using namespace ndv::operators;` gives a scope these operators. They broadcast, run at once,
/// and return a `Tensor`, whose buffer may be that of a temporary operand.
namespace operators::inline NDVIEW_BUILD {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are an operator and a name
#define NDVIEW_BINARY_OPERATOR(op, Formula)                                               \
  template <class A, class B>                                                             \
    requires detail::ArrayOperands<A, B>                                                  \
  [[nodiscard]] auto operator op(A&& a, B&& b) {                                          \
    return detail::evaluate<detail::formula::Formula>("operator" #op, std::forward<A>(a), \
                                                      std::forward<B>(b));                \
  }

// An unnamed view is returned by value, since a reference to it would dangle.
#define NDVIEW_ARITHMETIC_OPERATOR(op, Formula)                         \
  NDVIEW_BINARY_OPERATOR(op, Formula)                                   \
  template <detail::WholeArray A, class B = detail::List>               \
    requires detail::ArrayOperands<A, B>                                \
  NDVIEW_DIRECT A operator op##=(A&& a, B&& b) {                        \
    detail::update<detail::formula::Formula>("operator" #op "=", a, b); \
    return std::forward<A>(a);                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// `add`, `subtract`, `multiply`, `divide` and `fmod`, and each in place. An integer array and a
/// floating-point scalar give the scalar's type.
NDVIEW_ARITHMETIC_OPERATOR(+, Add)
NDVIEW_ARITHMETIC_OPERATOR(-, Subtract)
NDVIEW_ARITHMETIC_OPERATOR(*, Multiply)
NDVIEW_ARITHMETIC_OPERATOR(/, Divide)
NDVIEW_ARITHMETIC_OPERATOR(%, Fmod)

/// Logical for `bool` and bitwise for integers, and each in place.
NDVIEW_ARITHMETIC_OPERATOR(&, BitwiseAnd)
NDVIEW_ARITHMETIC_OPERATOR(|, BitwiseOr)
NDVIEW_ARITHMETIC_OPERATOR(^, BitwiseXor)

/// The comparisons, each of which gives a `Tensor<bool>`.
NDVIEW_BINARY_OPERATOR(==, Equal)
NDVIEW_BINARY_OPERATOR(!=, NotEqual)
NDVIEW_BINARY_OPERATOR(<, Less)
NDVIEW_BINARY_OPERATOR(<=, LessEqual)
NDVIEW_BINARY_OPERATOR(>, Greater)
NDVIEW_BINARY_OPERATOR(>=, GreaterEqual)

#undef NDVIEW_ARITHMETIC_OPERATOR
#undef NDVIEW_BINARY_OPERATOR

/// `negative`.
template <detail::WholeArray X>
[[nodiscard]] auto operator-(X&& x) {
  return detail::evaluate<detail::formula::Negative>("operator-", std::forward<X>(x));
}

/// `logical_not`.
template <detail::WholeArray X>
[[nodiscard]] auto operator!(X&& x) {
  return detail::evaluate<detail::formula::LogicalNot>("operator!", std::forward<X>(x));
}

/// Every bit inverted. For `bool`, as in NumPy, it is `!`.
template <detail::WholeArray X>
[[nodiscard]] auto operator~(X&& x) {
  const auto ones = static_cast<detail::value_t<std::remove_cvref_t<X>>>(-1);
  return detail::evaluate<detail::formula::BitwiseXor>("operator~", std::forward<X>(x), ones);
}

}  // namespace operators::inline NDVIEW_BUILD
}  // namespace ndv
