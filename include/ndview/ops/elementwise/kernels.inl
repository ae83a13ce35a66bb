// Element-wise formulas on floats.

/// Reads one row of an operand. A constant is read from a vector's worth of copies, so that one
/// loop serves every mix of arrays and scalars.
template <class T>
struct RowReader {
  NDVIEW_INLINE void start(const VectorOperand& operand, index_t index) {
    data = operand.row<T>(index);
    moving = operand.is_constant ? 0 : -1;
    if (!operand.is_constant) return;
    using Same = std::conditional_t<VectorElement<T>, T, std::int8_t>;
    Same value;
    std::memcpy(&value, data, sizeof value);
    store(reinterpret_cast<Same*>(copies), splat(value));
    data = copies;
  }

  [[nodiscard]] NDVIEW_INLINE const T* at(index_t i) const { return data + (i & moving); }

  T* copies;  ///< room for a vector
  const T* data = nullptr;
  index_t moving = 0;
};

template <Formula Which, VectorFloat F>
NDVIEW_INLINE Vec<F> evaluate(Vec<F> a, Vec<F> b, Vec<F> c) {
  if constexpr (Which == Formula::add) return a + b;
  if constexpr (Which == Formula::subtract) return a - b;
  if constexpr (Which == Formula::multiply) return a * b;
  if constexpr (Which == Formula::divide) return a / b;
  if constexpr (Which == Formula::exp) return exp_of(a);
  if constexpr (Which == Formula::log) return log_of(a);
  if constexpr (Which == Formula::tanh) return tanh_of(a);
  if constexpr (Which == Formula::sigmoid) return sigmoid_of(a);
  if constexpr (Which == Formula::dequantize) return opaque(a - c) * b;
  if constexpr (Which == Formula::clip) {
    const Vec<F> raised = maximum(b, a);
    return select(both_numbers(equal(b, b), b, c), select(raised > c, c, raised), b + c);
  }
  if constexpr (Which == Formula::quantize) {
    // Adding this rounds to a whole number, ties to even; a quotient too large for that saturates.
    const Vec<F> rounder = splat(static_cast<F>(std::int64_t{3} << (mantissa_bits<F> - 1)));
    return opaque(opaque(opaque(a / b) + rounder) - rounder) + c;
  }
}

constexpr int operand_count(Formula which) {
  return which <= Formula::divide ? 2 : which <= Formula::sigmoid ? 1 : 3;
}

template <VectorFloat F, ByteInteger Byte>
NDVIEW_INLINE Vec<BitsOf<F>> load_bytes(const Byte* from, WholeVector /*part*/) {
  return load_widened<BitsOf<F>>(from);
}
template <VectorFloat F, ByteInteger Byte>
NDVIEW_INLINE Vec<BitsOf<F>> load_bytes(const Byte* from, FirstElements part) {
  Byte few[vector_size<F>] = {};
  std::memcpy(few, from, static_cast<std::size_t>(part.count));
  return load_widened<BitsOf<F>>(few);
}

template <VectorFloat F, class T, class Part>
NDVIEW_INLINE Vec<F> load_operand(const T* from, Part part) {
  if constexpr (ByteInteger<T>) {
    return to_float(load_bytes<F>(from, part));
  } else {
    return load(from, part, splat<F>(1));
  }
}

/// Saturates, as `cast` does.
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

template <Formula Which, class Out, class First, VectorFloat F, class Third, class Part>
NDVIEW_INLINE void evaluate_vector(Out* out, const First* first, const F* second,
                                   const Third* third, Part part) {
  using Bits = BitsOf<F>;
  const Vec<F> b = operand_count(Which) > 1 ? load_operand<F>(second, part) : splat<F>(0);
  const Vec<F> c = operand_count(Which) > 2 ? load_operand<F>(third, part) : splat<F>(0);
  if constexpr (Which == Formula::where) {
    const Mask<Bits> is_false = equal(load_bytes<F>(first, part), splat<Bits>(0));
    store(out, bits_as<F>(select(is_false, bits_as<Bits>(c), bits_as<Bits>(b))), part);
  } else {
    store(out, evaluate<Which>(load_operand<F>(first, part), b, c), part);
  }
}

template <Formula Which, VectorFloat F, class Q>
void evaluate_rows(const VectorJob& job) {
  using Number = std::conditional_t<Which == Formula::dequantize, Q, F>;
  using First = std::conditional_t<Which == Formula::where, std::uint8_t, Number>;
  using Out = std::conditional_t<Which == Formula::quantize, Q, F>;
  alignas(vector_bytes) First first_copies[vector_bytes / sizeof(First)];
  alignas(vector_bytes) F second_copies[vector_size<F>];
  alignas(vector_bytes) Q third_copies[vector_bytes / sizeof(Q)];
  RowReader<First> a{first_copies};
  RowReader<F> b{second_copies};
  RowReader<Q> c{third_copies};
  const index_t count = job.count;
  for (index_t row = 0; row < job.rows; ++row) {
    a.start(job.in[0], row);
    if constexpr (operand_count(Which) > 1) b.start(job.in[1], row);
    if constexpr (operand_count(Which) > 2) c.start(job.in[2], row);
    Out* const out = static_cast<Out*>(job.out) + row * job.out_row_step;
    index_t i = 0;
    for (; i + vector_size<F> <= count; i += vector_size<F>) {
      prefetch(a.at(i), 2048 / bytes_of<First>);
      prefetch(out + i, 2048 / bytes_of<Out>);
      evaluate_vector<Which>(out + i, a.at(i), b.at(i), c.at(i), WholeVector());
    }
    if (i < count) {
      evaluate_vector<Which>(out + i, a.at(i), b.at(i), c.at(i), FirstElements{count - i});
    }
  }
}
