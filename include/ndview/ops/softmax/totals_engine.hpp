// The engines that need only each lane's maximum and sum: logsumexp, cross_entropy and
// softmax_topk.
#pragma once

#include <cmath>
#include <cstring>

#include "ndview/ops/softmax/engine.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class T, class R>
NDVIEW_NOINLINE void logsumexp_panel(const PanelShape& whole, const Panel<const T>& in,
                                     const Panel<R>& out) {
  using F = compute_t<T>;
  const auto finish = [&](index_t block, index_t column, const PanelShape& part, auto& totals) {
    NDVIEW_DISPATCH(add_log_sums<F>)(totals.maxima, totals.sums, part.lane_count());
    for_each_lane(part, [&](index_t lane, index_t b, index_t c) {
      if (!is_nan(totals.maxima[lane])) return;
      totals.maxima[lane] =
          nan_or_infinity(in.at(block + b, 0, column + c), part.length, in.steps.axis);
    });
    unstage(out.from(block, 0, column), {part.blocks, 1, part.width}, totals.maxima);
  };
  SoftmaxEngine<T, SoftmaxForm::logarithms>(usual_settings<F>).measure(whole, in, finish);
}

template <class T, class R>
void run_logsumexp_rows(R* out, const T* in, Rows rows) {
  if constexpr (VectorFloat<T>) {
    if (took_few_rows<SoftmaxForm::logarithms, true>(out, in, rows, usual_settings<T>)) return;
  }
  logsumexp_panel<T, R>({rows.count, rows.length, 1}, {in, {rows.length, 1, 0}}, {out, {1, 0, 0}});
}

template <class T, class R>
void run_logsumexp(const AxisCall& call) {
  for_each_panel(call, [](const AxisPanel& panel) {
    const PanelShape& shape = panel.shape;
    const auto in = panel.in.as<const T>();
    const auto out = panel.values.as<R>();
    const bool are_rows =
        shape.width == 1 && is_dense(shape, in.steps) && is_dense({shape.blocks, 1, 1}, out.steps);
    if (are_rows) return run_logsumexp_rows(out.data, in.data, {shape.blocks, shape.length});
    logsumexp_panel(shape, in, out);
  });
}

template <class T, class R>
void run_cross_entropy(const AxisCall& call, index_t (*read)(const void*), index_t ignore_index) {
  using F = compute_t<T>;
  const SoftmaxEngine<T, SoftmaxForm::logarithms> engine(usual_settings<F>);
  for_each_panel(call, [&](const AxisPanel& panel) {
    const auto in = panel.in.as<const T>();
    const auto finish = [&](index_t block, index_t column, const PanelShape& part, auto& totals) {
      // The distance from the maximum comes first, so that a small loss keeps its digits.
      for_each_lane(part, [&](index_t lane, index_t b, index_t c) {
        const index_t target = read(panel.indices.from(block + b, 0, column + c).data);
        if (target == ignore_index) {
          totals.maxima[lane] = 0;
          totals.sums[lane] = 1;
        } else {
          totals.maxima[lane] -= convert<F>(*in.at(block + b, target, column + c));
          if (totals.sums[lane] == 0) totals.sums[lane] = nan_of<F>();
        }
      });
      NDVIEW_DISPATCH(add_log_sums<F>)(totals.maxima, totals.sums, part.lane_count());
      unstage(panel.values.as<R>().from(block, 0, column), {part.blocks, 1, part.width},
              totals.maxima);
    };
    engine.measure(panel.shape, in, finish);
  });
}

template <class T, class R>
void run_softmax_of_picked(const AxisCall& call, double temperature, bool masked_rows_to_zero) {
  const index_t picked = call.values.layout->extent(call.axis);
  const double masked = masked_rows_to_zero ? 0 : nan_of<double>();
  const double divisor = ExpScale<compute_t<T>>::clamped(temperature);
  const SoftmaxEngine<T, SoftmaxForm::logarithms> engine(
      softmax_settings<compute_t<T>>(temperature, false));
  for_each_panel(call, [&](const AxisPanel& panel) {
    const auto finish = [&](index_t block, index_t column, const PanelShape& part,
                            const auto& totals) {
      const auto values = panel.values.as<R>().from(block, 0, column);
      for_each_lane(part, [&](index_t lane, index_t b, index_t c) {
        const double sum = totals.sums[lane];
        for (index_t row = 0; row < picked; ++row) {
          R* const result = values.at(b, row, c);
          T value;
          std::memcpy(&value, static_cast<const void*>(result), sizeof value);
          const double difference = convert<double>(value) - totals.maxima[lane];
          *result = convert<R>(sum == 0 ? masked : std::exp(difference / divisor) / sum);
        }
      });
    };
    engine.measure(panel.shape, panel.in.as<const T>(), finish);
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
