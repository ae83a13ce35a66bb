// From interleaved bytes to planes of floats, for each target.

/// `byte * scale + shift`. The scale is in two parts, and its head so short that the product is
/// exact.
class ChannelScale {
 public:
  NDVIEW_INLINE explicit ChannelScale(const ChannelOutput& output) {
    const auto head =
        bit_cast<float>(bit_cast<std::uint32_t>(static_cast<float>(output.scale)) & ~0xFFU);
    head_ = splat(head);
    tail_ = splat(static_cast<float>(output.scale - head));
    shift_ = splat(static_cast<float>(output.shift));
  }

  NDVIEW_INLINE Vec<float> operator()(Vec<std::int32_t> bytes) const {
    const Vec<float> x = to_float(bytes);
    return multiply_add(x, head_, opaque(multiply_add(x, tail_, shift_)));
  }

 private:
  Vec<float> head_;
  Vec<float> tail_;
  Vec<float> shift_;
};

/// A vector's worth of pixels, four in each segment.
template <int Channels, int... Segment>
NDVIEW_INLINE Vec<std::uint8_t> load_pixels(std::integer_sequence<int, Segment...> /*segments*/,
                                            const std::uint8_t* from) {
  const std::uint8_t* const starts[] = {from + index_t{Segment} * 4 * Channels...};
  return load_segments(starts, 0);
}

template <int... Channel>
NDVIEW_INLINE void normalize_channels(std::integer_sequence<int, Channel...> /*channels*/,
                                      const NormalizeImageJob& job) {
  constexpr int channels = sizeof...(Channel);
  constexpr index_t w = vector_size<float>;
  constexpr std::make_integer_sequence<int, segments> each;
  const ChannelScale scales[] = {ChannelScale(job.outputs[Channel])...};
  float* const out[] = {job.outputs[Channel].data...};
  const std::uint8_t* const in = job.pixels;
  const index_t count = job.count;
  // The last segment's load runs past its pixels, so the last few are copied.
  constexpr index_t read_bytes = (w - 4) * channels + 16;
  index_t i = 0;
  for (; i * channels + read_bytes <= count * channels; i += w) {
    const Vec<std::uint8_t> pixels = load_pixels<channels>(each, in + i * channels);
    (store(out[Channel] + i, scales[Channel](widen_segments<Channel, channels>(pixels))), ...);
  }
  for (; i < count; i += w) {
    std::uint8_t rest[read_bytes] = {};
    const index_t left = smaller(w, count - i);
    std::memcpy(rest, in + i * channels, static_cast<std::size_t>(left * channels));
    const Vec<std::uint8_t> pixels = load_pixels<channels>(each, rest);
    float results[w];
    ((store(results, scales[Channel](widen_segments<Channel, channels>(pixels))),
      std::memcpy(out[Channel] + i, results, static_cast<std::size_t>(left) * sizeof(float))),
     ...);
  }
}

inline void normalize_pixels(const NormalizeImageJob& job) {
  if (job.channels == 1) normalize_channels(std::make_integer_sequence<int, 1>(), job);
  if (job.channels == 3) normalize_channels(std::make_integer_sequence<int, 3>(), job);
  if (job.channels == 4) normalize_channels(std::make_integer_sequence<int, 4>(), job);
}
