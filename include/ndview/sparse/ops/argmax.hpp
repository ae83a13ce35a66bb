// argmax, argmin, max_with_index and min_with_index of a sparse tensor, and their `_stored` forms.
#pragma once

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/sparse/ops/convert.hpp"
#include "ndview/sparse/ops/search.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

/// A search along one axis, with its arguments checked.
template <bool Largest, class T, class Int>
class SparseSearch {
 public:
  SparseSearch(const char* operation, const Stored<const T, Int>& stored, index_t axis,
               const ArgmaxOptions& options, Unstored unstored)
      : operation_(operation),
        stored_(stored),
        options_(options),
        unstored_(unstored),
        axis_(checked_axis(operation, stored.pattern.shape, axis)),
        length_(stored.pattern.shape[axis_]),
        shape_(reduced_shape(stored.pattern.shape, axis_, options.keepdims)) {
    require_elements<Takes::ordered, T>();
    if (length_ > 0 || unstored == Unstored::masked) return;
    fail(ErrorKind::shape, operation,
         {"axis ", axis, " of shape ", stored.pattern.shape, " is empty"});
  }

  [[nodiscard]] Tensor<index_t> indices(T* values = nullptr) const {
    Tensor<index_t> result = allocate_array<index_t>(operation_, shape_);
    const LaneSearch<Largest, T> search{values, result.data(), unstored_, options_};
    search.run(stored_, axis_);
    return result;
  }

  [[nodiscard]] ValuesAndIndices<T> values_and_indices() const {
    const Tensor<T> values = allocate_array<T>(operation_, shape_);
    return {values, indices(values.data())};
  }

  template <Integer J>
  [[nodiscard]] Tensor<J> indices_as() const {
    check_holds_indices<J>(operation_, length_);
    return in_type<J>(indices());
  }

  template <Dense Indices>
  void write(const Indices& out) const {
    check_indices(operation_, "the output", out, shape_, length_);
    cast_into(out, indices());
  }

  template <Dense Values, Dense Indices>
  void write(const Values& values, const Indices& out) const {
    write_picked<T>(operation_, values, out, shape_, length_, [&] { return values_and_indices(); });
  }

 private:
  const char* operation_;
  Stored<const T, Int> stored_;
  const ArgmaxOptions& options_;
  Unstored unstored_;
  int axis_;
  index_t length_;
  Shape shape_;
};

template <bool Largest, Sparse S>
SparseSearch<Largest, typename S::value_type, typename S::index_type> sparse_search(
    const char* operation, const S& s, index_t axis, const ArgmaxOptions& options,
    Unstored unstored = Unstored::zero) {
  return {operation, stored_of(s), axis, options, unstored};
}

/// With linear indices, any tensor is one lane.
template <bool Largest, Sparse S>
index_t sparse_search_flat(const char* operation, const S& s) {
  if (s.size() == 0) fail(ErrorKind::shape, operation, {"shape ", s.shape(), " is empty"});
  const auto linear = to_format<SparseFormat::coo, index_t>({operation, Addressing::linear}, s);
  const CooView flat({s.size()}, linear.indices(), linear.values());
  return sparse_search<Largest>(operation, flat, 0, {}).indices().item();
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// `argmax(to_dense(s))`.
template <detail::Sparse S>
[[nodiscard]] index_t argmax(const S& s) {
  return detail::sparse_search_flat<true>("argmax", s);
}

/// `argmax(to_dense(s), axis)`: an unstored element is 0, and may win.
template <detail::Integer Int = index_t, detail::Sparse S>
[[nodiscard]] Tensor<Int> argmax(const S& s, Index axis, const ArgmaxOptions& options = {}) {
  return detail::sparse_search<true>("argmax", s, axis, options).template indices_as<Int>();
}

/// `argmax`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::Sparse S>
void argmax_into(const Out& out, const S& s, Index axis, const ArgmaxOptions& options = {}) {
  detail::sparse_search<true>("argmax_into", s, axis, options).write(out);
}

/// `max_with_index(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] ValuesAndIndices<typename S::value_type> max_with_index(
    const S& s, Index axis, const ArgmaxOptions& options = {}) {
  return detail::sparse_search<true>("max_with_index", s, axis, options).values_and_indices();
}

/// `max_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::Sparse S>
void max_with_index_into(const Values& values, const Indices& indices, const S& s, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::sparse_search<true>("max_with_index_into", s, axis, options).write(values, indices);
}

/// `argmin(to_dense(s))`.
template <detail::Sparse S>
[[nodiscard]] index_t argmin(const S& s) {
  return detail::sparse_search_flat<false>("argmin", s);
}

/// `argmin(to_dense(s), axis)`: an unstored element is 0, and may win.
template <detail::Integer Int = index_t, detail::Sparse S>
[[nodiscard]] Tensor<Int> argmin(const S& s, Index axis, const ArgmaxOptions& options = {}) {
  return detail::sparse_search<false>("argmin", s, axis, options).template indices_as<Int>();
}

/// `argmin`, written to `out`, whose integer type must be able to hold every index of the axis.
template <detail::Dense Out, detail::Sparse S>
void argmin_into(const Out& out, const S& s, Index axis, const ArgmaxOptions& options = {}) {
  detail::sparse_search<false>("argmin_into", s, axis, options).write(out);
}

/// `min_with_index(to_dense(s), axis)`.
template <detail::Sparse S>
[[nodiscard]] ValuesAndIndices<typename S::value_type> min_with_index(
    const S& s, Index axis, const ArgmaxOptions& options = {}) {
  return detail::sparse_search<false>("min_with_index", s, axis, options).values_and_indices();
}

/// `min_with_index`, written to `values` and `indices`.
template <detail::Dense Values, detail::Dense Indices, detail::Sparse S>
void min_with_index_into(const Values& values, const Indices& indices, const S& s, Index axis,
                         const ArgmaxOptions& options = {}) {
  detail::sparse_search<false>("min_with_index_into", s, axis, options).write(values, indices);
}

/// The position of the largest stored entry of each lane along `axis`, or -1 if it has none.
template <detail::Sparse S>
[[nodiscard]] Tensor<index_t> argmax_stored(const S& s, Index axis,
                                            const ArgmaxOptions& options = {}) {
  return detail::sparse_search<true>("argmax_stored", s, axis, options, detail::Unstored::masked)
      .indices();
}

/// The position of the smallest stored entry of each lane along `axis`, or -1 if it has none.
template <detail::Sparse S>
[[nodiscard]] Tensor<index_t> argmin_stored(const S& s, Index axis,
                                            const ArgmaxOptions& options = {}) {
  return detail::sparse_search<false>("argmin_stored", s, axis, options, detail::Unstored::masked)
      .indices();
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
