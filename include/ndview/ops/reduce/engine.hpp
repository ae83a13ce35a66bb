// The reduction engine: the planner's panels, each folded pairwise whatever its layout.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>

#include "ndview/engine/axis_panel.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/ops/reduce/fold.hpp"
#include "ndview/ops/reduce/reduced_elements.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most lanes that are folded at once.
template <class Total>
inline constexpr index_t most_totals = 4096 / sizeof(Total);

/// The room on the stack for a pairwise tree, each level of which keeps one total for each lane.
template <class Total>
inline constexpr index_t tree_capacity = 4 * most_totals<Total>;

/// How many lanes fit a tree of at most this many `leaves`.
template <class Total>
index_t lanes_per_tree(index_t leaves) {
  const index_t levels = 65 - std::countl_zero(static_cast<std::uint64_t>(leaves - 1));
  return smaller(most_totals<Total>, tree_capacity<Total> / levels / loop_group * loop_group);
}

/// How much of a lane is one leaf of the pairwise tree, so that no total takes more than a few
/// dozen additions in turn: along a contiguous lane, and down a column.
inline constexpr index_t row_leaf_length = 2048;
inline constexpr index_t column_leaf_length = 64;

/// How much of a lane is folded at a time where the totals are exact, and so need no tree.
inline constexpr index_t exact_leaf_length = 65536;

/// From this length on, threads share the work of a single result.
inline constexpr index_t shortest_shared_lane = 4 * grain;

/// Merges the `count` totals that `leaf(totals, chunk)` gives for each chunk in [first, last).
/// Each further level of the tree uses the next `count` entries of `totals`.
template <class Reducer, class Total, std::invocable<Total*, index_t> Leaf>
void merge_pairwise(const Reducer& reducer, Total* totals, index_t count, index_t first,
                    index_t last, const Leaf& leaf) {
  if (last - first == 1) return leaf(totals, first);
  const index_t middle = first + (last - first) / 2;
  Total* const others = totals + count;
  merge_pairwise(reducer, totals, count, first, middle, leaf);
  merge_pairwise(reducer, others, count, middle, last, leaf);
  if constexpr (requires { reducer.merge_runs(totals, others, count); }) {
    reducer.merge_runs(totals, others, count);
  } else {
    for (index_t i = 0; i < count; ++i) totals[i] = reducer.merge(totals[i], others[i]);
  }
}

/// Merges each of `count` elements, `step` apart, into a total of its own: those of each row in
/// turn.
template <class Reducer, class Total, class... Row>
void fold_rows_in_turn(const Reducer& reducer, Total* totals, index_t count, index_t step,
                       const Row*... rows) {
  const auto merged = [&](Total total, index_t at) {
    ((total = reducer.merge(total, reducer.lift(rows[at]))), ...);
    return total;
  };
  index_t c = 0;
  for (; step == 1 && c + loop_group <= count; c += loop_group) {
    Total group[loop_group];
    for (index_t i = 0; i < loop_group; ++i) group[i] = merged(totals[c + i], c + i);
    std::copy_n(group, loop_group, totals + c);
  }
  for (; c < count; ++c) totals[c] = merged(totals[c], c * step);
}

template <class Reducer, class T>
auto fold_lane(const Reducer& reducer, const T* lane, index_t length, index_t step) {
  constexpr index_t chunk = 16 * loop_group;
  typename Reducer::Total total = reducer.lift(lane[0]);
  index_t next = 1;
  for (; step == 1 && next + chunk <= length; next += chunk) {
    for (index_t i = 0; i < chunk; ++i) total = reducer.merge(total, reducer.lift(lane[next + i]));
  }
  for (; next < length; ++next) total = reducer.merge(total, reducer.lift(lane[next * step]));
  return total;
}

/// Writes the total of each lane, block by block, taking its elements one after another.
template <class Reducer, class Total, class T>
void fold_each(const Reducer& reducer, Total* totals, const PanelShape shape,
               const Panel<const T> in) {
  for (index_t block = 0; block < shape.blocks; ++block, totals += shape.width) {
    if (shape.width == 1) {
      *totals = fold_lane(reducer, in.at(block), shape.length, in.steps.axis);
      continue;
    }
    for (index_t c = 0; c < shape.width; ++c) totals[c] = reducer.lift(*in.at(block, 0, c));
    index_t row = 1;
    for (; row + 1 < shape.length; row += 2) {
      fold_rows_in_turn(reducer, totals, shape.width, in.steps.lane, in.at(block, row),
                        in.at(block, row + 1));
    }
    if (row < shape.length)
      fold_rows_in_turn(reducer, totals, shape.width, in.steps.lane, in.at(block, row));
  }
}

