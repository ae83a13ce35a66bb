// Resampling rows of pixels of several channels, for each target. A segment holds one pixel, or
// some of its channels. Where it is stored, it may run into the next pixel, which then corrects it.

/// Two taps of pixels of `Channels` bytes, from byte `Byte` of each segment on. Each element of
/// `weights` holds both of theirs.
template <int Channels, int Byte>
NDVIEW_INLINE Words two_taps(Vec<std::uint8_t> pixels, Words weights) {
  return dot_pairs(zip_segments<Byte, Channels>(pixels), bits_as<std::int16_t>(weights));
}

NDVIEW_INLINE Words splat_pair(const std::int16_t* weights) {
  std::int32_t pair = 0;
  std::memcpy(&pair, weights, sizeof pair);
  return splat(pair);
}

NDVIEW_INLINE Vec<float> from_fixed(Words sum) { return to_float(sum) * splat(1.0F / fixed_one); }

/// Windows of two taps. A vector holds neighbouring outputs of one row, and so takes one store.
template <int Channels, class In, int... Each>
NDVIEW_NOINLINE void resample_linear(std::integer_sequence<int, Each...> /*segments*/,
                                     const StripJob<float, In>& given) {
  const StripJob<float, In> job = given;  // a copy cannot alias the output
  for (index_t x = 0; x < job.width; x += segments) {
    const index_t outputs[] = {smaller(x + Each, job.width - 1)...};
    const index_t at[] = {(job.firsts[outputs[Each]] - job.origin) * Channels...};
    // Bytes have both weights in each segment's first element, and floats in its first two.
    const float* const sources[] = {
        sizeof(In) == 1 ? reinterpret_cast<const float*>(job.fixed_weights + 2 * outputs[Each])
                        : job.weights + 2 * outputs[Each]...};
    const Vec<float> given_weights = load_segments(sources, 0);
    const Vec<float> doubled = zip_low(given_weights, given_weights);
    const Vec<float> first = zip_low(doubled, doubled);
    for (index_t row = 0; row < job.rows; ++row) {
      const In* const pixels[] = {job.in[row] + at[Each]...};
      prefetch(job.next[row], at[0]);
      Vec<float> sum;
      if constexpr (sizeof(In) == 1) {
        sum = from_fixed(
            two_taps<Channels, 0>(load_segments(pixels, 0), bits_as<std::int32_t>(first)));
      } else {
        sum = multiply_add(load_segments(pixels, Channels), zip_high(doubled, doubled),
                           opaque(load_segments(pixels, 0) * first));
      }
      store(job.out + row * job.out_pitch + x * Channels, Channels == 3 ? pack_triples(sum) : sum);
    }
  }
}

/// The window at element `at` of pixels of 3 or 4 bytes. One load of a row serves four taps.
template <int Channels, int... Each>
NDVIEW_INLINE void blend_bytes(std::integer_sequence<int, Each...> /*vectors*/, Vec<float>* out,
                               const std::uint8_t* const* rows, index_t at,
                               const std::int16_t* weights, index_t taps) {
  Words sums[] = {words(0 * Each)...};
  for (; taps >= 4; taps -= 4, weights += 4, at += index_t{4} * Channels) {
    const Vec<std::uint8_t> pixels[] = {load_segments(rows + index_t{Each} * segments, at)...};
    ((sums[Each] = sums[Each] + two_taps<Channels, 0>(pixels[Each], splat_pair(weights)) +
                   two_taps<Channels, 2 * Channels>(pixels[Each], splat_pair(weights + 2))),
     ...);
  }
  if (taps > 0) {
    ((sums[Each] =
          sums[Each] + two_taps<Channels, 0>(load_segments(rows + index_t{Each} * segments, at),
                                             splat_pair(weights))),
     ...);
  }
  ((out[Each] = from_fixed(sums[Each])), ...);
}

template <VectorFloat F, class In>
NDVIEW_INLINE Vec<F> load_channels(const In* const* rows, index_t at) {
  if constexpr (std::same_as<In, F>) {
    return load_segments(rows, at);
  } else {
    return to_float(widen_segments<0, 1>(load_segments(rows, at)));
  }
}

/// Windows of any length. The segments hold one output of each of the four rows. `Channels` is that
/// of pixels of 3 or 4 bytes, and otherwise 0.
template <int Channels, VectorFloat F, class In, int... Each, int... Row>
NDVIEW_NOINLINE void resample_windows(std::integer_sequence<int, Each...> vectors,
                                      std::integer_sequence<int, Row...> /*rows*/,
                                      const StripJob<F, In>& given) {
  const StripJob<F, In> job = given;
  const index_t channels = Channels != 0 ? Channels : job.channels;
  const index_t even_taps = round_up(job.taps, 2);
  const In* const rows[] = {job.in[Row]...};
  for (index_t x = 0; x < job.width; ++x) {
    const index_t window = (job.firsts[x] - job.origin) * channels;
    (prefetch(job.next[Row], window), ...);
    for (index_t c = 0; c < channels; c += segment_size<F>) {
      Vec<F> sums[] = {splat<F>(0 * Each)...};
      if constexpr (Channels != 0) {
        blend_bytes<Channels>(vectors, sums, rows, window, job.fixed_weights + x * even_taps,
                              even_taps);
      } else {
        for (index_t tap = 0, at = window + c; tap < job.taps; ++tap, at += channels) {
          const Vec<F> weight = splat(job.weights[x * job.taps + tap]);
          ((sums[Each] = multiply_add(load_channels<F>(rows + index_t{Each} * segments, at), weight,
                                      sums[Each])),
           ...);
        }
      }
      if (sizeof(In) == 1 && job.saturates) ((sums[Each] = within_byte(sums[Each])), ...);
      (store_segment<Row % segments>(job.out + Row * job.out_pitch + x * channels + c,
                                     sums[Row / segments]),
       ...);
    }
  }
}

template <VectorFloat F, class In>
void resample_interleaved(const StripJob<F, In>& job) {
  constexpr std::make_integer_sequence<int, segments> each;
  constexpr std::make_integer_sequence<int, 4 / segments> vectors;
  constexpr std::make_integer_sequence<int, 4> rows;
  if constexpr (is_f32<F>) {
    if (job.taps == 2 && !job.saturates && job.channels == 3) return resample_linear<3>(each, job);
    if (job.taps == 2 && !job.saturates && job.channels == 4) return resample_linear<4>(each, job);
  }
  if constexpr (sizeof(In) == 1) {
    if (job.channels == 3) return resample_windows<3>(vectors, rows, job);
    if (job.channels == 4) return resample_windows<4>(vectors, rows, job);
  }
  resample_windows<0>(vectors, rows, job);
}
