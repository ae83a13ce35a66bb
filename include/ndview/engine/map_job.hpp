// What an element-wise kernel and its engine are asked to do.
#pragma once

#include "ndview/engine/erased_view.hpp"
#include "ndview/parallel/executor.hpp"

namespace ndv::detail {

inline constexpr int most_map_inputs = 3;

/// Rows of elements, `row_step` elements apart. Within a row they are contiguous, or all one.
struct MapInput {
  const void* data = nullptr;
  index_t row_step = 0;
  bool is_constant = false;

  template <class T>
  [[nodiscard]] NDVIEW_INLINE const T* row(index_t index) const {
    return static_cast<const T*>(data) + index * row_step;
  }
};

/// `rows` runs of `count` elements. The output is contiguous within a row, and is the same elements
/// as an input or shares no memory with it.
struct MapJob {
  index_t rows;
  index_t count;
  void* out;
  index_t out_row_step;
  MapInput in[most_map_inputs];
};

using MapKernel = void (*)(const MapJob&);

/// An array, and how its elements become the kernel's or the kernel's results become its elements.
struct MapOperand {
  ErasedView view = {};
  index_t kernel_bytes = 0;
  /// Null if the kernel takes the elements as they are.
  void (*convert)(void* out, const void* in, index_t count) = nullptr;
};

/// The output, which is not empty, and then the inputs, which broadcast to it.
struct MapCall {
  MapKernel kernel;
  const Executor& executor;
  MapOperand operands[1 + most_map_inputs];
};

}  // namespace ndv::detail
