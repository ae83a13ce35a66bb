// Runs each primitive of the vector layer once, for each target.

template <VectorElement T>
NDVIEW_INLINE void keep(test::Results<T>& results, const char* name, Vec<T> v) {
  std::vector<T>& elements = results.vectors[name];
  elements.resize(vector_size<T>);
  store(elements.data(), v);
}

template <VectorElement T, int Bytes = sizeof(T)>
NDVIEW_INLINE void keep_swaps(test::Results<T>& results, Vec<T> v) {
  store(results.swaps.emplace_back(vector_size<T>).data(), swap_neighbours<Bytes>(v));
  if constexpr (2 * Bytes < vector_bytes) keep_swaps<T, 2 * Bytes>(results, v);
}

template <VectorFloat F>
NDVIEW_INLINE void keep_lookup([[maybe_unused]] test::Results<F>& results) {
  if constexpr (lookup_bits<F> > 0) {
    F table[1 << lookup_bits<F>];
    BitsOf<F> indices[vector_size<F>];
    for (int i = 0; i < 1 << lookup_bits<F>; ++i) table[i] = static_cast<F>(i);
    for (int i = 0; i < vector_size<F>; ++i) indices[i] = BitsOf<F>{5} * i;
    results.table_size = std::size(table);
    results.looked_up.resize(vector_size<F>);
    store(results.looked_up.data(), lookup(+table, load(+indices)));
  }
}

/// `first` and `second` have at least 64 bytes each.
template <VectorElement T>
void run_primitives(test::Results<T>& results, const T* first, const T* second,
                    const std::uint8_t* bytes) {
  const Vec<T> a = load(first);
  const Vec<T> b = load(second);
  keep(results, "splat", splat(first_element(a)));
  keep(results, "+", a + b);
  keep(results, "-", a - b);
  keep(results, "*", a * b);
  keep(results, "negate", -a);
  keep(results, "absolute", absolute(a));
  keep(results, "maximum", maximum(a, b));
  keep(results, "minimum", minimum(a, b));
  keep(results, "select", select(a > b, b, opaque(a)));
  keep(results, "maximum_across", maximum_across(a));
  keep(results, "load part", load(first, FirstElements{vector_size<T> - 1}, b));
  keep(results, "store part", b);
  store(results.vectors["store part"].data(), a, FirstElements{vector_size<T> - 1});
  keep_swaps(results, a);

  results.masks[">"] = to_bits(a > b);
  results.masks[">="] = to_bits(a >= b);
  results.masks["equal"] = to_bits(equal(a, b));
  results.masks["!"] = to_bits(!(a > b));
  results.masks["&&"] = to_bits(a > b && b > splat<T>(0));
  results.masks["||"] = to_bits(a > b || b > splat<T>(0));
  results.flags.resize(vector_bytes);
  store(results.flags.data(), flags_from(results.masks[">"]));

  if constexpr (VectorFloat<T>) {
    keep_lookup(results);
    keep(results, "/", a / b);
    keep(results, "square_root", square_root(absolute(a)));
    keep(results, "multiply_add", multiply_add(a, splat<T>(2), b));
    keep(results, "with_sign_of", with_sign_of(absolute(a), b));
    keep(results, "zip_low", zip_low(a, b));
    keep(results, "zip_high", zip_high(a, b));
    results.masks["is_nan"] = to_bits(is_nan(select(a > b, quiet_nan<T>(), minus_infinity<T>())));
    results.masks["is_finite"] = to_bits(is_finite(select(a > b, a, plus_infinity<T>())));
    results.masks["both_numbers"] =
        to_bits(both_numbers(a >= b, select(equal(a, b), quiet_nan<T>(), a), b));
  } else {
    keep(results, "&", a & b);
    keep(results, "^", a ^ b);
    if constexpr (sizeof(T) > 1) keep(results, "load_widened", load_widened<T>(bytes));
    if constexpr (std::same_as<T, std::int16_t>) {
      keep(results, "load_widened signed",
           load_widened<T>(reinterpret_cast<const std::int8_t*>(bytes)));
    }
    if constexpr (WideElement<T>) {
      keep(results, "shift_left", shift_left<3>(a));
      keep(results, "shift_right", shift_right<3>(a));
    }
  }
}

/// `bytes` and `numbers` have at least 256 bytes each.
inline void run_pixel_primitives(test::PixelResults& results, const std::uint8_t* bytes,
                                 const std::int32_t* numbers) {
  constexpr index_t w = vector_size<std::int32_t>;
  const std::uint8_t* const rows[] = {bytes, bytes + 20, bytes + 40, bytes + 60};
  const Vec<std::uint8_t> pixels = load_segments(+rows, 2);
  const Vec<std::int16_t> weights = bits_as<std::int16_t>(load(numbers));
  keep(results.words, "widen 1", widen_segments<5, 1>(pixels));
  keep(results.words, "widen 3", widen_segments<2, 3>(pixels));
  keep(results.words, "dot_pairs", dot_pairs(zip_segments<6, 3>(pixels), weights));
  keep(results.words, "pack_triples", truncate(pack_triples(to_float(load(numbers)))));
  results.saturated.resize(vector_bytes);
  store_saturated(results.saturated.data(), load(numbers), load(numbers + w), load(numbers + 2 * w),
                  load(numbers + 3 * w));
}
