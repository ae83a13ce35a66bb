// sum, mean and logsumexp of a sparse tensor, in which an unstored element is 0.
#pragma once

#include <cmath>
#include <concepts>

#include "ndview/ops/reduce/sum.hpp"
#include "ndview/ops/softmax/logsumexp.hpp"
#include "ndview/sparse/lanes/batch.hpp"
#include "ndview/sparse/lanes/interleaved.hpp"
#include "ndview/sparse/ops/convert.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A reduction along one axis, with that axis checked.
template <class T, class Int>
struct SparseReduction {
  SparseReduction(const char* name, const Stored<const T, Int>& in, index_t along,
                  const ReduceOptions& given)
      : operation(name),
        stored(in),
        options(given),
        axis(checked_axis(name, in.pattern.shape, along)),
        extent(in.pattern.shape[axis]),
        shape(reduced_shape(in.pattern.shape, axis, given.keepdims)) {}

  /// Calls `reduce(results, rows)` for matrices whose rows are the stored values of lanes.
  template <class R, std::invocable<const TensorView<R>&, const TensorView<const T>&> Reduce>
  [[nodiscard]] Tensor<R> by_lanes(const Reduce& reduce) const {
    Tensor<R> result = allocate_array<R>(operation, shape);
    const SparseLanes<T> lanes(stored, axis, Listed::all);
    for_each_batch(lanes, options.executor, [&](const LaneBatch<T>& batch) {
      const Tensor<R> some = allocate<R>(operation, {batch.lanes().size()});
      batch.for_each_matrix([&](const LaneMatrix<T>& in) {
        reduce(TensorView(some.data(), {in.rows}), in.view());
        for (index_t row = 0; row < in.rows; ++row) {
          result.data()[in.lanes[row]->number] = some.data()[row];
        }
      });
    });
    return result;
  }

  /// With a dense `reducer` that adds its elements up, and so can leave zeros out.
  template <class Reducer>
  [[nodiscard]] Tensor<typename Reducer::Result> added_by(const Reducer& reducer) const {
    using R = typename Reducer::Result;
    // Integers, and narrower floats in float64, need no pairwise tree.
    if constexpr (Real<T> && !std::same_as<T, double>) {
      if (has_interleaved_lanes(stored.pattern, axis) && extent > 0) {
        using Total = std::conditional_t<Floating<T>, double, typename Reducer::Total>;
        const Tensor<Total> totals = allocate_zeroed_array<Total>(operation, shape);
        for_each_in_lane(stored.pattern, axis,
                         [x = stored.values, sums = totals.data()](index_t unit, index_t lane) {
                           sums[lane] += convert<Total>(x(unit));
                         });
        Tensor<R> result = allocate_array<R>(operation, shape);
        for (index_t i = 0, count = result.size(); i < count; ++i) {
          result.data()[i] = reducer.finish(totals.data()[i], extent);
        }
        return result;
      }
    }
    const Axes last(1);
    return by_lanes<R>([&](const TensorView<R>& out, const TensorView<const T>& rows) {
      reduce_unaliased(operation, reducer, ReducedAxes(operation, rows.shape(), &last, false), {},
                       out, rows.data(), layout_of(rows));
    });
  }

  const char* operation;
  Stored<const T, Int> stored;
  const ReduceOptions& options;
  int axis;
  index_t extent;
  Shape shape;  ///< of the result
};

/// The mean of `extent` elements, of which those that it is not given are 0.
template <class T>
struct PaddedMeanReducer : MeanReducer<T> {
  using Result = mean_t<T>;

  [[nodiscard]] Result finish(auto total, index_t /*count*/) const {
    return MeanReducer<T>::finish(total, extent);
  }
  static void finish_run() = delete;
  [[nodiscard]] Result of_nothing() const {
    return extent > 0 ? Result{} : MeanReducer<T>::of_nothing();
  }
  [[nodiscard]] Result recompute(auto total, const ReducedElements<T>& elements) const {
    return quotient_without_overflow(total, elements, extent);
  }

