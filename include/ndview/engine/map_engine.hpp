// The engine of the element-wise kernels: it takes arrays of any strides and element types to them.
#pragma once

#include <cstddef>

#include "ndview/engine/map_job.hpp"
#include "ndview/engine/staging.hpp"
#include "ndview/simd/element_types.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

inline constexpr index_t map_tile_bytes = 4096;

/// The shortest row that is worth a pass of a kernel's loop. Shorter ones are staged as one long
/// row.
inline constexpr index_t shortest_map_row = 64;

inline void copy_erased(const PanelShape& shape, const ErasedPanel& to, const ErasedPanel& from) {
  if (to.element_bytes == 1) return copy_panel<1>(shape, to, from);
  if (to.element_bytes == 2) return copy_panel<2>(shape, to, from);
  if (to.element_bytes == 4) return copy_panel<4>(shape, to, from);
  copy_panel<8>(shape, to, from);
}

/// Runs a kernel on one panel, which is a matrix whose rows are its blocks.
class PanelMapper {
  static constexpr int most_operands = 1 + most_map_inputs;

 public:
  PanelMapper(const MapCall& call, const PlannedPanel<most_operands>& panel)
      : call_(call),
        panel_(panel),
        joins_rows_(panel.shape.width < shortest_map_row && panel.shape.blocks > 1) {}

  void run() {
    const PanelShape& shape = panel_.shape;
    bool needs_tiles = joins_rows_ || !writes_directly();
    index_t widest = 1;
    for (int i = 0; i < most_operands; ++i) {
      needs_tiles = needs_tiles || !has_direct_rows(i);
      widest =
          larger(widest, larger(call_.operands[i].kernel_bytes, panel_.operands[i].element_bytes));
    }
    if (!needs_tiles) return map_part(0, 0, shape);
    const index_t width = smaller(shape.width, map_tile_bytes / widest);
    for_each_part(shape, {map_tile_bytes / widest / width, 1, width},
                  [this](index_t row, index_t column, const PanelShape& part) {
                    map_part(row, column, part);
                  });
  }

 private:
  [[nodiscard]] bool has_direct_rows(int i) const {
    const index_t step = panel_.operands[i].steps.lane;
    return call_.operands[i].convert == nullptr && (step == 0 || step == 1);
  }

  [[nodiscard]] bool writes_directly() const {
    return has_direct_rows(0) &&
           (!joins_rows_ || panel_.operands[0].steps.block == panel_.shape.width);
  }

  NDVIEW_NOINLINE void map_part(index_t row, index_t column, const PanelShape& part) {
    const ErasedPanel to = panel_.operands[0].from(row, 0, column);
    const bool is_direct = writes_directly();
    MapJob job{joins_rows_ ? 1 : part.blocks,
               joins_rows_ ? part.lane_count() : part.width,
               is_direct ? to.data : tiles_[0],
               is_direct ? to.steps.block : part.width,
               {}};
    for (int i = 1; i < most_operands && call_.operands[i].view.layout != nullptr; ++i) {
      job.in[i - 1] = input(i, panel_.operands[i].from(row, 0, column), part);
    }
    call_.kernel(job);
    if (is_direct) return;

    const auto convert = call_.operands[0].convert;
    if (convert != nullptr && is_dense(part, to.steps))
      return convert(to.data, tiles_[0], part.lane_count());
    if (convert != nullptr) convert(unconverted_, tiles_[0], part.lane_count());
    copy_erased(
        part, to,
        {convert != nullptr ? unconverted_ : tiles_[0], dense_steps(part), to.element_bytes});
  }

  /// The `part` of input `i` that starts at `from`: as it is if the kernel can read it, or in a
  /// tile.
  MapInput input(int i, const ErasedPanel& from, PanelShape part) {
    const bool is_constant = from.steps.lane == 0 && (from.steps.block == 0 || !joins_rows_);
    if (has_direct_rows(i) && (!joins_rows_ || is_constant || is_dense(part, from.steps))) {
      return {from.data, from.steps.block, is_constant};
    }
    if (is_constant) part.width = 1;
    // What is broadcast from row to row is already in the tile.
    if (from.data != staged_[i].data || part.width != staged_[i].width) {
      const auto convert = call_.operands[i].convert;
      const bool gathers = convert == nullptr || !is_dense(part, from.steps);
      if (gathers) {
        copy_erased(
            part,
            {convert != nullptr ? unconverted_ : tiles_[i], dense_steps(part), from.element_bytes},
            from);
      }
      if (convert != nullptr)
        convert(tiles_[i], gathers ? unconverted_ : from.data, part.lane_count());
      staged_[i] = {from.data, part.width};
    }
    return {tiles_[i], part.width, is_constant};
  }

  const MapCall& call_;
  const PlannedPanel<most_operands>& panel_;
  bool joins_rows_;
  struct {
    const std::byte* data = nullptr;
    index_t width = 0;
  } staged_[most_operands];
  alignas(cache_line_bytes) std::byte tiles_[most_operands][map_tile_bytes];
  alignas(cache_line_bytes) std::byte unconverted_[map_tile_bytes];
};

NDVIEW_INLINE_IF_HEADER_ONLY void run_map(const MapCall& call) {
  const MapOperand* const all = call.operands;
  for_each_panel<1 + most_map_inputs>({all[0].view, all[1].view, all[2].view, all[3].view}, no_axis,
                                      call.executor,
                                      [&](const auto& panel) { PanelMapper(call, panel).run(); });
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
