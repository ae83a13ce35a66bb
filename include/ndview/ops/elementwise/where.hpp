// where: each result is one of two operands.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Arrays and scalars alike have the type `T`.
template <class T, class Out, ArrayLike Condition, ArrayOrScalar A, ArrayOrScalar B>
auto choose(const char* operation, const Out& out, const Condition& condition, const A& a,
            const B& b, const Executor& executor) {
  static_assert(std::same_as<value_t<Condition>, bool>,
                "the condition must hold bool: use a comparison, or cast<bool>");
  return map_inputs(operation, out, FormulaMap<formula::Where, T, T>(), executor,
                    Input<bool>(operation, as_view(condition)),
                    Input<T>(operation, as_operand<T>(operation, a)),
                    Input<T>(operation, as_operand<T>(operation, b)));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `a` where `condition` is true, and `b` elsewhere. Two scalars give their common type.
///
/// ```cpp
/// auto x = ndv::tensor({-2, 5});
/// std::cout << ndv::where(ndv::less(x, 0), 0, x) << '\n';
/// ```
/// ```text
/// [0 5]
/// ```
template <detail::ArrayLike Condition = detail::BracedMask, detail::ArrayOrScalar A = detail::List,
          detail::ArrayOrScalar B = detail::List>
[[nodiscard]] auto where(const Condition& condition, const A& a, const B& b,
                         const ElementwiseOptions& options = {}) {
  return detail::choose<detail::shared_t<A, B>>("where", detail::NewTensor(), condition, a, b,
                                                options.executor);
}

/// `where`, written to `out`, which may be `a` or `b`. Scalars take the type of `out`.
template <detail::Dense Out, detail::ArrayLike Condition = detail::BracedMask,
          detail::ArrayOrScalar A = detail::List, detail::ArrayOrScalar B = detail::List>
void where_into(const Out& out, const Condition& condition, const A& a, const B& b,
                const ElementwiseOptions& options = {}) {
  detail::choose<detail::shared_t<Out, A, B>>("where_into", detail::as_view(out), condition, a, b,
                                              options.executor);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
