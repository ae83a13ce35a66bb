// The element-wise engine: it cuts views that broadcast to one shape into patches, and hands them
// to threads.
#pragma once

#include <concepts>

#include "ndview/core/layout/loop_nest.hpp"
#include "ndview/engine/plan.hpp"
#include "ndview/parallel/executor.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The two innermost loops over `N` views, of which the first is the output, and where they start.
template <int N>
struct Patch {
  Offsets<N> start;
  Loop<N> rows;
  Loop<N> run;

  [[nodiscard]] NDVIEW_INLINE index_t offset(int view, index_t row, index_t column = 0) const {
    return start.of[view] + row * rows.stride.of[view] + column * run.stride.of[view];
  }
};

/// The stride of `layout` along `axis` of a shape of this `rank` that it broadcasts to.
inline index_t broadcast_stride(const Layout& layout, int rank, int axis) {
  const int own = axis - (rank - layout.rank());
  return own < 0 || layout.extent(own) == 1 ? 0 : layout.stride(own);
}

/// Fuses axes and walks the output, which is not empty, in memory order.
template <int N>
class Patches {
 public:
  NDVIEW_NOINLINE explicit Patches(const Layout* const (&layouts)[N]) {
    const Layout& out = *layouts[0];
    for (int axis = 0; axis < out.rank(); ++axis) {
      Loop<N> loop{out.extent(axis), {}};
      for (int view = 0; view < N; ++view) {
        loop.stride.of[view] = broadcast_stride(*layouts[view], out.rank(), axis);
      }
      outer_.push(loop);
    }
    outer_.sort();
    outer_.fuse();
    run_ = outer_.pop();
    rows_ = outer_.pop();
  }

  /// Calls `work(patch)` for every patch.
  template <std::invocable<const Patch<N>&> Work>
  void run(const Executor& executor, const Work& work) const {
    run_patches(executor, adl_barrier::Callback<const Patch<N>&>(work));
  }

 private:
  NDVIEW_NOINLINE void run_patches(const Executor& executor,
                                   adl_barrier::Callback<const Patch<N>&> work) const {
    if (outer_.depth() == 0 && rows_.extent * run_.extent <= grain) {
      return work({{}, rows_, run_});
    }
    const index_t width = smaller(run_.extent, grain);
    const index_t height = smaller(rows_.extent, grain / width);
    const index_t across = divide_up(run_.extent, width);
    const index_t down = divide_up(rows_.extent, height);
    const index_t patches = outer_.turns() * down * across;
    const index_t per_task = grain / (width * height);
    const auto run_task = [&](index_t task) {
      for (index_t p = task * per_task; p < smaller((task + 1) * per_task, patches); ++p) {
        const index_t row = p / across % down * height;
        const index_t column = p % across * width;
        Patch<N> patch{outer_.offsets_at(p / across / down),
                       {smaller(height, rows_.extent - row), rows_.stride},
                       {smaller(width, run_.extent - column), run_.stride}};
        for (int view = 0; view < N; ++view) patch.start.of[view] = patch.offset(view, row, column);
        work(patch);
      }
    };
    executor(divide_up(patches, per_task), Task(run_task));
  }

  LoopNest<N> outer_;
  Loop<N> rows_;
  Loop<N> run_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
