// cross_entropy: the loss of each lane of logits, from its maximum and sum alone.
#pragma once

#include "ndview/ops/elementwise/operands.hpp"
#include "ndview/ops/softmax/softmax.hpp"

namespace ndv {

/// The options of `cross_entropy`.
struct CrossEntropyOptions {
  /// A lane with this target, such as padding, has a loss of 0.
  Index ignore_index = -100;
  /// Threads to share a large input with; by default, none.
  Executor executor = {};
};

namespace detail::inline NDVIEW_COMPILED {

/// From `T`s to `R`s. `call.indices` are the targets, which are checked, and which `read` reads.
template <class T, class R>
void run_cross_entropy(const AxisCall& call, index_t (*read)(const void*), index_t ignore_index);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

template <Integer Int>
index_t read_target(const void* target) {
  return Index(*static_cast<const Int*>(target));
}

template <class Out, Dense X, ArrayOrScalar Targets>
auto losses(const char* operation, const Out& out, const X& logits, const Targets& given,
            index_t axis, const CrossEntropyOptions& options) {
  using T = value_t<X>;
  using R = softmax_result_t<Out, X>;
  using Int = shared_t<Targets>;
  require_elements<Takes::floats, T>();
  static_assert(
      Integer<Int>,
      "the targets are class indices; for probabilities p, write -vecdot(p, log_softmax(logits))");
  const int along = checked_axis(operation, logits.shape(), axis);
  const auto& operand = as_operand<Int>(operation, given);
  const Input<Int> classes(operation, operand);
  const Shape shape = without_axis(logits.shape(), along);
  check_shape(operation, "the targets", classes.layout().shape, shape);
  for (const Index target : classes.view().flat()) {
    if (target == options.ignore_index || (target >= 0 && target < logits.extent(along))) continue;
    fail(ErrorKind::index, operation,
         {"target ", index_t{target}, " is out of range for axis ", axis, " of shape ",
          logits.shape(), ", and is not the ignore_index, ", index_t{options.ignore_index}});
  }
  return produce<R>(operation, out, shape, {footprint_of(logits), classes.footprint()},
                    [&](const TensorView<R>& result) {
                      if (logits.empty()) return fill(result, 0);
                      run_cross_entropy<T, R>(
                          {erased(logits), along, options.executor, erased(result),
                           erased(classes.data(), classes.layout())},
                          read_target<Int>, options.ignore_index);
                    });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `-log_softmax(logits)` at each lane's target, with no other probability written: PyTorch's
/// `cross_entropy` with `reduction="none"`. `targets` are integers in the shape of `logits` without
/// `axis`. One that is negative or past the axis is an error, unless it is the `ignore_index`.
template <detail::ArrayLike X, detail::ArrayOrScalar Targets = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> cross_entropy(const X& logits, const Targets& targets,
                                                       Index axis = -1,
                                                       const CrossEntropyOptions& options = {}) {
  return detail::losses("cross_entropy", detail::NewTensor(), detail::as_view(logits), targets,
                        axis, options);
}

/// `cross_entropy` along the last axis.
template <detail::ArrayLike X, detail::ArrayOrScalar Targets = detail::BracedIndices>
[[nodiscard]] Tensor<detail::value_t<X>> cross_entropy(const X& logits, const Targets& targets,
                                                       const CrossEntropyOptions& options) {
  return cross_entropy(logits, targets, -1, options);
}

/// `cross_entropy`, written to `out`. For narrow floats, `out` may also hold float32.
template <detail::Dense Out, detail::ArrayLike X,
          detail::ArrayOrScalar Targets = detail::BracedIndices>
void cross_entropy_into(const Out& out, const X& logits, const Targets& targets, Index axis = -1,
                        const CrossEntropyOptions& options = {}) {
  detail::losses("cross_entropy_into", out, detail::as_view(logits), targets, axis, options);
}

/// `cross_entropy_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike X,
          detail::ArrayOrScalar Targets = detail::BracedIndices>
void cross_entropy_into(const Out& out, const X& logits, const Targets& targets,
                        const CrossEntropyOptions& options) {
  cross_entropy_into(out, logits, targets, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
