// Resampling rows of one channel, for each target.

/// A segment of each of a vector's worth of rows, transposed. `rows` lists those for the first
/// element of each segment, then those for the second, and so on.
template <VectorFloat F, class In, int... Each>
NDVIEW_INLINE Squares<F> gather_columns(std::integer_sequence<int, Each...> /*elements*/,
                                        const In* const* rows, index_t at) {
  return transposed<F>({{bits_as<F>(load_segments(rows + Each * segments, at))...}});
}

/// Stores four columns, given as a byte of each element.
NDVIEW_INLINE void store_byte_columns(float* tile, Vec<float> packed) {
  constexpr bool low_byte_first = std::endian::native == std::endian::little;
  constexpr index_t step = low_byte_first ? vector_size<float> : -vector_size<float>;
  float* const lowest = low_byte_first ? tile : tile - 3 * step;
  const Words bytes = bits_as<std::int32_t>(packed);
  store(lowest, to_float(bytes & words(255)));
  store(lowest + step, to_float(shift_right<8>(bytes) & words(255)));
  store(lowest + 2 * step, to_float(shift_right<16>(bytes) & words(255)));
  store(lowest + 3 * step, to_float(shift_right<24>(bytes)));
}

/// Makes each column from `first` to `end` a vector of the tile.
template <VectorFloat F, class In>
NDVIEW_NOINLINE void transpose_columns(F* tile, const In* const* in, const In* const* next,
                                       index_t first, index_t end) {
  constexpr index_t w = vector_size<F>;
  constexpr int n = segment_size<F>;
  constexpr index_t step = 16 / sizeof(In);
  const In* rows[w];
  for (int i = 0; i < w; ++i) rows[i % n * segments + i / n] = in[i];
  for (index_t column = first; column < end; column += step, tile += step * w) {
    if (column * bytes_of<In> % cache_line_bytes < 16) {
      for (index_t i = 0; i < w; ++i) prefetch(next[i], column);
    }
    const Squares<F> squares =
        gather_columns<F>(std::make_integer_sequence<int, n>(), rows, column);
    if constexpr (std::same_as<In, F>) {
      store_squares(tile, w, squares);
    } else {
      store_byte_columns(tile, squares.rows[0]);
      store_byte_columns(tile + 4 * w, squares.rows[1]);
      store_byte_columns(tile + 8 * w, squares.rows[2]);
      store_byte_columns(tile + 12 * w, squares.rows[3]);
    }
  }
}

/// The outputs from `x` on, for each row of a tile that starts at column `start`.
template <VectorFloat F, class In, int... Each>
NDVIEW_INLINE Squares<F> blend_columns(std::integer_sequence<int, Each...> /*outputs*/,
                                       const StripJob<F, In>& job, index_t start, index_t x) {
  constexpr index_t w = vector_size<F>;
  const F* const columns[] = {job.tile + (job.firsts[x + Each] - start) * w...};
  const F* const weights[] = {job.weights + (x + Each) * job.taps...};
  Squares<F> sums{{first_term(load(columns[Each]), weights[Each][0])...}};
  for (index_t tap = 1; tap < job.taps; ++tap) {
    ((sums.rows[Each] =
          multiply_add(load(columns[Each] + tap * w), splat(weights[Each][tap]), sums.rows[Each])),
     ...);
  }
  if (sizeof(In) == 1 && job.saturates) ((sums.rows[Each] = within_byte(sums.rows[Each])), ...);
  return sums;
}

template <VectorFloat F, class In>
void resample_planar(const StripJob<F, In>& given) {
  constexpr int n = segment_size<F>;
  const StripJob<F, In> job = given;
  const index_t last = job.firsts[job.width - 1] + job.taps;
  for (index_t row = 0; row < job.rows; row += vector_size<F>) {
    for (index_t x = 0; x < job.width;) {
      const index_t start = job.firsts[x];
      const index_t end = start + job.tile_columns;
      transpose_columns(job.tile, job.in + row, job.next + row, start - job.origin,
                        smaller(end, last) - job.origin);
      for (; x < job.width && job.firsts[x + n - 1] + job.taps <= end; x += n) {
        scatter_square(
            job.out + row * job.out_pitch + x, job.out_pitch,
            transposed(blend_columns(std::make_integer_sequence<int, n>(), job, start, x)));
      }
    }
  }
}
