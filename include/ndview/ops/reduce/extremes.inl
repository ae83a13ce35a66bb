// The largest or smallest integers, along contiguous lanes or across them. Meeting an element twice
// changes nothing, so the last vector of a run overlaps the one before, and so do the last rows.

template <VectorInteger K>
NDVIEW_INLINE Vec<K> largest_key(const K* const (&from)[4], index_t at, Vec<K> flip) {
  return maximum(maximum(load(from[0] + at) ^ flip, load(from[1] + at) ^ flip),
                 maximum(load(from[2] + at) ^ flip, load(from[3] + at) ^ flip));
}

template <VectorInteger K>
NDVIEW_INLINE Vec<K> extreme_of_lane(const K* lane, index_t length, Vec<K> flip) {
  constexpr index_t w = vector_size<K>;
  Vec<K> best = load(lane + length - w) ^ flip;
  index_t i = 0;
  for (; i + 4 * w <= length; i += 4 * w) {
    best = maximum(best, largest_key<K>({lane, lane + w, lane + 2 * w, lane + 3 * w}, i, flip));
  }
  for (; i + w < length; i += w) best = maximum(best, load(lane + i) ^ flip);
  return maximum_across(best) ^ flip;
}

/// For each lane, the element whose key, `element ^ flip`, is largest. Runs are at least a vector
/// long, and the job does not resume.
template <VectorInteger K>
NDVIEW_NOINLINE void fold_extremes(const FoldJob<K>& whole, K key_flip) {
  const FoldJob<K> job = whole;  // a copy cannot alias the totals
  const auto [blocks, length, width] = job.shape;
  const Vec<K> flip = splat(key_flip);
  for (index_t block = 0; block < blocks; ++block) {
    K* const totals = job.totals + block * width;
    if (width == 1) {
      const K total = first_element(extreme_of_lane(job.in.at(block), length, flip));
      std::memcpy(totals, &total, sizeof total);
      continue;
    }
    for (index_t row = 0; row < length; row += 4) {
      const K* const rows[] = {job.in.at(block, row),
                               job.in.at(block, smaller(row + 1, length - 1)),
                               job.in.at(block, smaller(row + 2, length - 1)),
                               job.in.at(block, smaller(row + 3, length - 1))};
      const K* const so_far = row == 0 ? rows[0] : totals;
      for (index_t next = 0; next < width; next += vector_size<K>) {
        const index_t c = smaller(next, width - vector_size<K>);
        store(totals + c, maximum(load(so_far + c) ^ flip, largest_key(rows, c, flip)) ^ flip);
      }
    }
  }
}
