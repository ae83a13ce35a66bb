// Seeded random sparse tensors in every format, each with the dense tensor it stands for.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "ndview/core/view/copy.hpp"
#include "ndview/ops/arrange/create.hpp"
#include "ndview/sparse/formats/print.hpp"
#include "ndview/sparse/views.hpp"

namespace ndv::test {

/// Equal shapes and elements, with NaN equal to NaN.
template <class T>
testing::AssertionResult same_elements(const TensorView<const T>& actual,
                                       const TensorView<const T>& expected) {
  const auto same = [](const T& a, const T& b) { return a == b || (a != a && b != b); };
  if (actual.shape() == expected.shape() &&
      std::ranges::equal(actual.flat(), expected.flat(), same)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got " << actual.shape() << '\n'
                                     << actual << "\nnot " << expected.shape() << '\n'
                                     << expected;
}

template <class A, class B>
testing::AssertionResult same(const A& actual, const B& expected) {
  return same_elements<typename A::value_type>(actual, expected);
}

/// What a sparse tensor stands for, worked out as its arrays are made.
template <class T>
struct Truth {
  Tensor<T> dense;
  Tensor<int> times_stored;
};

/// Makes tensors that are sorted or not, with and without duplicates, from empty to full, over
/// contiguous or strided arrays. Their few distinct values make ties and stored zeros common.
template <class T, class I>
class RandomSparse {
 public:
  explicit RandomSparse(unsigned seed) : engine_(seed) {}

  /// Calls `check(s, truth)` with one tensor of each format.
  template <class Check>
  void for_each_format(Check check) {
    Shape any;
    for (index_t rank = 1 + below(4); rank > 0; --rank) any.push_back(extent(any.empty() ? 40 : 4));
    std::ranges::shuffle(any, engine_);
    draw(any, 1, 1);
    const bool is_linear = below(2) == 0;
    check(Coo(any, is_linear ? laid_out(places_, {count()}) : coordinates(), values()), truth_);

    draw({extent(below(4) == 0 ? 70 : 6), extent(below(2) == 0 ? 70 : 6)}, 1, 1);
    Tensor<I> offsets = sort_by_row();
    check(Csr(shape_, offsets, columns(), values()), truth_);

    draw({extent(5), extent(5)}, 1 + below(3), 1 + below(4));
    check(Block(shape_, coordinates(), blocks()), truth_);

    draw({extent(5), extent(5)}, 1 + below(4), 1 + below(3));
    offsets = sort_by_row();
    check(Bsr(shape_, offsets, columns(), blocks()), truth_);
  }

 private:
  index_t below(index_t limit) { return static_cast<index_t>(engine_() % 65536) % limit; }
  index_t extent(index_t most) { return below(30) == 0 ? 0 : 1 + below(most); }
  [[nodiscard]] index_t count() const { return std::ssize(places_); }

  T value() {
    if constexpr (std::numeric_limits<T>::has_infinity) {
      const T infinity = std::numeric_limits<T>::infinity();
      const T specials[] = {infinity, T(-infinity), std::numeric_limits<T>::quiet_NaN(), T(-0.0F)};
      if (has_specials_ && below(8) == 0) return specials[below(4)];
    }
    return static_cast<T>(lowest_ + below(5));
  }

  void draw(const Shape& grid, index_t height, index_t width) {
    grid_ = shape_ = grid;
    block_ = {height, width};
    if (grid.rank() == 2) shape_ = {grid[0] * height, grid[1] * width};
    has_specials_ = below(3) == 0;
    lowest_ = std::numeric_limits<T>::is_signed ? -below(6) : 0;
    const index_t percent = std::array{0, 1, 10, 30, 60, 90, 100}.data()[below(7)];
    const bool repeats = below(3) == 0;
    places_.clear();
    for (index_t place = 0; place < detail::element_count(grid); ++place) {
      if (below(100) >= percent) continue;
      places_.insert(places_.end(), repeats && below(4) == 0 ? 2 + engine_() % 2 : 1, place);
    }
    if (below(2) == 0) std::ranges::shuffle(places_, engine_);
  }

  /// `items` as a tensor that is contiguous, or else column-major with gaps and reversed.
  template <class Item, class From>
  Tensor<Item> laid_out(const std::vector<From>& items, const Shape& shape) {
    Tensor<Item> array = zeros<Item>(shape);
    if (below(2) == 0) {
      Shape padded = array.transpose().shape();
      padded.push_back(2);
      array = zeros<Item>(padded).select(-1, 1).transpose().flip(0);
    }
    std::ranges::transform(items, array.flat().begin(),
                           [](From x) { return static_cast<Item>(x); });
    return array;
  }
  Tensor<I> laid_out(const std::vector<index_t>& items, const Shape& shape) {
    return laid_out<I>(items, shape);
  }

  Tensor<I> coordinates() {
    std::vector<index_t> items;
    for (const index_t place : places_) {
      for (int axis = 0; axis < grid_.rank(); ++axis) {
        items.push_back(place / detail::element_count(grid_, axis + 1) % grid_[axis]);
      }
    }
    return laid_out(items, {count(), grid_.rank()});
  }

  Tensor<I> sort_by_row() {
    const auto row_of = [&](index_t place) { return place / grid_[1]; };
    std::vector<index_t> by_row;
    std::vector<index_t> offsets{0};
    for (index_t row = 0; row < grid_[0]; ++row) {
      for (const index_t place : places_) {
        if (row_of(place) == row) by_row.push_back(place);
      }
      offsets.push_back(std::ssize(by_row));
    }
    places_ = by_row;
    return laid_out(offsets, {offsets.size()});
  }

  Tensor<I> columns() { return coordinates().select(1, 1); }
  Tensor<T> values() { return blocks().select(2, 0).select(1, 0); }

  Tensor<T> blocks() {
    truth_ = {zeros<T>(shape_), zeros<int>(shape_)};
    std::vector<T> items;
    for (const index_t place : places_) {
      for (index_t i = 0; i < block_[0] * block_[1]; ++i) {
        index_t flat = place;
        if (grid_.rank() == 2) {
          const index_t row = place / grid_[1] * block_[0] + i / block_[1];
          flat = row * shape_[1] + place % grid_[1] * block_[1] + i % block_[1];
        }
        items.push_back(value());
        T& sum = truth_.dense.data()[flat];
        sum = static_cast<T>(sum + items.back());
        ++truth_.times_stored.data()[flat];
      }
    }
    return laid_out<T>(items, {count(), block_[0], block_[1]});
  }

  std::mt19937 engine_;
  Shape grid_;
  Shape block_;
  Shape shape_;
  bool has_specials_ = false;
  index_t lowest_ = 0;
  std::vector<index_t> places_;
  Truth<T> truth_;
};

/// Calls `check(s, truth)` with `rounds` random tensors of each format, up to the first failure.
template <class T, class I, class Check>
void for_each_sample(unsigned rounds, Check check) {
  for (unsigned seed = 0; seed < rounds && !testing::Test::HasFailure(); ++seed) {
    RandomSparse<T, I>(seed).for_each_format([&](const auto& s, const Truth<T>& truth) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", format " << s.format());
      check(s, truth);
    });
  }
}

}  // namespace ndv::test
