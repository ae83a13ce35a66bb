// Transposition by 16-byte segments: the loads and stores move data between segments for free, and
// only the cheap shuffles within a segment remain. It moves bits, so F stands for any type of its
// size.

template <FloatLane F>
inline constexpr int segment_lanes = 16 / sizeof(F);

/// As many vectors as a segment has lanes: one square matrix for each segment.
template <FloatLane F>
struct Squares {
  Vec<F> rows[segment_lanes<F>];
};

template <FloatLane F>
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

template <FloatLane F>
NDVIEW_INLINE void gather_square(F* tile, index_t pitch, const F* from, const index_t* offsets) {
  constexpr int n = segment_lanes<F>;
  Squares<F> squares;
  squares.rows[0] = load_segments(from, offsets, n);
  squares.rows[1] = load_segments(from, offsets + 1, n);
  if constexpr (n == 4) {
    squares.rows[2] = load_segments(from, offsets + 2, n);
    squares.rows[3] = load_segments(from, offsets + 3, n);
  }
  squares = transposed(squares);
  store(tile, squares.rows[0]);
  store(tile + pitch, squares.rows[1]);
  if constexpr (n == 4) {
    store(tile + 2 * pitch, squares.rows[2]);
    store(tile + 3 * pitch, squares.rows[3]);
  }
}

/// Writes the blocks in order, so one that runs into the next is then corrected by it.
template <int Block = 0, FloatLane F>
NDVIEW_INLINE void store_squares(F* to, const index_t* offsets, const Squares<F>& squares) {
  constexpr int n = segment_lanes<F>;
  store_segment<Block / n>(to + offsets[Block], squares.rows[Block % n]);
  if constexpr (Block + 1 < lanes<F>) store_squares<Block + 1>(to, offsets, squares);
}

template <FloatLane F>
NDVIEW_INLINE void scatter_square(F* to, const index_t* offsets, const F* tile, index_t pitch) {
  Squares<F> squares;
  squares.rows[0] = load(tile);
  squares.rows[1] = load(tile + pitch);
  if constexpr (segment_lanes<F> == 4) {
    squares.rows[2] = load(tile + 2 * pitch);
    squares.rows[3] = load(tile + 3 * pitch);
  }
  store_squares(to, offsets, transposed(squares));
}

/// `count` blocks of `size` contiguous elements, `stride` apart. In a tile, element e of block b is
/// at `e * pitch + b`.
struct ShortBlocks {
  index_t count;
  index_t size;
  index_t stride;
  index_t pitch;
};

/// How many blocks of `size` elements a tile holds: whole vectors of them, and none if they are
/// long.
template <Lane T>
NDVIEW_INLINE index_t blocks_per_tile(index_t size) {
  return tile_size<T> / larger(size, 4) / lanes<T> * lanes<T>;
}

/// Copies blocks into a tile, or back. The tile's last vector is filled up with the last block.
template <bool IntoTile, FloatLane F>
NDVIEW_NOINLINE void transpose_blocks(F* to, const F* from, const ShortBlocks blocks) {
  constexpr index_t n = segment_lanes<F>;
  index_t offsets[lanes<F>];
  for (index_t b = 0; b < lanes<F>; ++b) offsets[b] = b * blocks.stride;

  for (index_t first = 0; first < blocks.count; first += lanes<F>) {
    const index_t left = blocks.count - first;
    for (index_t b = left; b < lanes<F>; ++b) offsets[b] = offsets[left - 1];
    F* const target = to + (IntoTile ? first : first * blocks.stride);
    const F* const source = from + (IntoTile ? first * blocks.stride : first);

    // A block shorter than a segment runs into those after it, which must be there and adjacent.
    if (blocks.size < n && (blocks.stride != blocks.size || left < lanes<F> + n - 1)) {
      for (index_t e = 0; e < blocks.size; ++e) {
        for (index_t b = 0; b < lanes<F>; ++b) {
          const index_t in_tile = e * blocks.pitch + b;
          const index_t in_block = offsets[b] + e;
          std::memcpy(target + (IntoTile ? in_tile : in_block),
                      source + (IntoTile ? in_block : in_tile), sizeof(F));
        }
      }
      continue;
    }
    const index_t last = larger(blocks.size - n, 0);
    for (index_t next = 0; next < blocks.size; next += n) {
      const index_t e = smaller(next, last);
      if constexpr (IntoTile) {
        gather_square(target + e * blocks.pitch, blocks.pitch, source + e, offsets);
      } else {
        scatter_square(target + e, offsets, source + e * blocks.pitch, blocks.pitch);
      }
    }
  }
}
