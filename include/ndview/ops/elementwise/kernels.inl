// The loop that applies a formula to rows of elements.

/// Reads one row of an input. A constant is read from a vector's worth of copies, so that one loop
/// serves every mix of arrays and scalars.
template <class T>
struct RowReader {
  NDVIEW_INLINE RowReader(const MapInput& input, index_t row, void* copies)
      : data(input.row<T>(row)), moving(input.is_constant ? 0 : -1) {
    if (!input.is_constant) return;
    BitsOf<T> bits;
    std::memcpy(&bits, data, sizeof bits);
    store(static_cast<BitsOf<T>*>(copies), splat(bits));
    data = static_cast<const T*>(copies);
  }

  [[nodiscard]] NDVIEW_INLINE const T* at(index_t i) const { return data + (i & moving); }

  const T* data;
  index_t moving;
};

template <VectorInteger To, ByteInteger Byte, class Part>
NDVIEW_INLINE Vec<To> load_bytes(const Byte* from, Part part) {
  if constexpr (std::same_as<Part, FirstElements>) {
    Byte few[vector_size<To>] = {};
    std::memcpy(few, from, static_cast<std::size_t>(part.count));
    return load_bytes<To>(+few, WholeVector());
  } else if constexpr (sizeof(To) == 1) {
    return bits_as<To>(load(from));
  } else {
    return load_widened<To>(from);
  }
}

/// Flags become a mask, and quantised bytes become floats.
template <VectorElement T, class Stored, class Part>
NDVIEW_INLINE auto load_operand(const Stored* from, Part part) {
  if constexpr (std::same_as<Stored, T>) {
    return load(from, part, splat<T>(1));
  } else if constexpr (std::same_as<Stored, bool>) {
    return is_true(load_bytes<T>(reinterpret_cast<const std::uint8_t*>(from), part));
  } else {
    return to_float(load_bytes<BitsOf<T>>(from, part));
  }
}

/// Stores floats as bytes. It saturates, as `cast` does.
template <ByteInteger Byte, class Part>
NDVIEW_INLINE void store(Byte* to, Vec<float> v, Part part) {
  float values[vector_size<float>];
  store(values, v);
  if constexpr (std::same_as<Part, WholeVector>) {
    convert_vector(to, values);
  } else {
    convert_elements(to, values, part.count);
  }
}

template <class F, VectorElement T, class Part, class... In>
NDVIEW_INLINE auto apply_at(index_t i, Part part, const RowReader<In>&... in) {
  return F::apply(load_operand<T>(in.at(i), part)...);
}

/// One bit for each element of `Count` vectors.
template <class F, VectorElement T, int Count, class... In>
NDVIEW_INLINE std::uint64_t mask_bits_at(index_t i, const RowReader<In>&... in) {
  std::uint64_t bits = to_bits(apply_at<F, T>(i, WholeVector(), in...));
  if constexpr (Count > 1)
    bits |= mask_bits_at<F, T, Count - 1>(i + vector_size<T>, in...) << vector_size<T>;
  return bits;
}

template <class F, VectorElement T, class Out, class First, class... Others>
NDVIEW_INLINE void map_row(Out* out, index_t count, const RowReader<First> first,
                           const RowReader<Others>... others) {
  constexpr index_t w = vector_size<T>;
  index_t i = 0;
  if constexpr (std::same_as<Out, bool>) {
    // A vector of flags takes as many vectors of elements as an element has bytes.
    auto* const flags = reinterpret_cast<std::int8_t*>(out);
    for (; i + vector_bytes <= count; i += vector_bytes)
      store(flags + i, flags_from(mask_bits_at<F, T, sizeof(T)>(i, first, others...)));
    if (i == count) return;
    std::uint64_t bits = 0;
    index_t k = i;
    for (; k + w <= count; k += w) bits |= mask_bits_at<F, T, 1>(k, first, others...) << (k - i);
    if (k < count)
      bits |= to_bits(apply_at<F, T>(k, FirstElements{count - k}, first, others...)) << (k - i);
    store(flags + i, flags_from(bits), FirstElements{count - i});
  } else {
    for (; i + w <= count; i += w) {
      prefetch(first.at(i), 2048 / bytes_of<First>);
      prefetch(out + i, 2048 / bytes_of<Out>);
      store(out + i, apply_at<F, T>(i, WholeVector(), first, others...), WholeVector());
    }
    const FirstElements rest{count - i};
    if (i < count) store(out + i, apply_at<F, T>(i, rest, first, others...), rest);
  }
}

template <class F, VectorElement T, int... Each>
NDVIEW_INLINE void map_rows_with(const MapJob& job,
                                 std::integer_sequence<int, Each...> /*inputs*/) {
  alignas(vector_bytes) std::byte copies[F::arity][vector_bytes];
  for (index_t row = 0; row < job.rows; ++row) {
    map_row<F, T>(
        static_cast<typename F::template Result<T>*>(job.out) + row * job.out_row_step, job.count,
        RowReader<typename F::template Operand<T, Each>>(job.in[Each], row, copies[Each])...);
  }
}

/// The kernel of the formula at this `Place` in the list.
template <std::size_t Place, VectorElement T>
void map_rows(const MapJob& job) {
  using F = std::tuple_element_t<Place, Formulas>;
  map_rows_with<F, T>(job, std::make_integer_sequence<int, F::arity>());
}
