// ONNX Runtime's sparse tensors: COO, CSR and block-sparse.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>

#include "ndview/interop/onnxruntime/dense.hpp"
#include "ndview/sparse/views.hpp"

namespace ndv {

// ONNX Runtime insists that B blocks of h by w have values of shape [h, w, B] and indices of shape
// [2, B], but documents [B, h, w] and [B, 2], and reads neither. So only the caller can know how
// the two buffers are ordered.

/// The order of a block-sparse value's elements in memory.
enum class OrtBlockValues {
  block_by_block,       ///< [B, h, w], as documented
  block_index_fastest,  ///< [h, w, B], as the enforced shape says
};

/// The order of a block-sparse value's coordinates, which count blocks, in memory.
enum class OrtBlockIndices {
  pairs,              ///< [B, 2], as documented
  rows_then_columns,  ///< [2, B], as the enforced shape says
};

namespace detail::inline NDVIEW_BUILD {

/// A sparse value of `T`s, checked.
template <SparseElement T>
class OrtSparseReader {
 public:
  explicit OrtSparseReader(const OrtValue* value) : value_(value) {
    check_ort_kind(operation, value, ONNX_TYPE_SPARSETENSOR);
    if (value_.GetSparseFormat() == ORT_SPARSE_UNDEFINED) {
      fail(ErrorKind::argument, operation, {"the value has no indices yet"});
    }
    shape_ = ort_shape(operation, value_.GetTensorTypeAndShapeInfo());
    const Ort::TensorTypeAndShapeInfo values = value_.GetSparseTensorValuesTypeAndShapeInfo();
    values_shape_ = ort_shape(operation, values);
    const DType dtype = ort_dtype(operation, values.GetElementType());
    if (dtype != dtype_of<T>) {
      fail(ErrorKind::dtype, operation,
           {"the elements of shape ", shape_, " are ", dtype_name(dtype), ", not ",
            dtype_name(dtype_of<T>)});
    }
    values_ =
        TensorView<const T>(value_.template GetSparseTensorValues<T>(), values_shape_).flatten();
  }

  [[nodiscard]] bool is_csr() const { return value_.GetSparseFormat() == ORT_SPARSE_CSRC; }

  [[nodiscard]] CooView<const T> coo() const {
    check_format(ORT_SPARSE_COO);
    const auto all = indices<index_t>(ORT_SPARSE_COO_INDICES);
    // The runtime tells the two forms apart by their length too.
    if (all.size() == values_.size()) return {shape_, all, values_};
    return {shape_, all.reshape({-1, 2}), values_};
  }

  [[nodiscard]] CsrView<const T> csr() const {
    check_format(ORT_SPARSE_CSRC);
    auto row_offsets = indices<index_t>(ORT_SPARSE_CSR_OUTER_INDICES);
    // Without values the runtime keeps no offsets either.
    static constexpr index_t zero = 0;
    if (values_.empty()) row_offsets = TensorView<const index_t>(&zero, {shape_[0] + 1}, {0});
    return {shape_, row_offsets, indices<index_t>(ORT_SPARSE_CSR_INNER_INDICES), values_};
  }

  [[nodiscard]] BlockView<const T, std::int32_t> blocks(OrtBlockValues value_order,
                                                        OrtBlockIndices index_order) const {
    check_format(ORT_SPARSE_BLOCK_SPARSE);
    const auto all = indices<std::int32_t>(ORT_SPARSE_BLOCK_SPARSE_INDICES);
    // Without values the runtime keeps no block shape.
    if (values_.empty()) return {shape_, all.reshape({0, 2}), values_.reshape({0, 1, 1})};
    const index_t height = values_shape_[0];
    const index_t width = values_shape_[1];
    return {shape_,
            index_order == OrtBlockIndices::pairs ? all.reshape({-1, 2})
                                                  : all.reshape({2, -1}).transpose(),
            value_order == OrtBlockValues::block_by_block
                ? values_.reshape({-1, height, width})
                : values_.reshape({height, width, -1}).permute({2, 0, 1})};
  }

 private:
  static constexpr const char* operation = "from_ort_sparse";

  void check_format(OrtSparseFormat wanted) const {
    const OrtSparseFormat format = value_.GetSparseFormat();
    if (format == wanted) return;
    const auto advice = [format] {
      switch (format) {
        case ORT_SPARSE_COO:
          return "is COO; ask for SparseFormat::coo";
        case ORT_SPARSE_CSRC:
          return "is CSR; ask for SparseFormat::csr";
        default:
          return "is block-sparse, which has several readings; pass an OrtBlockValues and an "
                 "OrtBlockIndices";
      }
    };
    fail(ErrorKind::layout, operation, {"the value of shape ", shape_, " ", advice()});
  }

  template <class Int>
  [[nodiscard]] TensorView<const Int> indices(OrtSparseIndicesFormat kind) const {
    if (values_.empty()) return {};
    std::size_t count = 0;
    const Int* const data = value_.template GetSparseTensorIndicesData<Int>(kind, count);
    return {data, {count}};
  }

