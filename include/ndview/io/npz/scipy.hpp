// Sparse tensors as the members of a .npz file, in the form of `scipy.sparse.save_npz`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndview/io/npz/codec.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/sparse/ops/convert.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// The members of such a file, each checked as it is asked for.
class ScipyMembers {
 public:
  ScipyMembers(const OpenedFile& file, const NpzOptions& options)
      : context_(file.context), members_(decode_npz(file, options)) {}

  [[nodiscard]] bool contains(std::string_view name) const { return members_.contains(name); }

  [[nodiscard]] const AnyTensor& array(std::string_view name, int rank) const {
    const auto found = members_.find(name);
    if (found == members_.end()) {
      fail(ErrorKind::format, context_,
           {"this is not a sparse tensor of SciPy's: it has no member ", in_quotes(name),
            "; for dense arrays use load_npz"});
    }
    const AnyTensor& x = found->second;
    if (x.rank() != rank) {
      fail(ErrorKind::format, context_,
           {in_quotes(name), " has shape ", x.shape(), ", but must have ", rank, " axes"});
    }
    return x;
  }

  template <class T>
  [[nodiscard]] Tensor<T> typed(std::string_view name, int rank) const {
    const AnyTensor& x = array(name, rank);
    if (x.dtype() != dtype_of<T>) {
      fail(ErrorKind::dtype, context_,
           {in_quotes(name), " holds ", dtype_name(x.dtype()), ", not ", dtype_name(dtype_of<T>)});
    }
    return x.is_contiguous() ? x.as<T>() : clone(x.as<T>());
  }

  [[nodiscard]] Tensor<index_t> integers(std::string_view name, int rank = 1) const {
    if (array(name, rank).dtype() != DType::int32) return typed<index_t>(name, rank);
    return cast<index_t>(typed<std::int32_t>(name, rank));
  }

  /// [nnz, rank]. Only a matrix has them as `row` and `col`.
  [[nodiscard]] Tensor<index_t> coordinates() const {
    if (contains("coords")) return clone(integers("coords", 2).transpose());
    const Tensor<index_t> rows = integers("row");
    const Tensor<index_t> columns = integers("col");
    check_shape(context_, "'col'", columns.shape(), rows.shape());
    Tensor<index_t> pairs = allocate<index_t>(context_, {rows.size(), 2});
    copy_into(pairs.select(1, 0), rows);
    copy_into(pairs.select(1, 1), columns);
    return pairs;
  }

 private:
  const Context& context_;
  ByName<AnyTensor> members_;
};

/// Row k of `data` holds the diagonal `offsets[k]`, by column. Zeros are only its padding.
template <SparseElement T>
Coo<T> from_diagonals(const char* context, const Shape& shape, const Tensor<index_t>& offsets,
                      const Tensor<T>& data) {
  check_shape(context, "'offsets'", offsets.shape(), {data.extent(0)});
  checked_size(context, shape, 1);
  const auto for_each_entry = [&](const auto& visit) {
    for (index_t k = 0; k < offsets.size(); ++k) {
      const index_t offset = offsets(k);
      for (index_t column = larger(offset, 0); column < smaller(data.extent(1), shape[1]);
           ++column) {
        if (column - shape[0] < offset && data(k, column) != T())
          visit(column - offset, column, data(k, column));
      }
    }
  };
  index_t count = 0;
  for_each_entry([&](index_t /*row*/, index_t /*column*/, T /*value*/) { ++count; });
  const Tensor<index_t> indices = allocate<index_t>(context, {count, 2});
  const Tensor<T> values = allocate<T>(context, {count});
  index_t next = 0;
  for_each_entry([&](index_t row, index_t column, T value) {
    indices(next, 0) = row;
    indices(next, 1) = column;
    values(next++) = value;
  });
  return {shape, indices, values};
}

template <SparseElement T>
Coo<T> decode_sparse_npz(const OpenedFile& file, const NpzOptions& options) {
  const ScipyMembers members(file, options);
  const std::string format = members.typed<std::string>("format", 0).item();
  const Shape shape(members.integers("shape").flat());
  if (format == "coo")
    return coalesce(Coo<T>(shape, members.coordinates(), members.typed<T>("data", 1)));

  const auto compressed_rows = [&](index_t rows, index_t columns) {
    return to_coo(Csr<T>({rows, columns}, members.integers("indptr"), members.integers("indices"),
                         members.typed<T>("data", 1)));
  };
  if (format == "csr" && shape.rank() == 1) {
    const Coo<T> row = compressed_rows(1, shape[0]);
    return coalesce(Coo<T>(shape, clone(row.indices().narrow(1, 1, 1)), clone(row.values())));
  }
  if (shape.rank() == 2) {
    if (format == "csr") return compressed_rows(shape[0], shape[1]);
    if (format == "csc") return coalesce(compressed_rows(shape[1], shape[0]).transpose());
    if (format == "bsr") {
      return to_coo(Bsr<T>(shape, members.integers("indptr"), members.integers("indices"),
                           members.typed<T>("data", 3)));
    }
    if (format == "dia") {
      return coalesce(from_diagonals(file.context, shape, members.integers("offsets"),
                                     members.typed<T>("data", 2)));
    }
  }
  fail(ErrorKind::unsupported, file.context,
       {"there is no sparse format ", in_quotes(format), " of shape ", shape});
}

template <Sparse S>
FileImage encode_sparse_npz(const char* operation, const S& s, const SaveNpzOptions& options) {
  if (s.rank() == 0) fail(ErrorKind::shape, operation, {"SciPy has no sparse tensor of shape []"});
  const std::string format = S::format() == SparseFormat::csr ? "csr" : "coo";
  const Shape& shape = s.shape();
  const bool is_array = true;
  std::vector<std::pair<std::string_view, AnyView>> members{
      {"format", TensorView(&format, {})},
      {"shape", TensorView(shape.data(), {shape.rank()})},
      {"_is_array", TensorView(&is_array, {})}};
  if constexpr (S::format() == SparseFormat::csr) {
    members.insert(members.end(),
                   {{"data", s.values()}, {"indices", s.columns()}, {"indptr", s.row_offsets()}});
    return encode_npz(operation, members, options);
  } else {
    // The place of an element in a block may not fit the type of the block's own index.
    const auto coo = to_coo<std::conditional_t<S::format() == SparseFormat::coo, void, index_t>>(s);
    const auto by_axis = coo.indices().transpose();
    members.emplace_back("data", coo.values());
    if (s.rank() == 2) {
      members.insert(members.end(), {{"row", by_axis[0]}, {"col", by_axis[1]}});
    } else {
      members.emplace_back("coords", by_axis);
    }
    return encode_npz(operation, members, options);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
