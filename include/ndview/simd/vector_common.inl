// The part of the vector layer that is the same on every target.

template <VectorElement T>
inline constexpr index_t vector_size = vector_bytes / sizeof(T);

/// One bit for each of the first `count` elements; `count` is 1 to 64.
NDVIEW_INLINE std::uint64_t low_bits(index_t count) { return ~std::uint64_t{0} >> (64 - count); }

/// A float in every element, from bits that the optimiser cannot see. Under -ffast-math it would
/// take a constant infinity or NaN as a sign that the code never runs.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> splat_hidden(BitsOf<F> bits) {
  return bits_as<F>(opaque(splat(bits)));
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> plus_infinity() {
  return splat_hidden<F>(BitsOf<F>{2 * exponent_bias<F> + 1} << mantissa_bits<F>);
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> minus_infinity() {
  return splat_hidden<F>(BitsOf<F>{-1} << mantissa_bits<F>);
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> quiet_nan() {
  return splat_hidden<F>(BitsOf<F>{4 * exponent_bias<F> + 3} << (mantissa_bits<F> - 1));
}

/// The largest element, in every element.
template <VectorElement T, int Bytes = vector_bytes / 2>
NDVIEW_INLINE Vec<T> maximum_across(Vec<T> v) {
  v = maximum(v, swap_neighbours<Bytes>(v));
  if constexpr (Bytes > sizeof(T)) v = maximum_across<T, Bytes / 2>(v);
  return v;
}

/// The pairwise sum of the elements, in every element.
template <VectorFloat T, int Bytes = vector_bytes / 2>
NDVIEW_INLINE Vec<T> sum_across(Vec<T> v) {
  v = v + swap_neighbours<Bytes>(v);
  if constexpr (Bytes > sizeof(T)) v = sum_across<T, Bytes / 2>(v);
  return v;
}

/// Kahan's step: adds `term` to `sum`, and keeps in `excess` what rounding added beyond it.
template <VectorFloat T>
NDVIEW_INLINE void add_compensated(Vec<T>& sum, Vec<T>& excess, Vec<T> term) {
  const Vec<T> corrected = opaque(opaque(term) - excess);
  const Vec<T> total = opaque(sum + corrected);
  excess = opaque(opaque(total - sum) - corrected);
  sum = total;
}

/// One byte, 0 or 1, for each of the lowest bits. A target may have a faster overload of its own.
template <VectorInteger Byte = std::int8_t>
NDVIEW_INLINE Vec<Byte> flags_from(std::uint64_t bits) {
  using Word = SignedOfSize<8 * sizeof(Byte)>;
  constexpr std::uint8_t own_bit[] = {1, 2, 4, 8, 16, 32, 64, 128};
  Word spread[vector_size<Word>];
  for (int i = 0; i < vector_size<Word>; ++i) {
    spread[i] = static_cast<Word>((bits >> 8 * i & 0xFF) * 0x0101010101010101);
  }
  const Vec<Byte> picked = bits_as<Byte>(load(spread) & splat(bit_cast<Word>(own_bit)));
  return select(equal(picked, splat<Byte>(0)), splat<Byte>(0), splat<Byte>(1));
}

/// With these, one loop body serves both the whole vectors of a run and the elements left after
/// them.
struct WholeVector {};
struct FirstElements {
  index_t count;
};

template <VectorElement T>
NDVIEW_INLINE Vec<T> load(const T* from, WholeVector /*part*/, Vec<T> /*rest*/) {
  return load(from);
}
template <WideElement T>
NDVIEW_INLINE Vec<T> load(const T* from, FirstElements part, Vec<T> rest) {
  return load_first(from, part.count, rest);
}
template <VectorFloat T>
NDVIEW_INLINE void store(T* to, Vec<T> v, WholeVector /*part*/) {
  store(to, v);
}
template <VectorFloat T>
NDVIEW_INLINE void store(T* to, Vec<T> v, FirstElements part) {
  store_first(to, v, part.count);
}

/// Prefetches each cache line that `Count` vectors, `ahead` elements past `from`, start.
template <int Count, VectorElement T>
NDVIEW_INLINE void prefetch_vectors(const T* from, index_t ahead) {
  constexpr int per_line = cache_line_bytes / vector_bytes;
  prefetch(from, ahead);
  if constexpr (Count > per_line) {
    prefetch_vectors<Count - per_line>(from, ahead + per_line * vector_size<T>);
  }
}
