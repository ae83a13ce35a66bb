// The six comparisons. Each gives a Tensor<bool>; against NaN, only not_equal is true.
#pragma once

#include "ndview/ops/elementwise/apply.hpp"

namespace ndv {
namespace ops::inline NDVIEW_BUILD {

/// `a > b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto greater(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Greater>("greater", options, a, b);
}
/// `greater`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void greater_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Greater>("greater_into", out, options, a, b);
}

/// `a >= b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto greater_equal(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::GreaterEqual>("greater_equal", options, a, b);
}
/// `greater_equal`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void greater_equal_into(const Out& out, const A& a, const B& b,
                        const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::GreaterEqual>("greater_equal_into", out, options, a, b);
}

/// `a < b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto less(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Less>("less", options, a, b);
}
/// `less`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void less_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Less>("less_into", out, options, a, b);
}

/// `a <= b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto less_equal(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::LessEqual>("less_equal", options, a, b);
}
/// `less_equal`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void less_equal_into(const Out& out, const A& a, const B& b,
                     const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::LessEqual>("less_equal_into", out, options, a, b);
}

/// `a == b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto equal(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::Equal>("equal", options, a, b);
}
/// `equal`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void equal_into(const Out& out, const A& a, const B& b, const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::Equal>("equal_into", out, options, a, b);
}

/// `a != b`.
template <class A = detail::List, detail::PairedWith<A> B = detail::List>
[[nodiscard]] auto not_equal(const A& a, const B& b, const ElementwiseOptions& options = {}) {
  return detail::apply<detail::formula::NotEqual>("not_equal", options, a, b);
}
/// `not_equal`, written to `out`.
template <detail::Dense Out, class A = detail::List, detail::PairedWith<A> B = detail::List>
void not_equal_into(const Out& out, const A& a, const B& b,
                    const ElementwiseOptions& options = {}) {
  detail::apply_into<detail::formula::NotEqual>("not_equal_into", out, options, a, b);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
