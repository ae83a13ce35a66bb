// The planner: it cuts any operation along an axis into panels, and hands them to threads.
#pragma once

#include <concepts>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/engine/axis_call.hpp"
#include "ndview/engine/panel.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The fewest elements that are worth waking a thread for.
inline constexpr index_t grain = 65536;

/// One panel of an AxisCall: where it starts in the input and in each output, and how it steps.
struct PlannedPanel {
  enum Operand { in, values, indices, operand_count };

  PanelShape shape;
  Offsets<operand_count> start;
  PanelSteps steps[operand_count];

  template <class T>
  [[nodiscard]] Panel<T> of(Operand operand, const void* data) const {
    return {static_cast<T*>(const_cast<void*>(data)) + start.of[operand], steps[operand]};
  }
};

/// Sorts and fuses the other axes. The innermost of them becomes the panels' width if it is closer
/// packed than the operation's axis, the next becomes their blocks, and the rest are looped over.
/// The cut into panels depends on the layouts alone, so results do not depend on the threads.
class Plan {
 public:
  explicit Plan(const AxisCall& call) {
    const Layout& in = call.layout;
    const auto loop_along = [&](int axis) {
      return Loop<3>{in.extent(axis),
                     {{in.stride(axis), stride_of(call.values, call, axis),
                       stride_of(call.indices, call, axis)}}};
    };
    along_ = loop_along(call.axis);
    for (int axis = 0; axis < in.rank(); ++axis) {
      if (axis != call.axis && in.extent(axis) != 1) outer_.push(loop_along(axis));
    }
    if (outer_.depth() > 1) {
      outer_.sort();
      outer_.fuse();
    }
    const index_t inner_stride = magnitude(outer_.innermost().stride.of[0]);
    if (inner_stride != 0 &&
        (inner_stride < magnitude(along_.stride.of[0]) || along_.extent == 1)) {
      across_ = outer_.pop();
    }
    blocks_ = outer_.pop();

    block_grain_ = blocks_.extent;
    width_grain_ = across_.extent;
    const index_t block_size = along_.extent * across_.extent;
    size_ = block_size * blocks_.extent * outer_.turns();
    if (block_size * blocks_.extent < 2 * grain) return;
    // Whole vectors of short blocks, and whole pages of columns.
    block_grain_ =
        block_size < grain / 64 ? round_up(grain / block_size, 64) : divide_up(grain, block_size);
    width_grain_ = round_up(divide_up(grain, along_.extent), 1024);
    block_cuts_ = larger(1, blocks_.extent / block_grain_);
    width_cuts_ = larger(1, across_.extent / width_grain_);
  }

  /// Calls `work(planned_panel)` for every panel.
  template <std::invocable<const PlannedPanel&> Work>
  void run(const Executor& executor, const Work& work) const {
    run_panels(executor, adl_barrier::Callback<const PlannedPanel&>(work));
  }

 private:
  NDVIEW_NOINLINE void run_panels(const Executor& executor,
                                  adl_barrier::Callback<const PlannedPanel&> work) const {
    const index_t panels = outer_.turns() * block_cuts_ * width_cuts_;
    if (panels == 1) return work(panel(Offsets<3>(), 0, 0));
    const index_t per_task = divide_up(panels, larger(1, size_ / grain));
    const auto run_task = [&](index_t task) {
      for (index_t p = task * per_task; p < smaller((task + 1) * per_task, panels); ++p) {
        const index_t row = p / width_cuts_;
        work(panel(outer_.offsets_at(row / block_cuts_), row % block_cuts_, p % width_cuts_));
      }
    };
    executor(divide_up(panels, per_task), Task(run_task));
  }

  static index_t stride_of(const AxisOutput& out, const AxisCall& call, int axis) {
    if (out.layout == nullptr) return 0;
    if (out.layout->rank() == call.layout.rank() || axis < call.axis) {
      return out.layout->stride(axis);
    }
    return axis == call.axis ? 0 : out.layout->stride(axis - 1);
  }

  /// The last cut takes what is left over.
  [[nodiscard]] NDVIEW_INLINE PlannedPanel panel(Offsets<3> start, index_t block_cut,
                                                 index_t width_cut) const {
    const index_t block = block_cut * block_grain_;
    const index_t column = width_cut * width_grain_;
    PlannedPanel planned;
    planned.shape = {block_cut + 1 < block_cuts_ ? block_grain_ : blocks_.extent - block,
                     along_.extent,
                     width_cut + 1 < width_cuts_ ? width_grain_ : across_.extent - column};
    for (int i = 0; i < PlannedPanel::operand_count; ++i) {
      planned.steps[i] = {blocks_.stride.of[i], along_.stride.of[i], across_.stride.of[i]};
      planned.start.of[i] =
          start.of[i] + block * blocks_.stride.of[i] + column * across_.stride.of[i];
    }
    return planned;
  }

  LoopNest<3> outer_;
  Loop<3> blocks_;
  Loop<3> along_;
  Loop<3> across_;
  index_t size_;
  index_t block_grain_;
  index_t width_grain_;
  index_t block_cuts_ = 1;
  index_t width_cuts_ = 1;
};

/// The widest that a tile is when its lanes are shorter than the panel's.
inline constexpr index_t most_split_lanes = 64;

/// The largest part of `shape` with at most `elements` elements and `lanes` lanes. Its lanes are
/// shorter than the panel's only if not even `fewest` whole ones, 16 or more, would fit.
inline PanelShape tile_shape(const PanelShape& shape, index_t elements, index_t lanes,
                             index_t fewest = 16) {
  constexpr index_t vector = 16;
  const index_t fitting = smaller(elements / shape.length, lanes);
  if (fitting >= shape.width) {
    const index_t blocks = fitting / shape.width;
    return {blocks > vector ? blocks / vector * vector : blocks, shape.length, shape.width};
  }
  if (fitting >= fewest) return {1, shape.length, fitting / vector * vector};
  const index_t width = smaller(shape.width, most_split_lanes);
  return {1, elements / width, width};
}

/// Calls `visit(block, column, part)` for each part of `shape` that has the blocks and the width of
/// `tile`, or less at the edges. Lanes are left whole.
template <std::invocable<index_t, index_t, const PanelShape&> Visit>
void for_each_part(const PanelShape& shape, const PanelShape& tile, const Visit& visit) {
  for (index_t block = 0; block < shape.blocks; block += tile.blocks) {
    for (index_t column = 0; column < shape.width; column += tile.width) {
      visit(block, column,
            PanelShape{smaller(tile.blocks, shape.blocks - block), shape.length,
                       smaller(tile.width, shape.width - column)});
    }
  }
}

/// Calls `visit(lane, block, column)` for each lane, block by block.
template <std::invocable<index_t, index_t, index_t> Visit>
void for_each_lane(const PanelShape& shape, const Visit& visit) {
  if (shape.width == 1) {
    for (index_t block = 0; block < shape.blocks; ++block) visit(block, block, 0);
    return;
  }
  for (index_t block = 0, lane = 0; block < shape.blocks; ++block) {
    for (index_t column = 0; column < shape.width; ++column) visit(lane++, block, column);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