  Ort::ConstValue value_;
  Shape shape_;
  Shape values_shape_;
  TensorView<const T> values_;
};

/// `view` itself, unless `value` is a temporary: then the `Kept` form, which takes it over.
template <template <class, class> class Kept, Sparse View, OrtValueLike V>
auto kept_if_temporary(const View& view, V&& value) {
  static_assert(!std::same_as<V, const Ort::Value>,
                "a const temporary can be neither viewed nor taken over: name the value");
  if constexpr (std::same_as<V, Ort::Value>) {
    return Kept<typename View::element_type, typename View::index_type>(
        view, std::make_shared<Ort::Value>(std::forward<V>(value)));
  } else {
    return view;
  }
}

/// `x` as the contiguous array of `To` that the runtime wants: itself, with no owner, or a copy.
template <class To, Dense X>
Tensor<const To> ort_array(const Shape& dense_shape, const X& x) {
  if constexpr (dtype_of<To> == dtype_of<value_t<X>>) {
    // `long` and `long long` may both be int64.
    const TensorView<const To> same = AnyView(x).as<const To>();
    if (same.is_contiguous()) return {same, nullptr};
    return clone(same);
  } else {
    const Tensor<To> copy = allocate<To>("to_ort_sparse", x.shape());
    To* next = copy.data();
    for (const index_t index : x.flat()) {
      check_fits<To>("to_ort_sparse", dense_shape, index);
      *next++ = static_cast<To>(index);
    }
    return copy;
  }
}

/// The runtime takes coordinates for a matrix only, and row-major numbers at any rank.
template <class T, class Int>
Tensor<const index_t> ort_coo_indices(const CooView<T, Int>& s) {
  if (s.has_linear_indices() || s.rank() == 1 || s.rank() == 2) {
    return ort_array<index_t>(s.shape(), s.indices());
  }
  const Pattern<Int> pattern = stored_of(s).pattern;
  const Tensor<index_t> linear = allocate<index_t>("to_ort_sparse", {s.nnz()});
  for (index_t entry = 0; entry < s.nnz(); ++entry) linear(entry) = pattern.key(entry);
  return linear;
}

/// Makes one sparse value, over the given arrays or over copies of them.
class OrtSparseWriter {
 public:
  /// `values` is contiguous, and `values_shape` is the shape that the runtime is told.
  OrtSparseWriter(const Shape& shape, AnyTensor values, const Shape& values_shape, bool may_borrow)
      : shape_(shape),
        values_(std::move(values)),
        values_shape_(values_.empty() ? Shape{0} : values_shape),
        type_(ort_type_to_create("to_ort_sparse", values_.dtype())),
        may_borrow_(may_borrow) {}

  [[nodiscard]] Ort::Value coo(const Tensor<const index_t>& indices) const {
    const bool borrows = can_borrow(indices);
    Ort::Value value = create(borrows);
    if (borrows) {
      value.UseCooIndices(lent(indices), length(indices));
    } else {
      value.FillSparseTensorCoo(ort_host_memory(), values(), indices.data(), length(indices));
    }
    return value;
  }

  [[nodiscard]] Ort::Value csr(const Tensor<const index_t>& row_offsets,
                               const Tensor<const index_t>& columns) const {
    const bool borrows = can_borrow(row_offsets) && can_borrow(columns);
    Ort::Value value = create(borrows);
    if (borrows) {
      value.UseCsrIndices(lent(columns), length(columns), lent(row_offsets), length(row_offsets));
    } else {
      value.FillSparseTensorCsr(ort_host_memory(), values(), columns.data(), length(columns),
                                row_offsets.data(), length(row_offsets));
    }
    return value;
  }

  [[nodiscard]] Ort::Value blocks(const Tensor<const std::int32_t>& coords) const {
    const Shape coords_shape = values_.empty() ? Shape{0} : Shape{2, coords.size() / 2};
    const bool borrows = can_borrow(coords);
    Ort::Value value = create(borrows);
    if (borrows) {
      value.UseBlockSparseIndices(described(coords_shape), lent(coords));
    } else {
      value.FillSparseTensorBlockSparse(ort_host_memory(), values(), described(coords_shape),
                                        coords.data());
    }
    return value;
  }

 private:
  static Ort::Value::Shape described(const Shape& shape) { return {shape.data(), shape.size()}; }

  /// The runtime only reads the arrays that it is lent.
  template <class Int>
  static Int* lent(const Tensor<const Int>& array) {
    return const_cast<Int*>(array.data());
  }

  /// Without values there must be no indices, not even row offsets.
  [[nodiscard]] std::size_t length(const AnyView& indices) const {
    return values_.empty() ? 0 : static_cast<std::size_t>(indices.size());
  }

  /// An array with an owner is a copy made on the way here, which the value would outlive.
  [[nodiscard]] bool can_borrow(const AnyTensor& indices) const {
    return values_.empty() || (may_borrow_ && !values_.owner() && !indices.owner());
  }

