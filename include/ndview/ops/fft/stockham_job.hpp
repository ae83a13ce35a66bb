// What the kernel of Fourier transforms is asked to do.
#pragma once

#include "ndview/engine/panel.hpp"

namespace ndv::detail {

/// The lanes that are transformed together.
template <class F>
inline constexpr index_t stockham_width = widest_vector_bytes / bytes_of<F>;

/// Complex numbers, with one row for each point and `stockham_width` columns.
template <class F>
struct Planes {
  F* re;
  F* im;
};

/// The forward transform of each column of `signal`, whose `n` points have no prime factor over 5.
/// Both pairs of planes are overwritten.
template <class F>
struct StockhamJob {
  index_t n;
  const F* roots;  ///< the two parts of exp(-2πik/n), for each k
  Planes<F> signal;
  Planes<F> spare;
};

}  // namespace ndv::detail
