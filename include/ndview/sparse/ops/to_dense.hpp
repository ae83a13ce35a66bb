// to_dense and to_dense_into.
#pragma once

#include <concepts>

#include "ndview/core/view/copy.hpp"
#include "ndview/sparse/formats/base.hpp"
#include "ndview/sparse/formats/footprints.hpp"
#include "ndview/sparse/lanes/memory.hpp"
#include "ndview/sparse/lanes/scatter.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// Calls `write(element, value)` for each stored entry, and its element of a dense tensor.
template <class T, class Int, class Write>
void pair_with_dense(T* out, const Layout& layout, const Stored<const T, Int>& stored,
                     Write write) {
  const Pattern<Int>& pattern = stored.pattern;
  const UnitValues<const T> values = stored.values;
  if (pattern.unit_size() == 1) {
    scatter_units(
        pattern, {layout.strides, layout.strides},
        [=](index_t /*unit*/, index_t offset) -> T& { return out[offset]; },
        [=](T& element, index_t unit, index_t /*offset*/) { write(element, values(unit)); });
    return;
  }
  const index_t height = pattern.height;
  const index_t width = pattern.width;
  const index_t down = layout.stride(0);
  const index_t across = layout.stride(1);
  pattern.project({{height, 0}, {0, width}}, [=](index_t unit, index_t top, index_t left) {
    for (index_t row = 0; row < height; ++row) {
      T* const line = out + (top + row) * down + left * across;
      for (index_t i = 0; i < width; ++i) write(line[i * across], values(unit, row, i));
    }
  });
}

/// Writes the stored entries to a dense tensor of zeros.
template <class T, class Int>
void scatter_entries(T* out, const Layout& layout, const Stored<const T, Int>& stored) {
  if (stored.pattern.order == Order::coalesced) {
    // Reading a fresh page before writing it would fault twice.
    pair_with_dense(out, layout, stored, [](T& element, T value) { element = value; });
  } else {
    pair_with_dense(out, layout, stored,
                    [](T& element, T value) { element = added(element, value); });
  }
}

template <class T, class Int>
Tensor<T> densified(const char* operation, const Stored<const T, Int>& stored) {
  Tensor<T> result = allocate_zeroed_array<T>(operation, stored.pattern.shape);
  scatter_entries(result.data(), layout_of(result), stored);
  return result;
}

template <class T, class Int>
void write_dense(const char* operation, const TensorView<T>& out,
                 const Stored<const T, Int>& stored) {
  const SparseFootprints in(stored);
  produce<T>(operation, out, stored.pattern.shape, {in.values(), in.indices(), in.offsets()},
             [&](const TensorView<T>& target) {
               fill(target, T{});
               scatter_entries(target.data(), layout_of(target), stored);
             });
}

/// `out` as the view that an operation writes elements of type `T` to.
template <class T, Dense Out>
TensorView<T> output_view(const Out& out) {
  static_assert(std::same_as<value_t<Out>, T>,
                "the output must have the input's element type; to change it, use cast");
  return Access::make<TensorView<T>>(layout_of(out), writable_data(out));
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A contiguous tensor with the entries of `s`, duplicates added up, and 0 everywhere else.
template <detail::Sparse S>
[[nodiscard]] Tensor<typename S::value_type> to_dense(const S& s) {
  return detail::densified("to_dense", detail::stored_of(s));
}

/// `to_dense`, written to `out`, which has the shape and element type of `s` and any strides.
template <detail::Dense Out, detail::Sparse S>
void to_dense_into(const Out& out, const S& s) {
  detail::write_dense("to_dense_into", detail::output_view<typename S::value_type>(out),
                      detail::stored_of(s));
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
