// masked_mean: the mean of the elements that a mask keeps, as in pooling token embeddings.
#pragma once

#include <algorithm>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/reduce/count_nonzero.hpp"
#include "ndview/ops/reduce/paired_sum.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Sums the kept elements of each lane of one leaf.
template <Floating T>
void sum_kept(compute_t<T>* totals, const PanelShape& shape, const Panel<const T>& in,
              const Panel<const bool>& kept) {
  using F = compute_t<T>;
  const VectorFold<T> adder;
  if (shape.width == 1 || kept.steps.lane != 0) {
    const auto blank = [&](F* tile, const PanelShape& part, index_t block, index_t row,
                           index_t column) {
      bool flags[paired_tile_size<F>];
      const F zero = 0;
      const Panel<const bool> source = kept.from(block, row, column);
      const bool is_ready = is_dense(part, source.steps);
      if (!is_ready) stage(flags, part, source);
      kernel_of<formula::Where, F>()(
          {1,
           part.blocks * part.block_size(),
           tile,
           0,
           {{is_ready ? source.data : flags, 0, false}, {tile, 0, false}, {&zero, 0, true}}});
    };
    return adder.template fold_tiles<paired_tile_size<F>>(totals, shape, in, false, blank);
  }
  // Whole rows are kept or left out, and those left out are never read.
  std::fill_n(totals, shape.lane_count(), F{0});
  for (index_t block = 0; block < shape.blocks; ++block) {
    for (index_t row = 0; row < shape.length; ++row) {
      const index_t first = row;
      while (row < shape.length && *kept.at(block, row)) ++row;
      if (row == first) continue;
      adder.fold(totals + block * shape.width, {1, row - first, shape.width},
                 in.from(block, first, 0), true);
    }
  }
}

/// The mean of a lane's kept elements, given that the quick way came to `result`, which is not
/// finite.
template <Floating T>
double careful_masked_mean(double result, const TensorView<const T, 1>& x,
                           const TensorView<const bool, 1>& kept) {
  double count = 0;
  for (index_t i = 0, length = x.size(); i < length; ++i) {
    if (!kept(i)) continue;
    if (is_nan(result) ? is_nan(x(i)) : !is_finite(x(i))) return result;
    ++count;
  }
  const auto term = [&](index_t i) { return kept(i) ? WideFloat(x(i)) : WideFloat(0); };
  return (wide_sum(0, x.size(), term) / WideFloat(count)).value();
}

/// The layout of a mask with an axis for each of `shape`; of extent 1 where it broadcasts, but
/// never along `axis`.
inline Layout aligned_mask(const char* operation, const Layout& mask, const Shape& shape,
                           int axis) {
  const int first = mask.rank() == shape.rank() ? 0 : axis + 1 - mask.rank();
  bool fits = first >= 0;
  Layout aligned;
  for (int a = 0; fits && a < shape.rank(); ++a) {
    const int own = a - first;
    if (own < 0 || own >= mask.rank() || mask.extent(own) == 1) {
      aligned.append(a == axis ? shape[a] : 1, 0);
    } else {
      aligned.append_from(mask, own);
      fits = mask.extent(own) == shape[a];
    }
  }
  if (!fits) {
    fail(ErrorKind::shape, operation,
         {"a mask of shape ", mask.shape, " does not fit shape ", shape, " along axis ", axis,
          ": it needs every axis, or to end at that one"});
  }
  return aligned;
}

/// Counts for `masked_mean` to divide by.
template <class F>
struct KeptCounter : NonzeroCounter<bool> {
  using Result = F;
  static F finish(index_t total, index_t /*count*/) { return static_cast<F>(larger(total, 1)); }
};

template <VectorFloat F>
bool all_finite(const Tensor<F>& sums) {
  const LoopNest<1> once;
  return !ReducedElements<F>{sums.data(), {sums.size(), {{1}}}, once}.any_of(
      [](F sum) { return !is_finite(sum); });
}

