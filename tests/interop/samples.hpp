// Tensors for the adapters' tests.
#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <type_traits>
#include <vector>

#include "ndview/view.hpp"

namespace ndv::test {

/// The extent of a square matrix far larger than the few bytes that a test puts behind it. An
/// adapter that wraps it without a crash has neither copied nor read it, at any size.
inline constexpr int vast_extent = 1 << 14;

/// 0, 1, 2, ... in row-major order.
template <class T = float>
Tensor<T> counting(const Shape& shape) {
  Tensor<T> result = zeros<T>(shape);
  int next = 0;
  for (T& element : result.span()) element = static_cast<T>(next++);
  return result;
}

/// The elements in row-major order.
template <class T, int Rank>
std::vector<std::remove_const_t<T>> elements(const TensorView<T, Rank>& x) {
  std::vector<std::remove_const_t<T>> all;
  for (T& element : x.flat()) all.push_back(element);
  return all;
}

/// Says whether anything still keeps a tensor's buffer alive.
class BufferWatch {
 public:
  explicit BufferWatch(const AnyTensor& tensor) : owner_(tensor.owner()) {}
  [[nodiscard]] bool is_alive() const { return !owner_.expired(); }

 private:
  std::weak_ptr<const void> owner_;
};

/// A non-empty tensor of this rank with its axes in any order, each sliced with a step of 1 or 2
/// and, if `may_flip`, perhaps reversed.
inline Tensor<float> random_strided(std::mt19937& random, int rank, bool may_flip) {
  Shape shape;
  Shape axes;
  for (int axis = 0; axis < rank; ++axis) {
    shape.push_back(1 + random() % 5);
    axes.push_back(axis);
  }
  std::shuffle(axes.begin(), axes.end(), random);
  Tensor<float> x = counting(shape).permute(axes);
  for (int axis = 0; axis < rank; ++axis) {
    x = x.slice_axis(axis, range({}, {}, 1 + random() % 2));
    if (may_flip && random() % 3 == 0) x = x.flip(axis);
  }
  return x;
}

}  // namespace ndv::test
