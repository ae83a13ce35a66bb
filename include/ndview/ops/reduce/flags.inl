// Counting flags, which are `bool`s, and listing those that are set.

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
