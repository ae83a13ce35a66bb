// What the tests of the array functions share.
#pragma once

#include <gmock/gmock.h>

#include <limits>
#include <utility>
#include <vector>

#include "ndview/ndview.hpp"
#include "support/placed.hpp"

namespace ndv::test {

template <class T>
Tensor<T> matrix_of(const Shape& shape, std::vector<T> elements) {
  return {std::move(elements), shape};
}

using Int64s = std::vector<index_t>;
using testing::ElementsAre;

inline constexpr float infinite = std::numeric_limits<float>::infinity();

template <class T = index_t>
Tensor<T> row_of(std::vector<T> elements) {
  return Tensor(std::move(elements));
}

/// Whole numbers, so that sums are exact and ties are common.
template <class T>
void fill_small(const Placed<T>& x, Random& random) {
  for (index_t i = x.view().size(); i-- > 0;) x[i] = static_cast<T>(between(random, -3, 3));
}

/// Matrices with every row length around the vector widths, and with sides longer than a tile.
inline void for_each_layout(void (*check)(const Shape&, Arrangement, Random&)) {
  Random random(1);
  for (const auto arrangement : {Arrangement::dense, Arrangement::padded, Arrangement::scrambled}) {
    for (index_t length = 1; length <= 131; ++length) {
      check({between(random, 1, 6), length}, arrangement, random);
    }
    for (const Shape& shape : {Shape{2, 4500}, Shape{2117, 3}, Shape{135, 70}}) {
      check(shape, arrangement, random);
    }
  }
}

/// Runs the pieces last first, and counts how often it is asked to.
inline Executor backwards(int& calls) {
  return [&calls](index_t count, Task task) {
    ++calls;
    while (count > 0) task(--count);
  };
}

}  // namespace ndv::test
