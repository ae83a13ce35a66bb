// The engine of softmax and log_softmax.
#pragma once

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/convert_engine.hpp"
#include "ndview/engine/rows.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/softmax/kernels.hpp"
#include "ndview/simd/float_mode.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <VectorFloat F>
SoftmaxSettings<F> softmax_settings(double temperature, bool masked_rows_to_zero) {
  if (temperature == 1 && !masked_rows_to_zero) return usual_settings<F>;
  return {ExpScale<F>(temperature), masked_rows_to_zero ? 0 : nan_of<F>()};
}

/// Takes rows that are so few and short that setting up for many would cost more than it saves, and
/// returns whether they were. With `Reduces`, it writes each one's logsumexp.
template <SoftmaxForm Form, bool Reduces, Floating T>
NDVIEW_INLINE bool took_few_rows(T* out, const T* in, Rows rows,
                                 const SoftmaxSettings<compute_t<T>>& settings) {
  if constexpr (VectorFloat<T>) {
    const index_t bytes = rows.size() * bytes_of<T>;
    if (rows.count > most_single_rows ||
        bytes > (rows.count == 1 ? most_single_row_bytes : most_few_rows_bytes))
      return false;
    if constexpr (Form == SoftmaxForm::probabilities && !Reduces) {
      if (rows.count == 1 && settings.are_usual) {
        NDVIEW_KERNELS(softmax_usual_row<T>)[target_for_run(bytes)](out, in, rows.length);
        return true;
      }
    }
    NDVIEW_KERNELS(softmax_few_rows<Form, Reduces, T>)
    [target_for_run(bytes)](out, in, rows.count, rows.length, settings);
  }
  return VectorFloat<T>;
}

/// Takes panels of any strides and floating type to the kernels.
template <Floating T, SoftmaxForm Form>
class SoftmaxEngine {
 public:
  using F = compute_t<T>;

  /// The maxima and sums of a few lanes.
  struct Totals {
    static constexpr index_t capacity = 256;
    F maxima[capacity];
    F sums[capacity];
  };

  explicit SoftmaxEngine(const SoftmaxSettings<F>& settings) : settings_(settings) {}

  void normalise(const PanelShape& shape, const Panel<const T>& in, const Panel<T>& out) const {
    const bool are_rows =
        shape.width == 1 && is_dense(shape, in.steps) && is_dense(shape, out.steps);
    if (are_rows &&
        took_few_rows<Form, false>(out.data, in.data, {shape.blocks, shape.length}, settings_))
      return;
    const FloatMode mode(Subnormals::flushed);
    if constexpr (std::same_as<T, F>) {
      if (is_direct(shape, in.steps) && is_direct(shape, out.steps)) {
        return kernel_({shape, in, out, settings_});
      }
    }
    normalise_staged(shape, in, out);
  }

  /// Calls `use(block, column, part, totals)` for each part of the panel.
  template <class Use>
  void measure(const PanelShape& shape, const Panel<const T>& in, const Use& use) const
    requires(Form == SoftmaxForm::logarithms)
  {
    const FloatMode mode(Subnormals::flushed);
    const auto needs_no_tile = [&](const PanelShape& part) {
      return std::same_as<T, F> && is_direct(part, in.steps);
    };
    const PanelShape tile =
        tile_shape(shape, needs_no_tile(shape) ? INT64_MAX : tile_size<F>, Totals::capacity);
    Totals totals{};
    for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& part) {
      const Panel<const T> source = in.from(block, 0, column);
      // Asked again, because a single column that is left over is a strided lane.
      if (!needs_no_tile(part)) {
        measure_staged(part, smaller(tile.length, tile_size<F> / part.width), source, totals);
      } else if constexpr (std::same_as<T, F>) {
        // Measuring for logarithms writes no output, so any addresses will do.
        const Panel<F> unused{const_cast<F*>(source.data), source.steps};
        kernel_(
            {part, source, unused, settings_, SoftmaxPasses::measure, totals.maxima, totals.sums});
      }
      use(block, column, part, totals);
    });
  }

 private:
  using Half = KernelElement<T>;

  /// Very long columns are measured chunk by chunk, each against its own maximum: elements far
  /// below the true one could make up most of the sum, and bring in the rounding of their distance
  /// from it.
  static bool is_direct(const PanelShape& shape, const PanelSteps& steps) {
    return has_contiguous_runs(shape, steps) &&
           (shape.width == 1 || shape.length <= longest_lane_with_one_shift);
  }

  /// Runs `passes` on a copy of a panel that fits a tile, and writes the result to `out`, if any.
  NDVIEW_NOINLINE void through_tile(const PanelShape& shape, const Panel<const T>& in,
                                    const Panel<T>* out, SoftmaxPasses passes,
                                    Totals& totals) const {
    alignas(cache_line_bytes) F tile[tile_size<F>];
    const PanelSteps steps = dense_steps(shape);
    stage(tile, shape, in);
    kernel_({shape, {tile, steps}, {tile, steps}, settings_, passes, totals.maxima, totals.sums});
    if (out != nullptr) unstage(*out, shape, tile);
  }

  NDVIEW_NOINLINE void measure_staged(const PanelShape& shape, index_t chunk,
                                      const Panel<const T>& in, Totals& totals) const {
    if (chunk >= shape.length) {
      return through_tile(shape, in, nullptr, SoftmaxPasses::measure, totals);
    }
    LaneTotal lanes[most_split_lanes];
    index_t row = 0;
    if constexpr (HalfBits<Half>) {
      if (shape.width == 1 && in.steps.axis == 1) {
        row = NDVIEW_DISPATCH(measure_half_row<Half>)(
            lanes[0], reinterpret_cast<const Half*>(in.data), shape.length, settings_.scale);
      }
    }
    for (; row < shape.length; row += chunk) {
      through_tile({1, smaller(chunk, shape.length - row), shape.width}, in.from(0, row, 0),
                   nullptr, SoftmaxPasses::measure, totals);
      for (index_t c = 0; c < shape.width; ++c) {
        lanes[c].add(totals.maxima[c], totals.sums[c], settings_.scale.inverse_temperature);
      }
    }
    for (index_t c = 0; c < shape.width; ++c) {
      totals.maxima[c] = static_cast<F>(lanes[c].maximum());
      totals.sums[c] = static_cast<F>(lanes[c].sum());
    }
  }

  /// Lanes that outgrow a tile are read twice: once to measure them, and once to finish them.
  NDVIEW_NOINLINE void normalise_staged(const PanelShape& shape, const Panel<const T>& in,
                                        const Panel<T>& out) const {
    // Contiguous rows are quicker to convert twice than to gather in narrow strips.
    const PanelShape tile =
        tile_shape(shape, tile_size<F>, INT64_MAX, in.steps.lane == 1 ? most_split_lanes : 16);
    const bool is_split = tile.length < shape.length;
    Totals totals;
    for_each_part(shape, tile, [&](index_t block, index_t column, const PanelShape& part) {
      index_t row = 0;
      if (is_split) measure_staged(part, tile.length, in.from(block, 0, column), totals);
      if constexpr (HalfBits<Half>) {
        const bool is_row = part.width == 1 && in.steps.axis == 1 && out.steps.axis == 1;
        if (is_split && is_row && !is_nan(totals.sums[0]) && totals.sums[0] > 0) {
          row = NDVIEW_DISPATCH(finish_half_row<Form, Half>)(
              reinterpret_cast<Half*>(out.at(block, 0, column)),
              reinterpret_cast<const Half*>(in.at(block, 0, column)), part.length, totals.maxima[0],
              totals.sums[0], settings_);
        }
      }
      for (; row < part.length; row += tile.length) {
        const Panel<T> target = out.from(block, row, column);
        through_tile({part.blocks, smaller(tile.length, part.length - row), part.width},
                     in.from(block, row, column), &target,
                     is_split ? SoftmaxPasses::finish : SoftmaxPasses::all, totals);
      }
    });
  }

  SoftmaxSettings<F> settings_;
  void (*kernel_)(const SoftmaxJob<F>&) = NDVIEW_DISPATCH(softmax_panel<Form, F>);
};

template <bool Logarithms>
inline constexpr SoftmaxForm softmax_form =
    Logarithms ? SoftmaxForm::logarithms : SoftmaxForm::probabilities;

template <class T, bool Logarithms>
SoftmaxEngine<T, softmax_form<Logarithms>> softmax_engine(index_t size, double temperature,
                                                          bool masked_rows_to_zero) {
  constexpr index_t largest_cache = 32 << 20;
  auto settings = softmax_settings<compute_t<T>>(temperature, masked_rows_to_zero);
  settings.streams = size > largest_cache / bytes_of<T>;
  return SoftmaxEngine<T, softmax_form<Logarithms>>(settings);
}

template <class T, bool Logarithms>
void run_softmax(const AxisCall& call, double temperature, bool masked_rows_to_zero) {
  const auto engine =
      softmax_engine<T, Logarithms>(call.in.layout->size(), temperature, masked_rows_to_zero);
  for_each_panel(call, [&](const AxisPanel& panel) {
    engine.normalise(panel.shape, panel.in.as<const T>(), panel.values.as<T>());
  });
}

template <class T, bool Logarithms>
NDVIEW_NOINLINE void softmax_of_any_rows(T* out, const T* in, Rows rows, double temperature,
                                         bool masked_rows_to_zero) {
  const PanelShape shape{rows.count, rows.length, 1};
  softmax_engine<T, Logarithms>(rows.size(), temperature, masked_rows_to_zero)
      .normalise(shape, {in, dense_steps(shape)}, {out, dense_steps(shape)});
}

template <class T, bool Logarithms>
void run_softmax_rows(T* out, const T* in, Rows rows, double temperature,
                      bool masked_rows_to_zero) {
  const bool is_usual = temperature == 1 && !masked_rows_to_zero;
  if (is_usual &&
      took_few_rows<softmax_form<Logarithms>, false>(out, in, rows, usual_settings<compute_t<T>>))
    return;
  softmax_of_any_rows<T, Logarithms>(out, in, rows, temperature, masked_rows_to_zero);
}

template <class T, bool Logarithms>
void run_usual_softmax_row(T* out, const T* in, index_t length) {
  if (took_few_rows<softmax_form<Logarithms>, false>(out, in, {1, length},
                                                     usual_settings<compute_t<T>>))
    return;
  softmax_of_any_rows<T, Logarithms>(out, in, {1, length}, 1, false);
}

/// Each few lanes are widened into the output, and normalised there while they are in the cache.
template <class T, bool Logarithms>
void run_widening_softmax(const AxisCall& call, double temperature, bool masked_rows_to_zero) {
  const auto engine = softmax_engine<float, Logarithms>(0, temperature, masked_rows_to_zero);
  for_each_panel(call, [&](const AxisPanel& panel) {
    for_each_part(panel.shape, cached_part(panel.shape, bytes_of<float>),
                  [&](index_t block, index_t column, const PanelShape& part) {
                    const Panel<float> out = panel.values.as<float>().from(block, 0, column);
                    widen_panel(out, part, panel.in.as<const T>().from(block, 0, column));
                    engine.normalise(part, {out.data, out.steps}, out);
                  });
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
