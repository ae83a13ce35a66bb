// where and clip: each result is one of the operands.
#pragma once

#include <concepts>

#include "ndview/engine/map_engine.hpp"
#include "ndview/ops/elementwise/elementwise.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

struct Where {
  template <class T>
  T operator()(bool condition, const T& yes, const T& no) const {
    return condition ? yes : no;
  }

  template <VectorFloat F>
  void map_patch(const Patch<4>& patch, F* out, const bool* condition, const F* yes,
                 const F* no) const {
    Vectorised<Formula::where>().map_patch(patch, out, condition, yes, no);
  }
};

template <Dense Condition>
Input<bool> condition_input(const char* operation, const Condition& condition) {
  static_assert(std::same_as<value_t<Condition>, bool>,
                "the condition must hold bool: use a comparison, or cast<bool>");
  return {operation, condition};
}

struct Clip : Vectorised<Formula::clip> {
  template <class T>
  T operator()(T x, T low, T high) const {
    require_order<T>();
    const T raised = x < low || is_nan(low) ? low : x;
    return raised > high || is_nan(high) ? high : raised;
  }
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `a` where `condition` is true, and `b` elsewhere. Two scalars give their common type.
template <detail::Dense Condition, detail::ArrayOrScalar A, detail::ArrayOrScalar B>
[[nodiscard]] auto where(const Condition& condition, const A& a, const B& b,
                         const ElementwiseOptions& options = {}) {
  using Choice = detail::Input<detail::shared_t<A, B>>;
  return detail::map_inputs("where", detail::Where(), options.executor,
                            detail::condition_input("where", condition), Choice("where", a),
                            Choice("where", b));
}

/// `where`, written to `out`, which may be `a` or `b`. Scalars take the type of `out`.
template <detail::Dense Out, detail::Dense Condition, detail::ArrayOrScalar A,
          detail::ArrayOrScalar B>
void where_into(const Out& out, const Condition& condition, const A& a, const B& b,
                const ElementwiseOptions& options = {}) {
  using Choice = detail::Input<detail::shared_t<Out, A, B>>;
  detail::map_inputs_into("where_into", out, detail::Where(), options.executor,
                          detail::condition_input("where_into", condition), Choice("where_into", a),
                          Choice("where_into", b));
}

/// `x`, raised to `low` and then lowered to `high`. A NaN among the three gives NaN.
template <detail::Dense X, detail::ArrayOrScalar Low, detail::ArrayOrScalar High>
[[nodiscard]] auto clip(const X& x, const Low& low, const High& high,
                        const ElementwiseOptions& options = {}) {
  return detail::map_operands("clip", detail::Clip(), options, x, low, high);
}

/// `clip`, written to `out`, which may be `x`.
template <detail::Dense Out, detail::Dense X, detail::ArrayOrScalar Low, detail::ArrayOrScalar High>
void clip_into(const Out& out, const X& x, const Low& low, const High& high,
               const ElementwiseOptions& options = {}) {
  detail::map_operands_into("clip_into", out, detail::Clip(), options, x, low, high);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
