// What a careful programmer writes with the standard library and no intrinsics, given -O3 and
// -march=native. It validates nothing and ignores NaN.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

#include "peers/implementation.hpp"

namespace bench {
namespace {

/// Adjacent lanes of an inner axis are worked on together, in loops that the compiler vectorises.
constexpr std::size_t tile_width = 1024;

/// Fewer lanes than this fill no vector, and are faster one at a time.
constexpr std::size_t min_tile_width = 8;

/// A width or stride of 1 known when compiling, so that the loops over it vanish.
using One = std::integral_constant<std::size_t, 1>;

/// `width` adjacent lanes of `length` elements that lie `stride` apart.
template <class Width, class Stride>
struct Tile {
  static constexpr std::size_t max_width = std::is_same_v<Width, One> ? 1 : tile_width;

  std::size_t input_offset;
  std::size_t output_offset;
  std::size_t length;
  Width width;
  Stride stride;
};

template <class Tile, class T>
using PerColumn = std::array<T, Tile::max_width>;

template <class Width, class Stride, class Kernel>
Call tile_with(const Task& task, Stride inner, Kernel kernel) {
  using Piece = Tile<Width, Stride>;
  const auto outer = static_cast<std::size_t>(task.outer());
  const auto length = static_cast<std::size_t>(task.length());
  const auto output_length = static_cast<std::size_t>(task.output_length());
  return [=]() mutable {
    for (std::size_t slab = 0; slab < outer; ++slab) {
      for (std::size_t column = 0; column < inner; column += Piece::max_width) {
        Piece tile{(slab * length * inner) + column,
                   (slab * output_length * inner) + column,
                   length,
                   {},
                   inner};
        if constexpr (Piece::max_width > 1) {
          tile.width = std::min(Piece::max_width, inner - column);
        }
        kernel(tile);
      }
    }
  };
}

template <class Kernel>
Call for_each_tile(const Task& task, const Kernel& kernel) {
  const auto inner = static_cast<std::size_t>(task.inner());
  if (inner == 1) {
    return tile_with<One>(task, One{}, kernel);
  }
  return inner < min_tile_width ? tile_with<One>(task, inner, kernel)
                                : tile_with<std::size_t>(task, inner, kernel);
}

/// Calls `body(i, column, offset)` for each element, in memory order.
template <class Tile, class Body>
void for_each_element(const Tile& tile, const Body& body) {
  for (std::size_t i = 0; i < tile.length; ++i) {
    for (std::size_t column = 0; column < tile.width; ++column) {
      body(i, column, (i * tile.stride) + column);
    }
  }
}

template <Op Kind, class T, class Tile>
void normalise(const T* __restrict x, T* __restrict out, const Tile& tile) {
  // A narrow output cannot hold the exponentials between passes without a second rounding.
  constexpr bool stores_exps = Kind == Op::softmax && std::is_same_v<T, Wide<T>>;
  PerColumn<Tile, Wide<T>> max;
  PerColumn<Tile, Wide<T>> total;
  for (std::size_t c = 0; c < tile.width; ++c) {
    max[c] = widen(x[c]);
    total[c] = 0;
  }
  for_each_element(tile, [&](auto, auto c, auto at) { max[c] = std::max(max[c], widen(x[at])); });
  for_each_element(tile, [&](auto, auto c, auto at) {
    const Wide<T> exp = std::exp(widen(x[at]) - max[c]);
    total[c] += exp;
    if constexpr (stores_exps) {
      out[at] = exp;
    }
  });
  for (std::size_t c = 0; c < tile.width; ++c) {
    total[c] = Kind == Op::softmax ? 1 / total[c] : std::log(total[c]);
  }

  if constexpr (Kind == Op::logsumexp) {
    for (std::size_t c = 0; c < tile.width; ++c) {
      out[c] = T(max[c] + total[c]);
    }
  } else {
    for_each_element(tile, [&](auto, auto c, auto at) {
      if constexpr (stores_exps) {
        out[at] *= total[c];
      } else if constexpr (Kind == Op::softmax) {
        out[at] = T(std::exp(widen(x[at]) - max[c]) * total[c]);
      } else {
        out[at] = T(widen(x[at]) - max[c] - total[c]);
      }
    });
  }
}

template <class T, class Tile>
void argmax(const T* __restrict x, Index* __restrict out, const Tile& tile) {
  PerColumn<Tile, Wide<T>> max;
  PerColumn<Tile, std::uint32_t> where;  // Twice as many to a vector as 64-bit indices.
  for (std::size_t c = 0; c < tile.width; ++c) {
    max[c] = widen(x[c]);
    where[c] = 0;
  }
  for_each_element(tile, [&](auto i, auto c, auto at) {
    const Wide<T> value = widen(x[at]);
    const auto index = static_cast<std::uint32_t>(i);
    const bool better = value > max[c];
    if constexpr (Tile::max_width == 1) {
      where[c] = better ? index : where[c];
    } else {
      // GCC turns the plain form into masked stores behind a branch that is often mispredicted.
      where[c] = std::max(where[c], index * better);
    }
    max[c] = std::max(max[c], value);
  });
  std::copy_n(where.begin(), std::size_t{tile.width}, out);
}

template <class T, class Tile>
void topk(const T* x, T* values, Index* indices, const Tile& tile, Index k,
          std::vector<std::uint32_t>& order) {
  for (std::size_t c = 0; c < tile.width; ++c) {
    const auto element = [&](std::size_t i) { return x[(i * tile.stride) + c]; };
    std::iota(order.begin(), order.end(), 0U);
    std::partial_sort(order.begin(), order.begin() + k, order.end(),
                      [&](auto a, auto b) { return widen(element(a)) > widen(element(b)); });
    for (std::size_t i = 0; i < static_cast<std::size_t>(k); ++i) {
      values[(i * tile.stride) + c] = element(order[i]);
      indices[(i * tile.stride) + c] = order[i];
    }
  }
}

template <Op Kind, class T>
Call prepare_normalise(const Task& task) {
  if constexpr (std::is_integral_v<T>) {
    return {};
  } else {
    return for_each_tile(task, [x = static_cast<const T*>(task.input),
                                out = static_cast<T*>(task.values)](const auto& tile) {
      normalise<Kind>(x + tile.input_offset, out + tile.output_offset, tile);
    });
  }
}

template <class T>
Call prepare_as(const Task& task) {
  const auto* const x = static_cast<const T*>(task.input);
  auto* const values = static_cast<T*>(task.values);
  Index* const indices = task.indices;
  switch (task.op) {
    case Op::softmax:
      return prepare_normalise<Op::softmax, T>(task);
    case Op::log_softmax:
      return prepare_normalise<Op::log_softmax, T>(task);
    case Op::logsumexp:
      return prepare_normalise<Op::logsumexp, T>(task);
    case Op::argmax:
      return for_each_tile(task, [=](const auto& tile) {
        argmax(x + tile.input_offset, indices + tile.output_offset, tile);
      });
    case Op::topk:
      break;
  }
  std::vector<std::uint32_t> order(static_cast<std::size_t>(task.length()));
  return for_each_tile(task, [=, k = task.k](const auto& tile) mutable {
    topk(x + tile.input_offset, values + tile.output_offset, indices + tile.output_offset, tile, k,
         order);
  });
}

Call prepare(const Task& task) {
  return visit(task.dtype, [&]<class T>(T) { return prepare_as<T>(task); });
}

}  // namespace

const Implementation bench_peer{.prepare = prepare};

}  // namespace bench