/// A reduction over any axes, as one along the last axis of `in` that is repeated at each turn of
/// `repeats`. The input is not empty, and fewer than `max_rank` axes are kept.
struct ReductionLayout {
  /// Bit i of `reduced` stands for axis i. `result` has every axis, or only those that are kept.
  NDVIEW_NOINLINE ReductionLayout(const Layout& input, unsigned reduced, const Layout& result) {
    const bool keepdims = result.rank() == input.rank();
    for (int axis = 0; axis < input.rank(); ++axis) {
      if ((reduced >> axis & 1) != 0) {
        repeats.push({input.extent(axis), {{input.stride(axis)}}});
      } else {
        out.append_from(result, keepdims ? axis : out.rank());
        in.append_from(input, axis);
      }
    }
    repeats.sort();
    repeats.fuse();
    count = repeats.turns();
    const Loop<1> along = repeats.pop();
    in.append(along.extent, along.stride.of[0]);
  }

  Layout in;
  Layout out;
  LoopNest<1> repeats;
  index_t count;  ///< of the elements behind each result
};

template <class Reducer, class T>
class ReductionEngine {
 public:
  using Total = typename Reducer::Total;
  using Result = typename Reducer::Result;

  ReductionEngine(const Reducer& reducer, const ReductionLayout& layout, const Executor& executor)
      : reducer_(reducer), layout_(layout), executor_(executor) {}

  /// `out` shares no memory with `in`.
  void run(Result* out, const T* in) const {
    const AxisCall call{erased(in, layout_.in), layout_.in.rank() - 1, executor_,
                        erased(out, layout_.out)};
    for_each_panel(call, [&](const AxisPanel& panel) {
      const auto source = panel.in.as<const T>();
      const auto target = panel.values.as<Result>();
      const index_t leaves = divide_up(panel.shape.length, shortest_leaf) * layout_.repeats.turns();
      for_each_part(panel.shape, tile_shape(panel.shape, INT64_MAX, lanes_per_tree<Total>(leaves)),
                    [&](index_t block, index_t column, const PanelShape& part) {
                      reduce(target.from(block, 0, column), part, source.from(block, 0, column));
                    });
    });
  }

  /// The result for one contiguous row, which is shorter than `shortest_shared_lane`.
  static Result of_row(const Reducer& reducer, const T* row, index_t length) {
    Total total;
    if (length <= leaf_length({1, length, 1}, row_steps)) [[likely]] {
      fold(reducer, &total, {1, length, 1}, {row, row_steps});
    } else {
      total = total_of_long_row(reducer, row, length);
    }
    if constexpr (MayLeaveRange<Reducer>) {
      if (reducer.is_doubtful(total, length))
        return reducer.recompute(total, {row, {length, {{1}}}, {}});
    }
    return reducer.finish(total, length);
  }

 private:
  static constexpr bool has_kernel =
      requires(const Reducer& reducer, Total* totals, PanelShape shape, Panel<const T> in) {
        reducer.fold(totals, shape, in);
      };

  static constexpr index_t scalar_leaf_length = std::integral<Total> ? exact_leaf_length : 32;
  static constexpr index_t shortest_leaf = has_kernel ? column_leaf_length : scalar_leaf_length;

  /// How much of each lane one leaf of the tree takes. Exact totals need no tree.
  static index_t leaf_length(const PanelShape& shape, const PanelSteps& steps) {
    if constexpr (has_kernel) {
      return Reducer::leaf_length(shape, steps);
    } else {
      return scalar_leaf_length;
    }
  }

  NDVIEW_INLINE static void fold(const Reducer& reducer, Total* totals, const PanelShape& shape,
                                 const Panel<const T>& in) {
    if constexpr (has_kernel) {
      reducer.fold(totals, shape, in);
    } else {
      fold_each(reducer, totals, shape, in);
    }
  }

  static constexpr PanelSteps row_steps{0, 1, 0};

  NDVIEW_NOINLINE static Total total_of_long_row(const Reducer& reducer, const T* row,
                                                 index_t length) {
    const index_t leaf = leaf_length({1, length, 1}, row_steps);
    Total tree[64];
    merge_pairwise(reducer, tree, 1, 0, divide_up(length, leaf), [&](Total* total, index_t chunk) {
      fold(reducer, total, {1, smaller(leaf, length - chunk * leaf), 1},
           {row + chunk * leaf, row_steps});
    });
    return tree[0];
  }

