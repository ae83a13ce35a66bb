// vecdot: the dot products of lanes, as in comparing embeddings. It needs no Eigen.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/engine/reduce_options.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/apply.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/reduce/dot_engine.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

/// `a` and `b` have one shape, which is not empty. `out` has it too, but for an extent of 1 along
/// `axis`, and shares no memory with them.
template <class T, class Result>
void run_dot_products(const ErasedView& out, ErasedView a, ErasedView b, int axis,
                      const Executor& executor);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

template <class T>
concept HasDotKernel = OneOf<T, float, double, float16, bfloat16, std::int8_t, std::uint8_t>;

/// The dot product of two lanes of `T`.
template <class T>
using dot_t = std::conditional_t<std::integral<T>, std::int32_t, T>;

/// `a` and `b` broadcast to `shape`. `out` has an extent of 1 along `axis`, and shares no memory
/// with them.
template <class T>
void write_dot_products(const TensorView<dot_t<T>>& out, const TensorView<const T>& a,
                        const TensorView<const T>& b, const Shape& shape, int axis,
                        const Executor& executor) {
  if constexpr (HasDotKernel<T>) {
    if (element_count(shape) == 0) return fill(out, 0);
    run_dot_products<T, dot_t<T>>(erased(out), erased(a.broadcast_to(shape)),
                                  erased(b.broadcast_to(shape)), axis, executor);
  } else {
    const Tensor<float> sums = allocate<float>("vecdot", out.shape());
    write_dot_products<float>(sums, cast<float>(a), cast<float>(b), shape, axis, executor);
    copy_into(out, in_type<T>(sums));
  }
}

template <class T, class Out>
auto dot_products(const char* operation, const Out& out, const TensorView<const T>& a,
                  const TensorView<const T>& b, index_t axis, const ReduceOptions& options) {
  if (a.shape()[checked_axis(operation, a.shape(), axis)] !=
          b.shape()[checked_axis(operation, b.shape(), axis)] ||
      (axis >= 0 && a.rank() != b.rank())) {
    fail(ErrorKind::shape, operation,
         {"shapes ", a.shape(), " and ", b.shape(), " do not share axis ", axis,
          a.rank() != b.rank() && axis >= 0 ? "; count it from the end" : ""});
  }
  const Shape shape = common_shape(operation, {&a.shape(), &b.shape()});
  const int along = checked_axis(operation, shape, axis);
  const auto write = [&](const TensorView<dot_t<T>>& target) {
    write_dot_products<T>(options.keepdims ? target : target.unsqueeze(along), a, b, shape, along,
                          options.executor);
  };
  return produce<dot_t<T>>(operation, out, reduced_shape(shape, along, options.keepdims),
                           {footprint_of(a), footprint_of(b)}, write);
}

template <class Out, ArrayLike A, ArrayLike B>
auto write_vecdot(const char* operation, const Out& out, const A& a, const B& b, index_t axis,
                  const ReduceOptions& options) {
  using T = shared_t<A, B>;
  static_assert(Floating<T> || HasDotKernel<T>,
                "vecdot takes floats, int8 or uint8: cast<float>(x) first");
  return dot_products<T>(operation, out, as_view(a), as_view(b), axis, options);
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The dot product of each lane of `a` along `axis` with that of `b`, summed pairwise. The other
/// axes broadcast, so `vecdot(corpus, query)` compares one vector with every row. int8 and uint8
/// give int32, which wraps. An error if the lanes differ in length.
///
/// ```cpp
/// auto corpus = ndv::tensor<float>({{1, 0}, {0, 1}, {1, 1}});
/// std::cout << ndv::vecdot(corpus, ndv::tensor({2.F, 3.F})) << '\n';
/// ```
/// ```text
/// [2. 3. 5.]
/// ```
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::dot_t<detail::value_t<A>>> vecdot(const A& a, const B& b,
                                                               Index axis = -1,
                                                               const ReduceOptions& options = {}) {
  return detail::write_vecdot("vecdot", detail::NewTensor(), a, b, axis, options);
}

/// `vecdot` along the last axis.
template <detail::ArrayLike A, detail::ArrayLike B>
[[nodiscard]] Tensor<detail::dot_t<detail::value_t<A>>> vecdot(const A& a, const B& b,
                                                               const ReduceOptions& options) {
  return vecdot(a, b, -1, options);
}

/// `vecdot`, written to `out`. It allocates only to widen floats of 8 bits or fewer.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void vecdot_into(const Out& out, const A& a, const B& b, Index axis = -1,
                 const ReduceOptions& options = {}) {
  detail::write_vecdot("vecdot_into", out, a, b, axis, options);
}

/// `vecdot_into` along the last axis.
template <detail::Dense Out, detail::ArrayLike A, detail::ArrayLike B>
void vecdot_into(const Out& out, const A& a, const B& b, const ReduceOptions& options) {
  vecdot_into(out, a, b, -1, options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
