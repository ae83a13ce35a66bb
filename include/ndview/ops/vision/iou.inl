// Intersection over union, for each target.

/// The IoU of `box` with a vector of `others` from `first` on. It rounds each step as torchvision
/// does, so that both keep the same boxes.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> iou_with(const Box<F>& box, const BoxColumns<F>& others, index_t first) {
  const Vec<F> zero = splat<F>(0);
  const Vec<F> width = minimum(load(others.column(2) + first), splat(box.right)) -
                       maximum(load(others.column(0) + first), splat(box.left));
  const Vec<F> height = minimum(load(others.column(3) + first), splat(box.bottom)) -
                        maximum(load(others.column(1) + first), splat(box.top));
  const Vec<F> shared = opaque(maximum(width, zero) * maximum(height, zero));
  const Vec<F> either = opaque(load(others.column(4) + first) + splat(box.area)) - shared;
  return select(equal(either, zero), zero, shared / either);
}

template <VectorFloat F>
void iou_rows(F* out, const BoxList<F>& rows, const BoxColumns<F>& others, index_t count) {
  constexpr index_t w = vector_size<F>;
  for (index_t row = 0; row < rows.count; ++row, out += count) {
    const Box<F> box(rows, row);
    index_t i = 0;
    for (; i + w <= count; i += w) store(out + i, iou_with(box, others, i));
    if (i < count) store_first(out + i, iou_with(box, others, i), count - i);
  }
}

/// Whether a kept box of the class `label` overlaps `box` by more than `threshold`.
template <VectorFloat F>
NDVIEW_INLINE bool is_suppressed(const Box<F>& box, index_t label, const KeptBoxes<F>& kept,
                                 Stretch bucket, F threshold) {
  for (index_t i = bucket.first; i < bucket.end; i += vector_size<F>) {
    for (auto above = to_bits(iou_with(box, kept.boxes, i) > splat(threshold)); above != 0;
         above &= above - 1) {
      const index_t place = i + std::countr_zero(above);
      if (place < bucket.end && kept.classes.data()[place] == label) return true;
    }
  }
  return false;
}

/// Returns how many are kept.
template <VectorFloat F>
index_t suppress_boxes(const NmsCall<F>& given, KeptBoxes<F>& kept) {
  const NmsCall<F> call = given;  // a copy cannot alias the order
  index_t total = 0;
  for (index_t i = 0; i < call.boxes.count && total < call.max_count; ++i) {
    const index_t index = call.order[i];
    const Box<F> box(call.boxes, index);
    if (!detail::is_nan(box.area) && box.area > 0) {
      const index_t label = call.classes != nullptr ? call.classes[index] : 0;
      Stretch& bucket = kept.bucket_of(label);
      if (is_suppressed(box, label, kept, bucket, call.threshold)) continue;
      kept.classes.data()[bucket.end] = label;
      kept.boxes.put(bucket.end++, box);
    }
    call.order[total++] = index;
  }
  return total;
}
