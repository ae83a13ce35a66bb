// What the tests of the core share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "ndview/view.hpp"
#include "support/errors.hpp"

namespace ndv::test {

using Ints = std::vector<int>;

/// A contiguous tensor of 0, 1, 2, ...
template <class T = int>
Tensor<T> counting(const Shape& shape) {
  Tensor<T> result = empty<T>(shape);
  std::iota(result.data(), result.data() + result.size(), T{});
  return result;
}

/// The elements in row-major order, found from the strides alone.
template <class View>
std::vector<typename View::value_type> elements(const View& view) {
  std::vector<typename View::value_type> result;
  for (index_t position = 0; position < view.size(); ++position) {
    index_t offset = 0;
    index_t rest = position;
    for (int axis = view.rank() - 1; axis >= 0; --axis) {
      offset += rest % view.shape()[axis] * view.strides()[axis];
      rest /= view.shape()[axis];
    }
    result.push_back(view.data()[offset]);
  }
  return result;
}

template <class View>
testing::AssertionResult holds(const View& view, const Shape& shape,
                               const std::vector<typename View::value_type>& expected) {
  if (view.shape() == shape && elements(view) == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it has shape " << view.shape() << " and holds\n" << view;
}

template <class T>
std::string printed(const T& value) {
  std::ostringstream stream;
  stream << value;
  return stream.str();
}

/// Random choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }

  /// From `low` to `high`, both included.
  index_t roll(index_t low, index_t high) {
    return low + static_cast<index_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  Shape shape(index_t rank, index_t least, index_t most) {
    Shape result;
    while (result.rank() < rank) result.push_back(roll(least, most));
    return result;
  }

  Shape permutation(int rank) {
    Shape axes;
    for (int axis = 0; axis < rank; ++axis) {
      axes.push_back(axis);
      std::swap(axes[axis], axes[roll(0, axis)]);
    }
    return axes;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ndv::test
