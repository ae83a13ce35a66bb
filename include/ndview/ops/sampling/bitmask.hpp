// apply_bitmask: the tokens that a grammar allows, as XGrammar and llguidance list them.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <type_traits>

#include "ndview/ops/sampling/logits.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

inline constexpr index_t tokens_per_word = 32;

/// Masks adjacent logits. Compilers make vectors of this loop, but not of one that shifts `word`.
template <Floating T>
NDVIEW_INLINE void mask_whole_word(T* logits, std::uint32_t word, T masked) {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint16_t>>;
  static constexpr Bits own_bit[] = {1,   2,   4,    8,    16,   32,   64,    128,
                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  const auto replacement = bit_cast<Bits>(masked);
  for (int shift = 0; shift < tokens_per_word; shift += 16) {
    const auto allowed = static_cast<Bits>(word >> shift);
    Bits bits[16];
    std::memcpy(bits, logits + shift, sizeof bits);
    for (int i = 0; i < 16; ++i) {
      const auto is_masked = static_cast<Bits>(0 - Bits{(allowed & own_bit[i]) == 0});
      bits[i] = static_cast<Bits>(bits[i] ^ ((bits[i] ^ replacement) & is_masked));
    }
    std::memcpy(static_cast<void*>(logits + shift), bits, sizeof bits);
  }
}

template <Floating T, Dense Words>
void mask_logits(const TensorView<T, 1>& logits, const Words& words) {
  static_assert(std::numeric_limits<T>::has_infinity && sizeof(T) > 1,
                "masking needs floats of 16 bits or more: use cast<float> first");
  static_assert(Integer<value_t<Words>> && sizeof(value_t<Words>) == 4,
                "a bitmask holds int32 or uint32 words; for one bool a token, use put_where");
  check_one_axis("apply_bitmask", "the bitmask", words.shape());
  const index_t count = logits.size();
  const index_t needed = divide_up(count, tokens_per_word);
  if (words.size() < needed) {
    fail(ErrorKind::shape, "apply_bitmask",
         {"the bitmask has ", words.size(), " words, but logits of shape ", logits.shape(),
          " need ", needed, "; add words of 0 for the tokens that it lacks"});
  }
  const T masked = convert<T>(-infinity_of<float>());
  const index_t step = logits.stride(0);
  for (index_t first = 0; first < count; first += tokens_per_word) {
    const auto word = static_cast<std::uint32_t>(words(first / tokens_per_word));
    T* const at = logits.data() + first * step;
    if (word == ~std::uint32_t{0}) continue;
    if (step == 1 && first + tokens_per_word <= count) {
      mask_whole_word(at, word, masked);
    } else {
      for (index_t i = 0; i < smaller(tokens_per_word, count - first); ++i) {
        if ((word >> i & 1) == 0) at[i * step] = masked;
      }
    }
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// Sets the logit of each token that `words` does not allow to -inf. Bit `i % 32` of word `i / 32`
/// allows token i. Too few words are an error, and bits past the last token are ignored.
template <class Logits, detail::ArrayLike Words = std::initializer_list<std::uint32_t>>
  requires detail::ArrayLike<std::remove_cvref_t<Logits>>
void apply_bitmask(Logits&& logits, const Words& words) {
  detail::mask_logits(detail::writable_logits("apply_bitmask", logits), detail::as_view(words));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
