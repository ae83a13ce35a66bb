// Inputs for the benchmarks. They are the same in every run.
#pragma once

#include <malloc.h>

#include <cstdlib>
#include <ndview/ndview.hpp>
#include <random>
#include <string>

namespace bench {

/// Drawing afresh for the largest shapes would take longer than timing them, so draws repeat, with
/// a prime period that no shape lines up with.
template <class T, class Distribution>
ndv::Tensor<T> drawn(const ndv::Shape& shape, Distribution distribution) {
  constexpr std::size_t period = 1'048'583;
  std::mt19937 engine(1);
  const auto x = ndv::empty<T>(shape);
  const auto all = x.span();
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = i < period ? static_cast<T>(distribution(engine)) : all[i - period];
  }
  return x;
}

/// From `low` up to, but not including, `high`.
template <class T>
ndv::Tensor<T> uniform(const ndv::Shape& shape, double low, double high) {
  return drawn<T>(shape, std::uniform_real_distribution(low, high));
}

template <class T>
ndv::Tensor<T> normal(const ndv::Shape& shape, double deviation) {
  return drawn<T>(shape, std::normal_distribution(0.0, deviation));
}

/// Makes this process and its children reuse freed memory. Page faults would otherwise be most of
/// what is timed.
inline void keep_freed_memory() {
  constexpr int mapped_from = 32 << 20;
  constexpr int trimmed_from = 1 << 30;
  mallopt(M_MMAP_THRESHOLD, mapped_from);
  mallopt(M_TRIM_THRESHOLD, trimmed_from);
  setenv("MALLOC_MMAP_THRESHOLD_", std::to_string(mapped_from).c_str(), 1);
  setenv("MALLOC_TRIM_THRESHOLD_", std::to_string(trimmed_from).c_str(), 1);
}

}  // namespace bench
