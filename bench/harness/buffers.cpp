#include "harness/buffers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <random>
#include <vector>

namespace bench {
namespace {

// What inference runtimes align their tensors to.
constexpr std::align_val_t cache_line{64};

// Drawing afresh for the largest shapes would take longer than racing on them, so draws repeat,
// with a prime period that no shape lines up with.
double normal_at(Index position) {
  constexpr std::size_t period = 1'048'583;
  static const std::vector<double> draws = [] {
    std::mt19937_64 engine(1);
    std::normal_distribution<double> normal(0.0, 4.0);
    std::vector<double> result(period);
    std::ranges::generate(result, [&] { return normal(engine); });
    return result;
  }();
  return draws[static_cast<std::size_t>(position) % period];
}

template <class T>
T to_element(double value) {
  if constexpr (std::is_integral_v<T>) {
    // Quantised so that the type's range spans eight standard deviations either way.
    constexpr double lowest = std::numeric_limits<T>::min();
    constexpr double highest = std::numeric_limits<T>::max();
    return static_cast<T>(std::lerp(lowest, highest, std::clamp(0.5 + (value / 64.0), 0.0, 1.0)));
  } else {
    return static_cast<T>(static_cast<Wide<T>>(value));
  }
}

}  // namespace

void Buffers::Free::operator()(void* memory) const { ::operator delete(memory, cache_line); }

Buffers::Buffer Buffers::allocate(std::size_t bytes) {
  return Buffer(bytes == 0 ? nullptr : ::operator new(bytes, cache_line));
}

Buffers::Buffers(const Problem& problem)
    : value_bytes_(problem.gives_values() ? problem.bytes(problem.output_size()) : 0),
      index_bytes_(problem.gives_indices()
                       ? static_cast<std::size_t>(problem.output_size()) * sizeof(Index)
                       : 0),
      input_(allocate(problem.bytes(problem.size()))),
      values_(allocate(value_bytes_)),
      indices_(allocate(index_bytes_)),
      task_{problem, input_.get(), values_.get(), static_cast<Index*>(indices_.get())} {
  visit(problem.dtype, [&]<class T>(T) {
    auto* const input = static_cast<T*>(task_.input);
    for (Index i = 0, size = problem.size(); i < size; ++i) input[i] = to_element<T>(normal_at(i));
  });
}

void Buffers::spoil_outputs() const {
  // All ones is NaN in every float type, and -1 as an index.
  std::fill_n(static_cast<std::byte*>(values_.get()), value_bytes_, std::byte{0xFF});
  std::fill_n(static_cast<std::byte*>(indices_.get()), index_bytes_, std::byte{0xFF});
}

}  // namespace bench
