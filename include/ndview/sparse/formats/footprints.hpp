// The memory of a sparse tensor, which an output may overlap.
#pragma once

#include "ndview/core/layout/overlap.hpp"
#include "ndview/sparse/formats/stored.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Holds the layouts that its footprints refer to.
template <class T, class Int>
class SparseFootprints {
 public:
  explicit SparseFootprints(const Stored<const T, Int>& stored NDVIEW_LIFETIMEBOUND)
      : stored_(stored) {
    const Pattern<Int>& pattern = stored.pattern;
    const index_t axes = pattern.addressing == Addressing::coordinates ? pattern.grid.rank() : 1;
    values_ = layout_of(stored.blocks());
    indices_ = {{pattern.count, axes}, {pattern.unit_stride, pattern.axis_stride}};
    offsets_ = {{pattern.is_compressed() ? pattern.grid[0] + 1 : 0}, {pattern.offset_stride}};
  }

  [[nodiscard]] Footprint values() const { return {stored_.values.data, values_, bytes_of<T>}; }
  [[nodiscard]] Footprint indices() const {
    return {stored_.pattern.indices, indices_, bytes_of<Int>};
  }
  [[nodiscard]] Footprint offsets() const {
    return {stored_.pattern.offsets, offsets_, bytes_of<Int>};
  }

 private:
  const Stored<const T, Int>& stored_;
  Layout values_;
  Layout indices_;
  Layout offsets_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD
