// Test tensors in awkward places: between guard pages, with gaps, and with their axes scrambled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "ndview/view.hpp"
#include "support/guarded_bytes.hpp"

namespace ndv::test {

using Random = std::mt19937_64;

/// From `low` to `high`, both included.
inline index_t between(Random& random, index_t low, index_t high) {
  return low + static_cast<index_t>(random() % static_cast<std::uint64_t>(high - low + 1));
}

enum class Arrangement {
  dense,
  padded,     ///< contiguous rows, with gaps between them
  scrambled,  ///< axes in any order, with gaps, some reversed
  flipped,    ///< padded, with every axis but the last reversed
};

/// Strides, and the offset of each element in row-major order, worked out without the library.
struct Placement {
  Placement(const Shape& shape, Arrangement arrangement, Random& random) : strides(shape) {
    std::vector<int> order(shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const bool scrambles = arrangement == Arrangement::scrambled;
    if (scrambles) std::shuffle(order.begin(), order.end(), random);
    index_t stride = scrambles ? between(random, 1, 3) / 3 + 1 : 1;
    for (const int axis : order) {
      const bool reversed = scrambles ? between(random, 0, 3) == 0
                                      : arrangement == Arrangement::flipped && axis != order[0];
      const index_t distance = stride * std::max<index_t>(shape[axis] - 1, 0);
      strides[axis] = reversed ? -stride : stride;
      first += reversed ? distance : 0;
      span += distance;
      stride = stride * std::max<index_t>(shape[axis], 1) +
               (arrangement == Arrangement::dense ? 0 : between(random, 0, 2));
    }
  }

  [[nodiscard]] std::vector<index_t> offsets(const Shape& shape) const {
    std::vector<index_t> offsets{first};
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const index_t extent = shape[axis];
      const index_t step = strides[axis];
      std::vector<index_t> finer(offsets.size() * static_cast<std::size_t>(extent));
      index_t* next = finer.data();
      for (const index_t offset : offsets) {
        for (index_t i = 0; i < extent; ++i) *next++ = offset + i * step;
      }
      offsets.swap(finer);
    }
    return offsets;
  }

  Shape strides;
  index_t first = 0;
  index_t span = 1;
};

/// A tensor between guard pages. Its gaps are all ones: NaN to a kernel that reads them.
template <class T>
class Placed {
 public:
  Placed(const Shape& shape, Arrangement arrangement, Random& random)
      : placement_(shape, arrangement, random),
        bytes_(static_cast<std::size_t>(placement_.span) * sizeof(T)),
        memory_(bytes_, between(random, 0, 3) != 0),
        data_(reinterpret_cast<T*>(memory_.data())),
        offset_list_(placement_.offsets(shape)),
        offsets_(offset_list_.data()),
        view_(data_ + placement_.first, shape, placement_.strides) {
    std::memset(memory_.data(), 0xFF, bytes_);
  }

  [[nodiscard]] const TensorView<T>& view() const { return view_; }

  /// Element `i`, in row-major order.
  T& operator[](index_t i) const { return data_[offsets_[i]]; }

  /// Whether nothing wrote between the elements. It wipes them.
  bool gaps_survived() {
    if (placement_.span == view_.size()) return true;
    for (const index_t offset : offset_list_) {
      std::memset(static_cast<void*>(data_ + offset), 0xFF, sizeof(T));
    }
    return memory_.data()[0] == std::byte{0xFF} &&
           std::memcmp(memory_.data(), memory_.data() + 1, bytes_ - 1) == 0;
  }

 private:
  Placement placement_;
  std::size_t bytes_;
  GuardedBytes memory_;
  T* data_;
  std::vector<index_t> offset_list_;
  const index_t* offsets_;
  TensorView<T> view_;
};

}  // namespace ndv::test
