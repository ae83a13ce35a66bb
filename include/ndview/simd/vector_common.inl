// The part of the vector layer that is the same on every target.

template <VectorElement T>
inline constexpr index_t vector_size = vector_bytes / sizeof(T);

inline constexpr int segments = vector_bytes / 16;

template <VectorElement T>
NDVIEW_INLINE T first_element(Vec<T> v) {
  T element;
  std::memcpy(&element, &v, sizeof element);
  return element;
}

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

/// The signed integers that have the order of these unsigned ones.
template <std::unsigned_integral T>
NDVIEW_INLINE Vec<BitsOf<T>> with_signed_order(Vec<T> v) {
  return bits_as<BitsOf<T>>(v) ^ splat(lowest_value<BitsOf<T>>);
}

template <std::unsigned_integral T>
NDVIEW_INLINE Mask<T> operator>(Vec<T> a, Vec<T> b) {
  Mask<T> mask;
  const Mask<BitsOf<T>> same = with_signed_order(a) > with_signed_order(b);
  std::memcpy(static_cast<void*>(&mask), &same, sizeof mask);
  return mask;
}

template <std::unsigned_integral T>
NDVIEW_INLINE Vec<T> maximum(Vec<T> a, Vec<T> b) {
  return bits_as<T>(maximum(with_signed_order(a), with_signed_order(b)) ^
                    splat(lowest_value<BitsOf<T>>));
}

/// `b` if either is NaN.
template <VectorElement T>
NDVIEW_INLINE Vec<T> minimum(Vec<T> a, Vec<T> b) {
  if constexpr (VectorInteger<T>) {
    return a ^ b ^ maximum(a, b);
  } else {
    return select(b > a, a, b);
  }
}

template <VectorElement T>
NDVIEW_INLINE Mask<T> operator>=(Vec<T> a, Vec<T> b) {
  return VectorInteger<T> ? !(b > a) : a > b || equal(a, b);
}

/// Bytes are multiplied in pairs: once for the low byte of each pair, and once for the high.
template <VectorInteger T>
  requires(sizeof(T) == 1 && NDVIEW_SCALAR == 0)
NDVIEW_INLINE Vec<T> operator*(Vec<T> a, Vec<T> b) {
  using Pair = std::conditional_t<sizeof(T) == 1, std::uint16_t, void>;
  const Vec<Pair> low = bits_as<Pair>(a) * bits_as<Pair>(b) & splat<Pair>(0x00FF);
  return bits_as<T>(low ^ bits_as<Pair>(swap_neighbours<1>(a)) *
                              (bits_as<Pair>(b) & splat<Pair>(0xFF00)));
}

template <VectorElement T>
NDVIEW_INLINE Vec<T> operator-(Vec<T> v) {
  if constexpr (VectorInteger<T>) return splat<T>(0) - v;
  return bits_as<T>(bits_as<BitsOf<T>>(v) ^ splat(lowest_value<BitsOf<T>>));
}

/// The lowest signed integer stays as it is.
template <VectorElement T>
NDVIEW_INLINE Vec<T> absolute(Vec<T> v) {
  if constexpr (VectorInteger<T>) return std::is_signed_v<T> ? maximum(v, -v) : v;
  return bits_as<T>(bits_as<BitsOf<T>>(v) & splat(highest_value<BitsOf<T>>));
}

/// `size`, which has no sign bit, with the sign of `sign`.
template <VectorFloat F>
NDVIEW_INLINE Vec<F> with_sign_of(Vec<F> size, Vec<F> sign) {
  using Bits = BitsOf<F>;
  // Hidden, because Clang 19 mixes up the operands when it folds this into an AVX-512 `select`.
  return opaque(
      bits_as<F>(bits_as<Bits>(size) ^ (bits_as<Bits>(sign) & splat(lowest_value<Bits>))));
}

/// Reads the bits, as `is_finite` does, so it holds under -ffast-math too.
template <VectorFloat F>
NDVIEW_INLINE Mask<BitsOf<F>> is_nan(Vec<F> v) {
  return opaque(bits_as<BitsOf<F>>(absolute(v))) > bits_as<BitsOf<F>>(plus_infinity<F>());
}

template <VectorFloat F>
NDVIEW_INLINE Mask<BitsOf<F>> is_finite(Vec<F> v) {
  return bits_as<BitsOf<F>>(plus_infinity<F>()) > opaque(bits_as<BitsOf<F>>(absolute(v)));
}

template <VectorFloat F>
NDVIEW_INLINE Vec<F> select(Mask<BitsOf<F>> mask, Vec<F> yes, Vec<F> no) {
  return bits_as<F>(select(mask, bits_as<BitsOf<F>>(yes), bits_as<BitsOf<F>>(no)));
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
template <VectorElement T>
NDVIEW_INLINE Vec<T> load(const T* from, FirstElements part, Vec<T> rest) {
  if constexpr (WideElement<T>) {
    return load_first(from, part.count, rest);
  } else {
    T elements[vector_size<T>];
    store(elements, rest);
    std::memcpy(elements, from, static_cast<std::size_t>(part.count) * sizeof(T));
    return load(+elements);
  }
}

template <VectorElement T>
NDVIEW_INLINE void store(T* to, Vec<T> v, WholeVector /*part*/) {
  store(to, v);
}

template <VectorElement T>
NDVIEW_INLINE void store(T* to, Vec<T> v, FirstElements part) {
  if constexpr (VectorFloat<T>) {
    store_first(to, v, part.count);
  } else {
    std::memcpy(to, &v, static_cast<std::size_t>(part.count) * sizeof(T));
  }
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
