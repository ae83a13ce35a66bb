// The kernels of sort: integer keys are sorted in place, in linear time.
//
// A few thousand bytes of keys go through a sorting network in vectors, which never branches on a
// key. More are first split into buckets by their leading digit, as often as it takes. Neither step
// is stable, and neither has to be: equal keys are equal elements.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "ndview/engine/panel.hpp"
#include "ndview/ops/ranking/sort_order.hpp"
#include "ndview/simd/vector.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The most keys for which comparing every pair is quicker than filling a vector.
inline constexpr index_t most_in_pairs = 4;

/// The most keys that go through one network.
template <VectorInteger K>
inline constexpr index_t most_in_network = 8192 / bytes_of<K>;

/// A vector of any target, with all ones in every other group of `Bytes` bytes, from the first.
template <VectorInteger K, int Bytes>
inline constexpr auto even_groups = [] {
  struct {
    K keys[widest_vector_bytes / bytes_of<K>];
  } mask{};
  for (index_t byte = 0; byte < widest_vector_bytes; byte += bytes_of<K>)
    mask.keys[byte / bytes_of<K>] = (byte & Bytes) == 0 ? -1 : 0;
  return mask;
}();

/// The kernels of one target that `sort_keys` is built on.
template <VectorInteger K>
struct KeyKernels {
  void (*sort_by_network)(K* keys, index_t count);
  std::pair<K, K> (*bounds)(const K* keys, index_t count);
};

/// The leading 8 bits of how far a key lies above the lowest.
template <VectorInteger K>
class LeadingDigit {
 public:
  static constexpr int values = 256;

  explicit LeadingDigit(const std::pair<K, K>& bounds)
      : lowest_(bounds.first), shift_(64 - std::countl_zero(distance(bounds.second) / values)) {}

  [[nodiscard]] std::uint64_t of(K key) const { return distance(key) >> shift_; }

  /// Whether a digit says all that there is to say of a key.
  [[nodiscard]] bool is_whole_key() const { return shift_ == 0; }

 private:
  [[nodiscard]] std::uint64_t distance(K key) const {
    return static_cast<std::uint64_t>(key) - static_cast<std::uint64_t>(lowest_);
  }

  K lowest_;
  int shift_;
};

/// Moves each key to the bucket of its digit, given the size of each bucket.
template <VectorInteger K>
NDVIEW_NOINLINE void distribute(K* keys, index_t count, const LeadingDigit<K> digit,
                                const index_t* sizes) {
  K* next[LeadingDigit<K>::values];
  K* ends[LeadingDigit<K>::values];
  for (int bucket = 0; bucket < digit.values; ++bucket) {
    next[bucket] = keys;
    ends[bucket] = keys += sizes[bucket];
  }
  // Each swap settles one key. The one that it displaces waits for the next sweep, so that no swap
  // depends on the one before.
  for (index_t unsettled = count; unsettled > 0;) {
    for (int bucket = 0; bucket < digit.values; ++bucket) {
      K* const end = ends[bucket];
      unsettled -= end - next[bucket];
      for (K* key = next[bucket]; key < end; ++key) std::swap(*key, *next[digit.of(*key)]++);
    }
  }
}

template <VectorInteger K>
void sort_by_pairs(K* keys, index_t count) {
  for (index_t i = 1; i < count; ++i) {
    K highest = keys[i];
    for (index_t j = 0; j < i; ++j) {
      const K key = keys[j];
      keys[j] = static_cast<K>(smaller(key, highest));
      highest = static_cast<K>(larger(key, highest));
    }
    keys[i] = highest;
  }
}

/// Sorts keys into ascending order. It recurses at most once for each byte of a key.
template <VectorInteger K>
void sort_keys(const KeyKernels<K>& kernels, K* keys, index_t count) {
  if (count <= most_in_pairs) return sort_by_pairs(keys, count);
  if (count <= most_in_network<K>) return kernels.sort_by_network(keys, count);
  if (std::is_sorted(keys, keys + count)) return;
  if (std::is_sorted(keys, keys + count, [](K a, K b) { return a > b; })) {
    return std::reverse(keys, keys + count);
  }

  const std::pair<K, K> bounds = kernels.bounds(keys, count);
  const LeadingDigit<K> digit(bounds);
  index_t sizes[LeadingDigit<K>::values] = {};
  for (index_t i = 0; i < count; ++i) ++sizes[digit.of(keys[i])];
  if (digit.is_whole_key()) {
    for (index_t above = 0; count > 0; count -= sizes[above++]) {
      keys = std::fill_n(keys, sizes[above], static_cast<K>(bounds.first + above));
    }
    return;
  }

  distribute(keys, count, digit, sizes);
  // Small buckets share a network, which is wasteful on less than a few vectors.
  constexpr index_t most_shared = most_in_network<K> / 16;
  index_t waiting = 0;
  for (const index_t size : sizes) {
    if (waiting > 0 && waiting + size > most_shared) {
      sort_keys(kernels, keys, waiting);
      keys += std::exchange(waiting, 0);
    }
    waiting += size;
  }
  if (waiting > 0) sort_keys(kernels, keys, waiting);
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

#define NDVIEW_PER_TARGET "ndview/ops/sort/kernels.inl"
#include "ndview/simd/for_each_target.inl"
