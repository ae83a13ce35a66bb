// The engine of vecdot, and of thin matrix products.
#pragma once

#include <cstring>
#include <utility>

#include "ndview/engine/convert_engine.hpp"
#include "ndview/ops/reduce/dot_job.hpp"
#include "ndview/ops/reduce/vector_fold.hpp"

#define NDVIEW_PER_TARGET "ndview/ops/reduce/dot.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The dot product of two lanes, given that the quick way came to `result`, which is not finite.
template <Floating T>
double careful_dot(double result, index_t length, const Panel<const T>& a,
                   const Panel<const T>& b) {
  for (index_t i = 0; i < length; ++i) {
    const T x = *a.at(0, i);
    const T y = *b.at(0, i);
    if (is_nan(result) ? is_nan(x) || is_nan(y) : !is_finite(x) || !is_finite(y)) return result;
  }
  const auto product = [&](index_t i) { return WideFloat(*a.at(0, i)) * WideFloat(*b.at(0, i)); };
  return wide_sum(0, length, product).value();
}

/// Cuts a panel of any size and strides, whose blocks are as in a `DotJob`, into jobs.
template <class T, class Result>
class DotEngine {
  using Element = KernelElement<T>;
  using Sum = dot_sum_t<Element>;

 public:
  DotEngine(const PanelShape& shape, const Panel<const T>& a, const Panel<const T>& b)
      : shape_(shape),
        a_(a),
        b_(b),
        is_paired_(b.steps.lane != 0),
        by_columns_(shape.width >= fewest_columns && a.steps.lane == 1 &&
                    (!is_paired_ || b.steps.lane == 1)),
        stages_a_(!by_columns_ && a.steps.axis != 1),
        stages_b_(!(by_columns_ && is_paired_) && b.steps.axis != 1),
        leaf_(smaller(shape.length, longest_leaf())) {}

  void write(const Panel<Result>& out) const {
    const index_t leaves = divide_up(shape_.length, leaf_);
    const index_t blocks = is_paired_ ? 1 : smaller(shape_.blocks, most_queries);
    const index_t lanes = lanes_at_once(leaves, blocks);
    alignas(cache_line_bytes) Sum sums[tree_capacity<Sum>];
    for (index_t lane = 0; lane < shape_.width; lane += lanes) {
      for (index_t block = 0; block < shape_.blocks; block += blocks) {
        const PanelShape part{smaller(blocks, shape_.blocks - block), 1,
                              smaller(lanes, shape_.width - lane)};
        merge_pairwise(merger(), sums, part.lane_count(), 0, leaves, [&](Sum* to, index_t leaf) {
          const index_t row = leaf * leaf_;
          sum_leaf(to, {part.blocks, smaller(leaf_, shape_.length - row), part.width},
                   a_.from(0, row, lane), b_.from(block, row, lane));
        });
        if constexpr (Floating<T>) recompute_overflows(sums, part, block, lane);
        unstage(out.from(block, 0, lane), part, sums);
      }
    }
  }

  /// Fewer lanes than this are quicker as rows, even if they lie side by side.
  static constexpr index_t fewest_columns = 8;

 private:
  /// Two whole tiles, beside the sums and what staging needs, would pass the bound on the stack.
  static constexpr index_t staged_size = tile_size<T> / 4 * 3;

  struct Wrapping {
    static Sum merge(Sum a, Sum b) { return static_cast<Sum>(std::int64_t{a} + b); }
  };

  static auto merger() {
    if constexpr (Floating<T>) return VectorFold<Sum>();
    if constexpr (!Floating<T>) return Wrapping();
  }

  [[nodiscard]] index_t longest_leaf() const {
    if (by_columns_) return longest_chain;
    return (stages_a_ || stages_b_ ? staged_size : tile_size<T>) / most_queries;
  }

  [[nodiscard]] index_t lanes_at_once(index_t leaves, index_t blocks) const {
    index_t lanes = lanes_per_tree<Sum>(leaves) / blocks;
    if (stages_a_ || (stages_b_ && is_paired_)) lanes = smaller(lanes, staged_size / leaf_);
    // Whole steps of the kernel.
    const index_t step = by_columns_ ? 4 * widest_vector_bytes / bytes_of<Sum> : 4;
    // What further queries will read again stays in the second-level cache.
    if (shape_.blocks > blocks)
      lanes = smaller(lanes, larger(step, 16 * tile_size<T> / shape_.length));
    return lanes > step ? lanes / step * step : lanes;
  }

  void sum_leaf(Sum* sums, const PanelShape& part, const Panel<const T>& a,
                const Panel<const T>& b) const {
    stages_a_ || stages_b_ ? stage_and_sum(sums, part, a, b) : run_kernel(sums, part, a, b);
  }

