// Halving both sides of an image of bytes, for each target. It gives what the other kernels would,
// in one pass and with no floats.

/// Each 32-bit element holds one channel of two neighbouring pixels.
template <int Channels, int... Each>
NDVIEW_INLINE Vec<std::int16_t> load_neighbours(std::integer_sequence<int, Each...> /*segments*/,
                                                const std::uint8_t* pixels) {
  if constexpr (Channels == 1) {
    return load_widened<std::int16_t>(pixels);
  } else {
    const std::uint8_t* const starts[] = {pixels + index_t{Each} * 2 * Channels...};
    return zip_segments<0, Channels>(load_segments(starts, 0));
  }
}

/// Writes `width` pixels, each the rounded mean of two of `upper` and two of `lower`.
template <int Channels>
void halve_rows(std::uint8_t* out, const std::uint8_t* upper, const std::uint8_t* lower,
                index_t width) {
  constexpr std::make_integer_sequence<int, segments> each;
  constexpr index_t step = Channels == 1 ? vector_size<float> : index_t{segments} * Channels;
  // Loads and stores run past a vector's last pixel, so the last few are taken one by one.
  constexpr index_t margin = Channels == 1 ? 0 : 8;
  const index_t count = width * Channels;
  index_t i = 0;
  for (; i + step + margin <= count; i += step) {
    const Vec<std::int16_t> columns = load_neighbours<Channels>(each, upper + 2 * i) +
                                      load_neighbours<Channels>(each, lower + 2 * i);
    Words means = shift_right<2>(dot_pairs(columns, splat<std::int16_t>(1)) + words(2));
    if constexpr (Channels == 3) means = bits_as<std::int32_t>(pack_triples(bits_as<float>(means)));
    store_narrowed(out + i, means);
  }
  for (; i < count; ++i) {
    const index_t left = 2 * i - i % Channels;
    const index_t right = left + Channels;
    out[i] = static_cast<std::uint8_t>(
        (upper[left] + upper[right] + lower[left] + lower[right] + 2) / 4);
  }
}