/// Computes each of `means` that is not finite a second time, with care.
template <Floating T>
NDVIEW_NOINLINE void recompute_non_finite(const Tensor<compute_t<T>>& means,
                                          const TensorView<const T>& x,
                                          const TensorView<const bool>& mask, int axis) {
  const auto lanes = x.lanes(axis);
  const auto mask_lanes = mask.broadcast_to(x.shape()).lanes(axis);
  for (std::ptrdiff_t i = 0; i < lanes.size(); ++i) {
    compute_t<T>& mean = means.data()[i];
    if (is_finite(mean)) continue;
    mean = static_cast<compute_t<T>>(careful_masked_mean<T>(mean, lanes[i], mask_lanes[i]));
  }
}

template <Dense Out, Dense X, Dense Mask>
void write_masked_mean(const char* operation, const Out& out, const X& x, const Mask& mask,
                       int axis, const ReduceOptions& options) {
  using T = value_t<X>;
  require_elements<Takes::floats, T>();
  using F = compute_t<T>;
  check_values<T>(operation, "the output", out, reduced_shape(x.shape(), axis, options.keepdims));
  const auto flags = nonzero_flags(operation, mask);
  const Layout kept = aligned_mask(operation, layout_of(flags), x.shape(), axis);
  if (x.empty()) return fill(out, 0);

  const Axes along(axis);
  const ReducedAxes reduced(operation, kept.shape, &along, options.keepdims);
  const auto counts = allocate<F>(operation, reduced.result);
  reduce_unaliased(operation, KeptCounter<F>(), reduced, options.executor, counts.view(),
                   flags.data(), kept);
  const Tensor<F> sums = paired_sums<T, bool>(operation, out.shape(), x, flags.data(), kept, axis,
                                              options.executor, sum_kept<T>);
  const Input<F> dividend(operation, sums);
  const Input<F> divisor(operation, counts);
  if (all_finite(sums)) {
    return map_inputs(operation, out, FormulaMap<formula::Divide, F, T>(), options.executor,
                      dividend, divisor);
  }
  map_inputs(operation, sums, FormulaMap<formula::Divide, F, F>(), options.executor, dividend,
             divisor);
  recompute_non_finite<T>(sums, x, Access::make<TensorView<const bool>>(kept, flags.data()), axis);
  copy_into(out, in_type<T>(sums));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The mean along `axis` of the elements whose `mask` is not zero; 0 if there are none. The others
/// may hold anything, NaN too. A mask with fewer axes than `x` ends at `axis`, so an attention mask
/// of [batch, tokens] pools [batch, tokens, features] along axis 1. Extents of 1 broadcast.
///
/// ```cpp
/// auto tokens = ndv::tensor<float>({{{1, 2}, {3, 4}, {9, 9}}});
/// std::cout << ndv::masked_mean(tokens, ndv::tensor({{1, 1, 0}}), 1) << '\n';
/// ```
/// ```text
/// [[2. 3.]]
/// ```
template <detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
[[nodiscard]] Tensor<detail::value_t<X>> masked_mean(const X& x, const Mask& mask, Index axis,
                                                     const ReduceOptions& options = {}) {
  const auto& in = detail::as_view(x);
  const int along = detail::checked_axis("masked_mean", in.shape(), axis);
  auto result = detail::allocate<detail::value_t<X>>(
      "masked_mean", detail::reduced_shape(in.shape(), along, options.keepdims));
  detail::write_masked_mean("masked_mean", result, in, detail::as_view(mask), along, options);
  return result;
}

/// `masked_mean`, written to `out`. It allocates the sums and counts.
template <detail::Dense Out, detail::ArrayLike X, detail::ArrayLike Mask = detail::BracedMask>
void masked_mean_into(const Out& out, const X& x, const Mask& mask, Index axis,
                      const ReduceOptions& options = {}) {
  const auto& in = detail::as_view(x);
  detail::write_masked_mean("masked_mean_into", detail::as_view(out), in, detail::as_view(mask),
                            detail::checked_axis("masked_mean_into", in.shape(), axis), options);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
