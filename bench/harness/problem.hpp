// What an implementation is asked to compute, and on which memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "harness/elements.hpp"

namespace bench {

using Index = std::int64_t;
using Shape = std::vector<Index>;

enum class Op : std::uint8_t { softmax, log_softmax, logsumexp, argmax, topk };

/// One operation along one axis of a contiguous tensor, seen as [outer, length, inner].
struct Problem {
  Op op = Op::softmax;
  DType dtype = DType::f32;
  Shape shape;
  int axis = 0;
  Index k = 0;

  [[nodiscard]] Index length() const { return *(shape.begin() + axis); }
  [[nodiscard]] Index outer() const { return product(shape.begin(), shape.begin() + axis); }
  [[nodiscard]] Index inner() const { return product(shape.begin() + axis + 1, shape.end()); }
  [[nodiscard]] Index lanes() const { return outer() * inner(); }
  [[nodiscard]] Index size() const { return lanes() * length(); }

  [[nodiscard]] bool reduces() const { return op == Op::logsumexp || op == Op::argmax; }
  [[nodiscard]] bool gives_values() const { return op != Op::argmax; }
  [[nodiscard]] bool gives_indices() const { return op == Op::argmax || op == Op::topk; }

  [[nodiscard]] Index output_length() const {
    if (op == Op::topk) {
      return k;
    }
    return reduces() ? 1 : length();
  }
  [[nodiscard]] Index output_size() const { return lanes() * output_length(); }
  [[nodiscard]] Shape output_shape() const {
    Shape result = shape;
    if (reduces()) {
      result.erase(result.begin() + axis);
    } else {
      *(result.begin() + axis) = output_length();
    }
    return result;
  }

  [[nodiscard]] std::size_t bytes(Index elements) const {
    return static_cast<std::size_t>(elements) * size_of(dtype);
  }

  /// Where element `i` of `lane` lies in a tensor whose axis has `extent` elements.
  [[nodiscard]] static Index offset(Index lane, Index i, Index extent, Index inner) {
    return (((lane / inner * extent) + i) * inner) + (lane % inner);
  }

 private:
  static Index product(Shape::const_iterator first, Shape::const_iterator last) {
    return std::accumulate(first, last, Index{1}, std::multiplies{});
  }
};

/// A problem with its buffers. An output that the operation does not give is null.
struct Task : Problem {
  void* input = nullptr;  ///< Never written; not const because the peers' interfaces are not.
  void* values = nullptr;
  Index* indices = nullptr;
};

/// Computes a task once. This is all that is timed.
using Call = std::function<void()>;

}  // namespace bench
