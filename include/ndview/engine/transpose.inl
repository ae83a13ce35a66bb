// Transposition by 16-byte segments: the loads and stores move data between segments for free, and
// only the cheap shuffles within a segment remain. It moves bits, so F stands for any type of its
// size.

template <VectorFloat F>
inline constexpr int segment_size = 16 / sizeof(F);

/// As many vectors as a segment has elements: one square matrix for each segment.
template <VectorFloat F>
struct Squares {
  Vec<F> rows[segment_size<F>];
};

template <VectorFloat F>
NDVIEW_INLINE Squares<F> transposed(const Squares<F>& squares) {
  const Vec<F>* const v = squares.rows;
  if constexpr (is_f64<F>) {
    return {{zip_low(v[0], v[1]), zip_high(v[0], v[1])}};
  } else {
    const Vec<F> a = zip_low(v[0], v[2]);
    const Vec<F> b = zip_low(v[1], v[3]);
    const Vec<F> c = zip_high(v[0], v[2]);
    const Vec<F> d = zip_high(v[1], v[3]);
    return {{zip_low(a, b), zip_high(a, b), zip_low(c, d), zip_high(c, d)}};
  }
}

/// The vectors `step` apart from `from`.
template <VectorFloat F>
NDVIEW_INLINE Squares<F> load_squares(const F* from, index_t step) {
  if constexpr (is_f64<F>) {
    return {{load(from), load(from + step)}};
  } else {
    return {{load(from), load(from + step), load(from + 2 * step), load(from + 3 * step)}};
  }
}

/// The first segment of each of a vector's worth of blocks: row e holds element e of every block.
template <VectorFloat F>
NDVIEW_INLINE Squares<F> gather_square(const F* from, index_t stride) {
  const index_t step = segment_size<F> * stride;
  if constexpr (is_f64<F>) {
    return transposed<F>({{load_segments(from, step), load_segments(from + stride, step)}});
  } else {
    return transposed<F>(
        {{load_segments(from, step), load_segments(from + stride, step),
          load_segments(from + 2 * stride, step), load_segments(from + 3 * stride, step)}});
  }
}

template <VectorFloat F>
NDVIEW_INLINE void store_squares(F* tile, index_t pitch, const Squares<F>& squares) {
  store(tile, squares.rows[0]);
  store(tile + pitch, squares.rows[1]);
  if constexpr (is_f32<F>) {
    store(tile + 2 * pitch, squares.rows[2]);
    store(tile + 3 * pitch, squares.rows[3]);
  }
}

/// Writes the blocks in order, so one that runs into the next is then corrected by it.
template <int Block = 0, VectorFloat F>
NDVIEW_INLINE void scatter_square(F* to, index_t stride, const Squares<F>& squares) {
  constexpr int n = segment_size<F>;
  store_segment<Block / n>(to, squares.rows[Block % n]);
  if constexpr (Block + 1 < vector_size<F>) scatter_square<Block + 1>(to + stride, stride, squares);
}

/// `count` blocks, at least a vector's worth, of `size` contiguous elements, `stride` apart. In a
/// tile, element e of block b is at `e * count + b`.
struct ShortBlocks {
  index_t count;
  index_t size;
  index_t stride;
};

/// How many blocks to transpose at once. Half a tile leaves room in the cache for where they come
/// from and go to; two vectors' worth must fit a whole one.
template <VectorElement T>
NDVIEW_INLINE index_t blocks_per_tile(index_t size) {
  return larger(tile_size<T> / 2 / larger(size, segment_size<FloatOfSize<sizeof(T)>>),
                2 * vector_size<T>);
}

/// How many of `left` blocks to put in a tile that holds `most`, which is two vectors' worth or
/// more: whole vectors of them, leaving none or enough for another tile.
template <VectorElement T>
NDVIEW_INLINE index_t next_batch(index_t left, index_t most) {
  return left <= most ? left
                      : smaller(most, left - vector_size<T>) / vector_size<T> * vector_size<T>;
}

/// Copies blocks into a tile, or back.
template <bool IntoTile, VectorFloat F>
NDVIEW_NOINLINE void transpose_blocks(F* to, const F* from, const ShortBlocks blocks) {
  constexpr index_t n = segment_size<F>;
  const auto [count, size, stride] = blocks;
  // A block shorter than a segment runs into those after it, which must be there and adjacent.
  const index_t spare = size >= n ? 0 : stride == size ? n - 1 : count;
  const index_t by_vector = count - spare >= vector_size<F> ? count - spare : 0;
  const index_t last = larger(size - n, 0);

  for (index_t next = 0; next < size && by_vector > 0; next += n) {
    const index_t e = smaller(next, last);
    const index_t in_tile = e * count;
    F* target = to + (IntoTile ? in_tile : e);
    const F* source = from + (IntoTile ? e : in_tile);
    // The last vector of blocks overlaps the one before.
    for (index_t left = by_vector - vector_size<F>;;) {
      if constexpr (IntoTile) {
        store_squares(target, count, gather_square(source, stride));
      } else {
        scatter_square(target, stride, transposed(load_squares(source, count)));
      }
      if (left == 0) break;
      const index_t step = smaller(left, vector_size<F>);
      left -= step;
      target += IntoTile ? step : step * stride;
      source += IntoTile ? step * stride : step;
    }
  }
  for (index_t b = by_vector; b < count; ++b) {
    for (index_t e = 0; e < size; ++e) {
      const index_t in_tile = e * count + b;
      const index_t in_block = b * stride + e;
      std::memcpy(to + (IntoTile ? in_tile : in_block), from + (IntoTile ? in_block : in_tile),
                  sizeof(F));
    }
  }
}