  [[nodiscard]] Ort::Value::OrtSparseValuesParam values() const {
    return {values_shape_.data(), values_shape_.size(), {values_.data()}};
  }

  [[nodiscard]] Ort::Value create(bool borrows) const {
    if (!borrows) {
      return Ort::Value::CreateSparseTensor(Ort::AllocatorWithDefaultOptions(), described(shape_),
                                            type_);
    }
    return Ort::Value::CreateSparseTensor(ort_host_memory(), const_cast<void*>(values_.data()),
                                          described(shape_), described(values_shape_), type_);
  }

  Shape shape_;
  AnyTensor values_;
  Shape values_shape_;
  ONNXTensorElementDataType type_;
  bool may_borrow_;
};

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A read-only CooView or CsrView of a sparse value in host memory, which is not checked. An error
/// if it has another format or element type. A temporary `Ort::Value` is taken over, and gives a
/// Coo or Csr.
template <SparseElement T, SparseFormat Format, detail::OrtValueLike V>
[[nodiscard]] auto from_ort_sparse(V&& value) {
  static_assert(Format == SparseFormat::coo || Format == SparseFormat::csr,
                "for blocks, write from_ort_sparse<T>(value, OrtBlockValues, OrtBlockIndices)");
  const detail::OrtSparseReader<std::remove_const_t<T>> reader(value);
  if constexpr (Format == SparseFormat::coo) {
    return detail::kept_if_temporary<Coo>(reader.coo(), std::forward<V>(value));
  } else {
    return detail::kept_if_temporary<Csr>(reader.csr(), std::forward<V>(value));
  }
}

/// Whichever of those two the value is, as a `std::variant`.
template <SparseElement T, detail::OrtValueLike V>
[[nodiscard]] auto from_ort_sparse(V&& value) {
  using Either = std::variant<decltype(from_ort_sparse<T, SparseFormat::coo>(std::declval<V>())),
                              decltype(from_ort_sparse<T, SparseFormat::csr>(std::declval<V>()))>;
  if (detail::OrtSparseReader<std::remove_const_t<T>>(value).is_csr()) {
    return Either(from_ort_sparse<T, SparseFormat::csr>(std::forward<V>(value)));
  }
  return Either(from_ort_sparse<T, SparseFormat::coo>(std::forward<V>(value)));
}

/// A read-only BlockView of a block-sparse value, whose buffers are ordered as the caller says. A
/// temporary `Ort::Value` is taken over, and gives a Block.
template <SparseElement T, detail::OrtValueLike V>
[[nodiscard]] auto from_ort_sparse(V&& value, OrtBlockValues value_order,
                                   OrtBlockIndices index_order) {
  const detail::OrtSparseReader<std::remove_const_t<T>> reader(value);
  return detail::kept_if_temporary<Block>(reader.blocks(value_order, index_order),
                                          std::forward<V>(value));
}

/// A sparse value with the entries of a COO or CSR tensor, in their order. It borrows the arrays if
/// they are contiguous, with int64 indices, and coordinates at rank 1 or 2 only. Otherwise, and for
/// a temporary Coo or Csr, it owns copies.
template <detail::Sparse S>
[[nodiscard]] Ort::Value to_ort_sparse(S&& s) {
  using Type = std::remove_cvref_t<S>;
  static_assert(Type::format() == SparseFormat::coo || Type::format() == SparseFormat::csr,
                "for blocks, write to_ort_sparse(block_view, OrtBlockValues, OrtBlockIndices)");
  const auto values = detail::ort_array<typename Type::value_type>(s.shape(), s.values());
  const detail::OrtSparseWriter writer(s.shape(), values, {s.nnz()}, !detail::TemporaryOwner<S>);
  if constexpr (Type::format() == SparseFormat::coo) {
    return writer.coo(detail::ort_coo_indices(s));
  } else {
    return writer.csr(detail::ort_array<index_t>(s.shape(), s.row_offsets()),
                      detail::ort_array<index_t>(s.shape(), s.columns()));
  }
}

/// A block-sparse value whose buffers are ordered as the caller says. It borrows arrays that are
/// already so, with int32 coordinates. Otherwise, and for a temporary Block, it owns copies.
template <detail::Sparse S>
[[nodiscard]] Ort::Value to_ort_sparse(S&& s, OrtBlockValues value_order,
                                       OrtBlockIndices index_order) {
  using Type = std::remove_cvref_t<S>;
  static_assert(Type::format() == SparseFormat::block,
                "ONNX Runtime keeps a coordinate pair for each block: use to_block first");
  const auto blocks_last = s.blocks().permute({1, 2, 0});
  const auto values = detail::ort_array<typename Type::value_type>(
      s.shape(), value_order == OrtBlockValues::block_by_block ? s.blocks() : blocks_last);
  const auto coords = detail::ort_array<std::int32_t>(
      s.shape(),
      index_order == OrtBlockIndices::pairs ? s.block_coords() : s.block_coords().transpose());
  return detail::OrtSparseWriter(s.shape(), values, blocks_last.shape(), !detail::TemporaryOwner<S>)
      .blocks(coords);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
