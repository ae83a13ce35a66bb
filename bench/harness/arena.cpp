#include "harness/arena.hpp"

#include <algorithm>
#include <new>

namespace bench {
namespace {

// What inference runtimes align their tensors to.
constexpr std::align_val_t cache_line{64};

}  // namespace

void Arena::Free::operator()(void* memory) const { ::operator delete(memory, cache_line); }

Arena::Buffer Arena::allocate(std::size_t bytes) {
  return Buffer(bytes == 0 ? nullptr : ::operator new(bytes, cache_line));
}

Arena::Arena(const Problem& problem, Pattern pattern)
    : value_bytes_(problem.gives_values() ? problem.bytes(problem.output_size()) : 0),
      index_bytes_(problem.gives_indices()
                       ? static_cast<std::size_t>(problem.output_size()) * sizeof(Index)
                       : 0),
      input_(allocate(problem.bytes(problem.size()))),
      values_(allocate(value_bytes_)),
      indices_(allocate(index_bytes_)),
      task_{problem, input_.get(), values_.get(), static_cast<Index*>(indices_.get())} {
  fill_input(task_, pattern);
}

void Arena::spoil_outputs() const {
  // All ones is NaN in every float type, and -1 as an index.
  std::fill_n(static_cast<std::byte*>(values_.get()), value_bytes_, std::byte{0xFF});
  std::fill_n(static_cast<std::byte*>(indices_.get()), index_bytes_, std::byte{0xFF});
}

}  // namespace bench
