// The engines of box_iou and non-maximum suppression. Both compare one box with many that lie in
// columns, a vector of them at a time.
#pragma once

#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "ndview/core/dtype/convert.hpp"
#include "ndview/ops/vision/iou_job.hpp"
#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <VectorFloat F>
struct Box {
  NDVIEW_INLINE Box(const BoxList<F>& list, index_t index) {
    const F* const at = list.data + index * list.box_step;
    left = at[0];
    top = at[list.coordinate_step];
    right = at[2 * list.coordinate_step];
    bottom = at[3 * list.coordinate_step];
    const F product = (right - left) * (bottom - top);
    area = !is_finite(product) ? nan_of<F>() : right > left && bottom > top ? product : 0;
  }

  F left;
  F top;
  F right;
  F bottom;
  /// 0 for a box that is inside out, and NaN for one that is not finite.
  F area;
};

/// Boxes as one array for each of their numbers, past whose end a vector may be read.
template <VectorFloat F>
class BoxColumns {
 public:
  explicit BoxColumns(index_t count)
      : pitch_(count + cache_line_bytes / bytes_of<F>),
        numbers_(static_cast<std::size_t>(5 * pitch_)) {}

  NDVIEW_INLINE void put(index_t place, const Box<F>& box) {
    F* const at = numbers_.data() + place;
    at[0] = box.left;
    at[pitch_] = box.top;
    at[2 * pitch_] = box.right;
    at[3 * pitch_] = box.bottom;
    at[4 * pitch_] = box.area;
  }

  /// The columns are in the order of a `Box`'s members.
  [[nodiscard]] NDVIEW_INLINE const F* column(index_t which) const {
    return numbers_.data() + which * pitch_;
  }

 private:
  index_t pitch_;
  std::vector<F> numbers_;
};

struct Stretch {
  index_t first;
  index_t end;
};

/// The boxes that have survived so far. Each *bucket* of classes has a stretch of its own, so that
/// a box is compared with few of any other class.
template <VectorFloat F>
class KeptBoxes {
 public:
  explicit KeptBoxes(const NmsCall<F>& call)
      : boxes(call.boxes.count),
        classes(static_cast<std::size_t>(call.boxes.count)),
        buckets_(call.classes != nullptr ? std::bit_ceil(classes.size() / 4) : 1) {
    if (call.classes == nullptr) return;
    for (index_t i = 0; i < call.boxes.count; ++i) ++bucket_of(call.classes[i]).end;
    index_t first = 0;
    for (Stretch& bucket : buckets_) first += std::exchange(bucket, {first, first}).end;
  }

  NDVIEW_INLINE Stretch& bucket_of(index_t label) {
    return buckets_[static_cast<std::size_t>(label) & (buckets_.size() - 1)];
  }

  BoxColumns<F> boxes;
  std::vector<index_t> classes;

 private:
  std::vector<Stretch> buckets_;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/vision/iou.inl"
#include "ndview/simd/for_each_target.inl"

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class F>
void run_box_iou(F* out, const BoxList<F>& rows, const BoxList<F>& columns) {
  BoxColumns<F> others(columns.count);
  for (index_t i = 0; i < columns.count; ++i) others.put(i, Box<F>(columns, i));
  NDVIEW_DISPATCH(iou_rows<F>)(out, rows, others, columns.count);
}

template <class F>
index_t run_nms(const NmsCall<F>& call) {
  KeptBoxes<F> kept(call);
  return NDVIEW_DISPATCH(suppress_boxes<F>)(call, kept);
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