  NDVIEW_NOINLINE void stage_and_sum(Sum* sums, const PanelShape& part, Panel<const T> a,
                                     Panel<const T> b) const {
    alignas(cache_line_bytes) T tiles[2][staged_size];
    const auto as_rows = [&](T* tile, const Panel<const T>& from) -> Panel<const T> {
      stage(tile, {part.width, part.length, 1},
            Panel<const T>{from.data, {from.steps.lane, from.steps.axis, 0}});
      return {tile, {0, 1, part.length}};
    };
    if (stages_a_) a = as_rows(tiles[0], a);
    if (stages_b_ && is_paired_) b = as_rows(tiles[1], b);
    if (stages_b_ && !is_paired_) {
      stage(tiles[1], {part.blocks, part.length, 1}, b);
      b = {tiles[1], {part.length, 1, 0}};
    }
    run_kernel(sums, part, a, b);
  }

  void run_kernel(Sum* sums, const PanelShape& part, const Panel<const T>& a,
                  const Panel<const T>& b) const {
    const auto kernel =
        by_columns_ ? NDVIEW_DISPATCH(dot_columns<Element>) : NDVIEW_DISPATCH(dot_rows<Element>);
    kernel({sums,
            part,
            {reinterpret_cast<const Element*>(a.data), a.steps},
            {reinterpret_cast<const Element*>(b.data), b.steps}});
  }

  void recompute_overflows(Sum* sums, const PanelShape& part, index_t block, index_t lane) const {
    Sum total = 0;
    run_fold<Sum>(Fold::sum, {&total, {1, part.lane_count(), 1}, {sums, {0, 1, 0}}, false});
    if (is_finite(total)) return;
    for_each_lane(part, [&](index_t i, index_t query, index_t column) {
      if (is_finite(sums[i])) return;
      sums[i] = static_cast<Sum>(careful_dot(sums[i], shape_.length, a_.from(0, 0, lane + column),
                                             b_.from(block + query, 0, lane + column)));
    });
  }

  PanelShape shape_;
  Panel<const T> a_;
  Panel<const T> b_;
  bool is_paired_;
  bool by_columns_;
  bool stages_a_;
  bool stages_b_;
  index_t leaf_;  ///< how much of a lane one job takes
};

/// The number of elements, without those that broadcasting repeats.
inline index_t stored_size(const Layout& layout) {
  index_t size = 1;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if (layout.stride(axis) != 0) size *= layout.extent(axis);
  }
  return size;
}

/// The longest axis but `along` on which `layout` only repeats itself, or else `no_axis`.
inline int repeated_axis(const Layout& layout, int along) {
  int found = no_axis;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    const index_t longest = found == no_axis ? 1 : layout.extent(found);
    if (axis != along && layout.stride(axis) == 0 && layout.extent(axis) > longest) found = axis;
  }
  return found;
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class T, class Result>
void run_dot_products(const ErasedView& out, ErasedView a, ErasedView b, int axis,
                      const Executor& executor) {
  // The larger operand leads, so that its memory is read once, in order. An axis along which it
  // repeats is kept from the planner, and counts the queries.
  if (stored_size(*a.layout) < stored_size(*b.layout)) std::swap(a, b);
  Layout leader = *a.layout;
  Loop<2> queries{1, {}};
  if (const int of = repeated_axis(leader, axis); of != no_axis) {
    queries = {std::exchange(leader.shape[of], 1),
               {{b.layout->stride(of), out.layout->stride(of)}}};
  }
  a.layout = &leader;
  const ErasedView operands[] = {a, b, out};
  for_each_panel(operands, axis, executor, [&](const PlannedPanel<3>& panel) {
    Loop<3> outer = panel.rows();
    Loop<3> lanes = panel.row();
    if (lanes.extent < smaller(outer.extent, DotEngine<T, Result>::fewest_columns)) {
      std::swap(outer, lanes);
    }
    for (index_t i = 0; i < outer.extent; ++i) {
      const auto operand = [&](int n, index_t query_step) {
        const ErasedPanel& whole = panel.operands[n];
        return ErasedPanel{whole.data + i * outer.stride.of[n] * whole.element_bytes,
                           {query_step, whole.steps.axis, lanes.stride.of[n]},
                           whole.element_bytes};
      };
      const DotEngine<T, Result> engine({queries.extent, panel.shape.length, lanes.extent},
                                        operand(0, 0).template as<const T>(),
                                        operand(1, queries.stride.of[0]).template as<const T>());
      engine.write(operand(2, queries.stride.of[1]).template as<Result>());
    }
  });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
