// Flags, which are `bool`s: making them by comparing, counting them, and listing those that are
// set.

/// One bit for each lane. Integers have `flip` applied first, which orders unsigned ones.
template <Relation Which, VectorElement K>
NDVIEW_INLINE std::uint64_t related_elements(Vec<K> a, Vec<K> b, Vec<K> flip) {
  if constexpr (Which == Relation::equal) {
    return to_bits(equal(a, b));
  } else if constexpr (VectorInteger<K>) {
    return to_bits((a ^ flip) > (b ^ flip));
  } else if constexpr (Which == Relation::greater) {
    return to_bits(a > b);
  } else {
    return to_bits(a > b) | to_bits(equal(a, b));
  }
}

/// Writes a vector of flags, for the elements from `i` on.
template <Relation Which, VectorElement K, int... V>
NDVIEW_INLINE void compare_group(std::int8_t* out, const RowReader<K>& a, const RowReader<K>& b,
                                 index_t i, Vec<K> flip, std::uint64_t inverted,
                                 std::integer_sequence<int, V...> /*vectors*/) {
  const std::uint64_t bits =
      (... | (related_elements<Which>(load(a.at(i + V * vector_size<K>)),
                                      load(b.at(i + V * vector_size<K>)), flip)
              << V * vector_size<K>));
  store(out + i, flags_from(bits ^ inverted));
}

/// Rows are at least a vector of flags long, and the output is apart from the inputs.
template <Relation Which, VectorElement K>
NDVIEW_NOINLINE void compare_long_rows(const VectorJob& job, K flip, bool inverts) {
  alignas(vector_bytes) K copies[2][vector_size<K>];
  RowReader<K> a{copies[0]};
  RowReader<K> b{copies[1]};
  const index_t last = job.count - vector_bytes;
  for (index_t row = 0; row < job.rows; ++row) {
    a.start(job.in[0], row);
    b.start(job.in[1], row);
    std::int8_t* const out = static_cast<std::int8_t*>(job.out) + row * job.out_row_step;
    // The last group overlaps the one before.
    for (index_t i = 0;; i = smaller(i + vector_bytes, last)) {
      compare_group<Which>(out, a, b, i, splat(flip), inverts ? ~std::uint64_t{0} : 0,
                           std::make_integer_sequence<int, sizeof(K)>());
      if (i == last) break;
    }
  }
}

template <VectorElement K>
void compare_rows(const VectorJob& job, Relation relation, K flip) {
  if (job.count < vector_bytes) {
    for (index_t row = 0; row < job.rows; ++row) {
      K padded[2][vector_bytes] = {};
      std::int8_t flags[vector_bytes];
      VectorJob whole{1, vector_bytes, flags, 0, {}};
      for (int side = 0; side < 2; ++side) {
        const VectorOperand& in = job.in[side];
        std::memcpy(padded[side], in.row<K>(row),
                    static_cast<std::size_t>(in.is_constant ? 1 : job.count) * sizeof(K));
        whole.in[side] = {padded[side], 0, in.is_constant};
      }
      compare_rows(whole, relation, flip);
      std::memcpy(static_cast<std::int8_t*>(job.out) + row * job.out_row_step, flags,
                  static_cast<std::size_t>(job.count));
    }
  } else if (relation == Relation::greater) {
    compare_long_rows<Relation::greater>(job, flip, false);
  } else if (relation != Relation::greater_equal) {
    compare_long_rows<Relation::equal>(job, flip, relation == Relation::not_equal);
  } else if constexpr (VectorFloat<K>) {
    compare_long_rows<Relation::greater_equal>(job, flip, false);
  } else {
    // Inverting every bit reverses the order, and a >= b is not a < b.
    compare_long_rows<Relation::greater>(job, static_cast<K>(~flip), true);
  }
}

template <std::same_as<bool> Flag>
NDVIEW_INLINE std::uint64_t flag_bits(const Flag* flags) {
  using Byte = BitsOf<Flag>;
  return to_bits(load(reinterpret_cast<const Byte*>(flags)) > splat<Byte>(0));
}

template <std::same_as<bool> Flag>
index_t count_flags(const Flag* flags, index_t count) {
  index_t set = 0;
  index_t i = 0;
  for (; i + vector_bytes <= count; i += vector_bytes) set += std::popcount(flag_bits(flags + i));
  for (; i < count; ++i) set += flags[i];
  return set;
}

/// Writes the position of each flag that is set, and returns how many there are.
template <std::same_as<bool> Flag>
index_t list_flags(index_t* positions, const Flag* flags, index_t count) {
  index_t* next = positions;
  index_t i = 0;
  for (; i + vector_bytes <= count; i += vector_bytes) {
    for (std::uint64_t bits = flag_bits(flags + i); bits != 0; bits &= bits - 1) {
      *next++ = i + std::countr_zero(bits);
    }
  }
  for (; i < count; ++i) {
    if (flags[i]) *next++ = i;
  }
  return next - positions;
}
