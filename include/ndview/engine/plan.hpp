// The planner: it cuts any operation into panels, and hands them to threads.
#pragma once

#include <concepts>
#include <cstddef>

#include "ndview/engine/erased_view.hpp"
#include "ndview/engine/tasks.hpp"
#include "ndview/engine/tiles.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Where one operand's share of a panel lies.
struct ErasedPanel {
  template <class T>
  [[nodiscard]] Panel<T> as() const {
    return {reinterpret_cast<T*>(data), steps};
  }

  /// The panel that starts at that element.
  [[nodiscard]] ErasedPanel from(index_t block, index_t row, index_t column) const {
    return {data + (block * steps.block + row * steps.axis + column * steps.lane) * element_bytes,
            steps, element_bytes};
  }

  std::byte* data;
  PanelSteps steps;
  index_t element_bytes;
};

template <int N>
struct PlannedPanel {
  /// The panel of a plan with no axis is a matrix, whose rows are its blocks.
  [[nodiscard]] Loop<N> rows() const { return loop(shape.blocks, &PanelSteps::block); }
  [[nodiscard]] Loop<N> row() const { return loop(shape.width, &PanelSteps::lane); }

  [[nodiscard]] Loop<N> loop(index_t extent, index_t PanelSteps::* step) const {
    Loop<N> result{extent, {}};
    for (int i = 0; i < N; ++i) result.stride.of[i] = operands[i].steps.*step;
    return result;
  }

  PanelShape shape;
  ErasedPanel operands[N];
};

/// Stands for the axis of an element-wise operation, whose lanes are one element long.
inline constexpr int no_axis = -1;

/// The stride of an operand along axis `of` of a `leader`. It has the leader's shape, or broadcasts
/// to it; but it may have any extent along the operation's `axis`, or lack that one.
inline index_t stride_along(const Layout* operand, const Layout& leader, int axis, int of) {
  if (operand == nullptr) return 0;
  const int missing = leader.rank() - operand->rank();
  if (missing > 0 && of == axis) return 0;
  const int own = of < axis ? of : of - missing;
  return own < 0 || operand->extent(own) == 1 ? 0 : operand->stride(own);
}

/// Walks `N` inputs and outputs in the memory order of the first, which is not empty.
///
/// It sorts and fuses the axes other than the operation's. The innermost of them becomes the
/// panels' width if it is closer packed than that axis, the next becomes their blocks, and the rest
/// are looped over. The cut depends on the layouts alone, so results do not depend on the threads.
template <int N>
class Plan {
 public:
  NDVIEW_NOINLINE Plan(const ErasedView (&operands NDVIEW_LIFETIMEBOUND)[N], int axis)
      : operands_(operands) {
    const Layout& leader = *operands[0].layout;
    for (int of = 0; of < leader.rank(); ++of) {
      if (of != axis && leader.extent(of) == 1) continue;
      Loop<N> loop{leader.extent(of), {}};
      for (int i = 0; i < N; ++i)
        loop.stride.of[i] = stride_along(operands[i].layout, leader, axis, of);
      if (of == axis) {
        along_ = loop;
      } else {
        outer_.push(loop);
      }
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
    if (block_size * blocks_.extent < 2 * grain) return;

    // The cuts keep whole vectors of short blocks together, and whole pages of columns.
    block_grain_ =
        block_size < grain / 64 ? round_up(grain / block_size, 64) : divide_up(grain, block_size);
    width_grain_ = round_up(divide_up(grain, along_.extent), 1024);
    block_cuts_ = larger(1, blocks_.extent / block_grain_);
    width_cuts_ = larger(1, across_.extent / width_grain_);
  }

  /// Calls `work(panel)` for every panel.
  template <std::invocable<const PlannedPanel<N>&> Work>
  void run(const Executor& executor, const Work& work) const {
    run_panels(executor, adl_barrier::Callback<const PlannedPanel<N>&>(work));
  }

 private:
  NDVIEW_NOINLINE void run_panels(const Executor& executor,
                                  adl_barrier::Callback<const PlannedPanel<N>&> work) const {
    const index_t panels = outer_.turns() * block_cuts_ * width_cuts_;
    if (panels == 1) return work(panel(Offsets<N>(), 0, 0));
    for_each_in_tasks(executor, panels, operands_[0].layout->size(), [&](index_t number) {
      const index_t row = number / width_cuts_;
      work(panel(outer_.offsets_at(row / block_cuts_), row % block_cuts_, number % width_cuts_));
    });
  }

  /// The last cut each way takes what is left over.
  [[nodiscard]] NDVIEW_INLINE PlannedPanel<N> panel(Offsets<N> start, index_t block_cut,
                                                    index_t width_cut) const {
    const index_t block = block_cut * block_grain_;
    const index_t column = width_cut * width_grain_;
    PlannedPanel<N> planned;
    planned.shape = {block_cut + 1 < block_cuts_ ? block_grain_ : blocks_.extent - block,
                     along_.extent,
                     width_cut + 1 < width_cuts_ ? width_grain_ : across_.extent - column};
    for (int i = 0; i < N; ++i) {
      const PanelSteps steps{blocks_.stride.of[i], along_.stride.of[i], across_.stride.of[i]};
      const index_t offset = start.of[i] + block * steps.block + column * steps.lane;
      const ErasedView& operand = operands_[i];
      planned.operands[i] = {static_cast<std::byte*>(operand.data) + offset * operand.element_bytes,
                             steps, operand.element_bytes};
    }
    return planned;
  }

  const ErasedView* operands_;
  LoopNest<N> outer_;
  Loop<N> blocks_;
  Loop<N> along_;
  Loop<N> across_;
  index_t block_grain_;
  index_t width_grain_;
  index_t block_cuts_ = 1;
  index_t width_cuts_ = 1;
};

/// Plans an operation, and calls `work(panel)` for each of its panels.
template <int N, std::invocable<const PlannedPanel<N>&> Work>
void for_each_panel(const ErasedView (&operands)[N], int axis, const Executor& executor,
                    const Work& work) {
  Plan<N>(operands, axis).run(executor, work);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