  index_t extent;
};

template <Sparse S>
auto sparse_sum(const char* operation, const S& s, index_t axis, const ReduceOptions& options) {
  return SparseReduction(operation, stored_of(s), axis, options)
      .added_by(SumReducer<typename S::value_type>());
}

template <Sparse S>
auto sparse_mean(const char* operation, const S& s, index_t axis, const ReduceOptions& options) {
  const SparseReduction reduction(operation, stored_of(s), axis, options);
  return reduction.added_by(PaddedMeanReducer<typename S::value_type>{{}, reduction.extent});
}

/// log(exp(a) + exp(b)), for a finite `b`.
inline double log_add_exp(double a, double b) {
  if (!is_finite(a)) return has_sign_bit(a) && !is_nan(a) ? b : a;
  return (a > b ? a : b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// To `R`s, which are the values' type or the one that they are computed in.
template <class R, Sparse S>
Tensor<R> sparse_logsumexp(const char* operation, const S& s, index_t axis,
                           const ReduceOptions& options) {
  using T = typename S::value_type;
  using F = compute_t<T>;
  require_elements<Takes::floats, T>();
  const SparseReduction reduction(operation, stored_of(s), axis, options);
  const auto reduce = [&](const TensorView<F>& out, const TensorView<const T>& rows) {
    write_logsumexp(operation, out, rows, 1, {});
    const index_t unstored = reduction.extent - rows.extent(1);
    if (unstored == 0) return;
    const double of_zeros = std::log(static_cast<double>(unstored));
    for (F& result : out.span()) result = static_cast<F>(log_add_exp(result, of_zeros));
  };
  return in_type<R>(reduction.template by_lanes<F>(reduce));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `sum(to_dense(s))`.
template <detail::Sparse S>
[[nodiscard]] detail::sum_t<typename S::value_type> sum(const S& s) {
  return sum(detail::distinct_values("sum", detail::stored_of(s)));
}

/// `sum(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] Tensor<detail::sum_t<typename S::value_type>> sum(const S& s, Index axis,
                                                                const ReduceOptions& options = {}) {
  return detail::sparse_sum("sum", s, axis, options);
}

/// `sum`, written to `out`, which has the element type that `sum` gives.
template <detail::Dense Out, detail::Sparse S>
void sum_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  detail::deliver("sum_into", out, detail::sparse_sum("sum_into", s, axis, options));
}

/// `mean(to_dense(s))`: unstored elements count too.
template <detail::Sparse S>
[[nodiscard]] detail::mean_t<typename S::value_type> mean(const S& s) {
  const auto values = detail::distinct_values("mean", detail::stored_of(s));
  return detail::reduce_all("mean", detail::PaddedMeanReducer<typename S::value_type>{{}, s.size()},
                            values.data(), detail::layout_of(values));
}

/// `mean(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] Tensor<detail::mean_t<typename S::value_type>> mean(
    const S& s, Index axis, const ReduceOptions& options = {}) {
  return detail::sparse_mean("mean", s, axis, options);
}

/// `mean`, written to `out`.
template <detail::Dense Out, detail::Sparse S>
void mean_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  detail::deliver("mean_into", out, detail::sparse_mean("mean_into", s, axis, options));
}

/// `logsumexp(to_dense(s), axis)`: an unstored element adds exp(0).
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> logsumexp(const S& s, Index axis,
                                                       const ReduceOptions& options = {}) {
  return detail::sparse_logsumexp<typename S::value_type>("logsumexp", s, axis, options);
}

/// `logsumexp`, written to `out`. For narrow floats, `out` may also hold float32.
template <detail::Dense Out, detail::Sparse S>
void logsumexp_into(const Out& out, const S& s, Index axis, const ReduceOptions& options = {}) {
  using R = detail::softmax_result_t<Out, TensorView<typename S::value_type>>;
  detail::deliver("logsumexp_into", out,
                  detail::sparse_logsumexp<R>("logsumexp_into", s, axis, options));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