  void reduce(const Panel<Result>& out, const PanelShape& shape, const Panel<const T>& in) const {
    const index_t length = leaf_length(shape, in.steps);
    const index_t per_turn = divide_up(shape.length, length);
    const index_t chunks = per_turn * layout_.repeats.turns();
    const auto leaf = [&](Total* totals, index_t chunk) {
      const index_t row = chunk % per_turn * length;
      const PanelShape part{shape.blocks, smaller(length, shape.length - row), shape.width};
      const Panel<const T> source{
          in.at(0, row) + layout_.repeats.offsets_at(chunk / per_turn).of[0], in.steps};
      fold(reducer_, totals, part, source);
    };

    alignas(cache_line_bytes) Total totals[tree_capacity<Total>];
    // A single result leaves the planner nothing to share out, so the tree's branches are shared.
    constexpr index_t branches = 16;
    if (chunks >= branches && layout_.count >= shortest_shared_lane && layout_.out.size() == 1) {
      Total parts[branches];
      const auto fold_branch = [&](index_t branch) {
        Total tree[64];
        merge_pairwise(reducer_, tree, 1, chunks * branch / branches,
                       chunks * (branch + 1) / branches, leaf);
        parts[branch] = tree[0];
      };
      for_each_in_tasks(executor_, branches, layout_.count, fold_branch);
      for (index_t half = branches / 2; half > 0; half /= 2) {
        for (index_t i = 0; i < half; ++i) {
          parts[i] = reducer_.merge(parts[2 * i], parts[2 * i + 1]);
        }
      }
      totals[0] = parts[0];
    } else {
      merge_pairwise(reducer_, totals, shape.lane_count(), 0, chunks, leaf);
    }
    finish(out, shape, totals);
    if constexpr (MayLeaveRange<Reducer>) {
      if (any_is_doubtful(totals, shape.lane_count())) recompute(out, shape, in, totals);
    }
  }

  bool any_is_doubtful(const Total* totals, index_t count) const {
    const auto is_doubtful = [this](Total total) {
      return reducer_.is_doubtful(total, layout_.count);
    };
    if constexpr (has_kernel) {
      // Their sum shows any total that is not finite, and their minimum any that underflowed.
      const auto folded = [=](Fold fold) {
        Total total = 0;
        run_fold<Total>(fold, {&total, {1, count, 1}, {totals, {0, 1, 0}}, false});
        return total;
      };
      return is_doubtful(folded(Fold::sum)) ||
             (is_doubtful(0) && is_doubtful(folded(Fold::smallest)));
    } else {
      return std::any_of(totals, totals + count, is_doubtful);
    }
  }

  NDVIEW_NOINLINE void recompute(const Panel<Result>& out, const PanelShape& shape,
                                 const Panel<const T>& in, const Total* totals) const {
    for_each_lane(shape, [&](index_t lane, index_t block, index_t column) {
      if (!reducer_.is_doubtful(totals[lane], layout_.count)) return;
      *out.at(block, 0, column) = reducer_.recompute(
          totals[lane],
          {in.at(block, 0, column), {shape.length, {{in.steps.axis}}}, layout_.repeats});
    });
  }

  void finish(const Panel<Result>& out, const PanelShape& shape, const Total* totals) const {
    const index_t count = layout_.count;
    constexpr index_t group = loop_group;
    const bool is_run = is_dense({shape.blocks, 1, shape.width}, out.steps);
    if constexpr (requires { Reducer::finish_run(out.data, totals, count, count); }) {
      if (is_run) return Reducer::finish_run(out.data, totals, shape.lane_count(), count);
    } else if (is_run && shape.lane_count() % group == 0) {
      for (index_t first = 0; first < shape.lane_count(); first += group) {
        Result results[group];
        for (index_t i = 0; i < group; ++i) results[i] = reducer_.finish(totals[first + i], count);
        std::copy_n(results, group, out.data + first);
      }
      return;
    }
    for_each_lane(shape, [&](index_t lane, index_t block, index_t column) {
      *out.at(block, 0, column) = reducer_.finish(totals[lane], count);
    });
  }

  const Reducer& reducer_;
  const ReductionLayout& layout_;
  const Executor& executor_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
