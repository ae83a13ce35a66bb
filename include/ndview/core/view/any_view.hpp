// AnyView: a view whose element type is known only at run time.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "ndview/core/view/tensor_view.hpp"

namespace ndv {

class AnyView;
class AnyTensor;

namespace detail::inline NDVIEW_BUILD {

/// The bytes that bound one element: 1 for the types that pack several into a byte.
inline index_t storage_bytes(const char* operation, DType dtype) {
  if (dtype_bits(dtype) == 0) {
    fail(ErrorKind::dtype, operation, {static_cast<int>(dtype), " is not the number of a dtype"});
  }
  return divide_up(dtype_bits(dtype), 8);
}

/// The bytes that `count` elements take when contiguous.
constexpr index_t packed_bytes(DType dtype, index_t count) {
  const int bits = dtype_bits(dtype);
  if (bits >= 8) return count * (bits / 8);
  return count == 0 ? 0 : (count - 1) / (8 / bits) + 1;
}

/// Where an element of a run-time type is. `bit` is 0 unless the type packs several into a byte.
struct AnyPointer {
  std::byte* byte = nullptr;
  DType dtype = DType::float32;
  int bit = 0;
  bool is_read_only = false;

  AnyPointer operator+(index_t offset) const {
    const int bits = dtype_bits(dtype);
    if (bits >= 8) return {byte + offset * (bits / 8), dtype, 0, is_read_only};
    // Shifts round down, as a negative offset needs.
    const int per_byte_log2 = bits == 4 ? 1 : 2;
    const int moved = bit + static_cast<int>(offset & ((1 << per_byte_log2) - 1)) * bits;
    return {byte + (offset >> per_byte_log2) + (moved >> 3), dtype, moved & 7, is_read_only};
  }
};

[[noreturn]] NDVIEW_COLD inline void fail_unlisted(DType dtype, const Shape& shape,
                                                   std::initializer_list<DType> listed) {
  std::string names;
  for (const DType other : listed) {
    names.append(names.empty() ? "" : " or ").append(dtype_name(other));
  }
  fail(ErrorKind::dtype, "visit",
       {"the elements of shape ", shape, " are ", dtype_name(dtype), ", not ", names});
}

/// What `visit` returns, given what its function does for each type.
template <class First = void, class... Rest>
auto find_visit_result() {
  if constexpr ((std::same_as<First, Rest> && ...)) {
    return std::type_identity<First>();
  } else if constexpr (DenseView<std::remove_cvref_t<First>> &&
                       (DenseView<std::remove_cvref_t<Rest>> && ...)) {
    return std::type_identity<AnyView>();
  } else {
    static_assert(
        DenseTensor<std::remove_cvref_t<First>> && (DenseTensor<std::remove_cvref_t<Rest>> && ...),
        "visit's function must return tensors, or views, or one type: name it, as in [](auto x) -> "
        "double");
    return std::type_identity<AnyTensor>();
  }
}

template <class... Ts, class Any, class F>
decltype(auto) visit_as(const Any& any, F& f) {
  static_assert(sizeof...(Ts) > 0, "list the types to accept: visit<float, ndv::float16>(f)");
  using Result =
      typename decltype(find_visit_result<decltype(f(any.template as<Ts>()))...>())::type;
  if (((any.dtype() != dtype_of<Ts>) && ...)) {
    fail_unlisted(any.dtype(), any.shape(), {dtype_of<Ts>...});
  }
  const auto call = [&]<class T>(std::type_identity<T>) -> Result {
    return f(any.template as<T>());
  };
  return with_element_type("visit", any.dtype(), call, TypeList<Ts...>());
}

}  // namespace detail::inline NDVIEW_BUILD

/// A view that carries its element type as a `DType`. `as` and `visit` give a typed view.
///
/// ```cpp
/// float data[] = {1, 2};
/// ndv::AnyView any(data, ndv::DType::float32, {2});
/// std::cout << any.as<float>()(1) << '\n';
/// ```
/// ```text
/// 2
/// ```
class NDVIEW_BORROWS AnyView
    : public detail::adl_barrier::ViewsOfViews<AnyView, detail::adl_barrier::Strided,
                                               dynamic_rank> {
  using Base = ViewsOfViews;

 public:
  /// An empty float32 view.
  NDVIEW_PER_BUILD AnyView() noexcept : AnyView(detail::Access(), detail::empty_layout(1), {}) {}

  /// Views row-major elements at `data`, read-only if `data` points to const. The 4-bit and 2-bit
  /// types are packed, lowest bits first; strings are `std::string` objects. The buffer's length is
  /// not checked, even that of an array.
  template <class Pointee>
  NDVIEW_PER_BUILD AnyView(Pointee* data, DType dtype, const Shape& shape)
      : AnyView(detail::row_major("AnyView", shape, detail::storage_bytes("AnyView", dtype)), data,
                dtype, std::is_const_v<Pointee>) {}

  /// Views elements `strides` apart, counted in elements.
  template <class Pointee>
  NDVIEW_PER_BUILD AnyView(Pointee* data, DType dtype, const Shape& shape, const Shape& strides)
      : AnyView(detail::strided("AnyView", shape, strides, detail::storage_bytes("AnyView", dtype)),
                data, dtype, std::is_const_v<Pointee>) {}

  /// Forgets the element type of a view.
  template <class T, int Rank>
  NDVIEW_PER_BUILD AnyView(const TensorView<T, Rank>& view) noexcept
      : AnyView(detail::Access(), detail::layout_of(view),
                pointer_to(view.data(), dtype_of<T>, std::is_const_v<T>)) {}

  /// Borrows from a tensor, whose buffer must outlive the view.
  template <detail::DenseTensor X>
  NDVIEW_PER_BUILD AnyView(const X& tensor NDVIEW_LIFETIMEBOUND) noexcept
      : AnyView(tensor.view()) {}

  AnyView(const AnyView&) = default;

  /// Rebinds a named view. To write elements, use `as<T>()`.
  AnyView& operator=(const AnyView&) & = default;

  template <detail::DenseTensor Temporary>
  void operator=(Temporary&& /*unused*/) & {
    static_assert(detail::never<Temporary>,
                  "a view of a temporary Tensor would dangle: keep the Tensor");
  }

  /// The element type.
  [[nodiscard]] DType dtype() const noexcept { return first_.dtype; }

  /// Whether the elements may only be read.
  [[nodiscard]] bool is_read_only() const noexcept { return first_.is_read_only; }

  /// The address of the element at index 0, 0, ...
  [[nodiscard]] const void* data() const noexcept { return first_.byte; }

  /// `data()`, for writing; an error if the view is read-only.
  [[nodiscard]] NDVIEW_PER_BUILD void* mutable_data() const {
    check_writable("mutable_data");
    return first_.byte;
  }

  /// The bit of `data()` at which the first element starts: 0, but for some subviews of the 4-bit
  /// and 2-bit types.
  [[nodiscard]] int bit_offset() const noexcept { return first_.bit; }

  /// The bytes that the elements take when contiguous.
  [[nodiscard]] NDVIEW_PER_BUILD index_t size_bytes() const noexcept {
    return detail::packed_bytes(dtype(), size());
  }

  /// The subview at `index` of the first axis. Always checked; a negative index counts from the
  /// end.
  NDVIEW_PER_BUILD AnyView operator[](Index index) const { return subview("operator[]", index); }
  using Base::operator[];

  /// `t.at(i, j)` is `t[i][j]`.
  template <std::convertible_to<Index>... Indices>
    requires(sizeof...(Indices) > 0)
  [[nodiscard]] NDVIEW_PER_BUILD AnyView at(const Indices&... indices) const {
    return subview("at", Index(indices)...);
  }

  /// Iterates over the first axis.
  [[nodiscard]] NDVIEW_PER_BUILD auto begin() const {
    using namespace detail::adl_barrier;
    detail::check_iterable(layout_);
    using Row = SubviewAt<AnyView, detail::AnyPointer>;
    return Iterator(AxisCursor(layout_.stride(0)),
                    Row{first_, detail::without_leading<1>(layout_)});
  }
  /// The end of the first axis.
  [[nodiscard]] NDVIEW_PER_BUILD auto end() const {
    return begin() + static_cast<std::ptrdiff_t>(layout_.extent(0));
  }

  /// The same view, read-only.
  [[nodiscard]] AnyView as_const() const noexcept {
    AnyView view = *this;
    view.first_.is_read_only = true;
    return view;
  }

  /// The same elements as a typed view. An error if they are not `T`s, or if they are read-only and
  /// `T` is not const.
  template <Element T>
  [[nodiscard]] NDVIEW_PER_BUILD TensorView<T> as() const {
    if (dtype() != dtype_of<T>) {
      detail::fail(ErrorKind::dtype, "as",
                   {"the elements of shape ", shape(), " are ", dtype_name(dtype()), ", not ",
                    dtype_name(dtype_of<T>), "; to convert them, use cast"});
    }
    if constexpr (!std::is_const_v<T>) check_writable("as");
    return detail::Access::make<TensorView<T>>(layout_, reinterpret_cast<T*>(first_.byte));
  }

  /// The same bytes as elements of type `U`, as for a typed view. An error for strings and the
  /// types that share a byte, or if the elements are read-only and `U` is not const.
  template <Element U>
  [[nodiscard]] NDVIEW_PER_BUILD TensorView<U> reinterpret() const {
    if (dtype() == DType::string || dtype_bits(dtype()) < 8) {
      detail::fail(ErrorKind::dtype, "reinterpret",
                   {"the ", dtype_name(dtype()), " elements of shape ", shape(),
                    " have no bytes of their own; use cast"});
    }
    if constexpr (!std::is_const_v<U>) check_writable("reinterpret");
    return detail::view_bytes_as<U, dynamic_rank>(first_.byte, layout_, element_bytes());
  }

  /// Returns `f(as<T>())` for the listed `T` that the elements have; an error if there is none. If
  /// `f` returns tensors of different types, the result is an `AnyTensor`; if views, an `AnyView`.
  template <Element... Ts, class F>
  decltype(auto) visit(F&& f) const {
    return detail::visit_as<Ts...>(*this, f);
  }

 protected:
  [[nodiscard]] NDVIEW_PER_BUILD index_t element_bytes() const {
    return detail::storage_bytes("AnyView", dtype());
  }

  template <int>
  [[nodiscard]] AnyView with_layout(const detail::Relayout& to) const {
    return {detail::Access(), to.layout, first_ + to.offset};
  }

 private:
  friend Base;
  friend detail::Access;

  AnyView(detail::Access key, const detail::Layout& layout, detail::AnyPointer first) noexcept
      : Base(key, layout), first_(first) {}

  template <int Dropped, int Most>
  AnyView(detail::Access key, detail::Trailing<Dropped, Most> axes,
          detail::AnyPointer first) noexcept
      : Base(key, axes), first_(first) {}

  NDVIEW_PER_BUILD AnyView(const detail::Layout& layout, const void* data, DType dtype,
                           bool is_read_only)
      : AnyView(detail::Access(), layout, pointer_to(data, dtype, is_read_only)) {
    const auto alignment = static_cast<std::size_t>(detail::facts(dtype).alignment);
    detail::check_pointer("AnyView", data, layout, alignment);
  }

  static detail::AnyPointer pointer_to(const void* data, DType dtype, bool is_read_only) {
    return {static_cast<std::byte*>(const_cast<void*>(data)), dtype, 0, is_read_only};
  }

  template <std::same_as<Index>... Indices>
  NDVIEW_PER_BUILD AnyView subview(const char* operation, Indices... indices) const {
    const index_t offset = detail::leading_offset(operation, layout_, indices...);
    return {detail::Access(), detail::Trailing<sizeof...(Indices)>{layout_}, first_ + offset};
  }

  NDVIEW_PER_BUILD void check_writable(const char* operation) const {
    if (!is_read_only()) return;
    detail::fail(ErrorKind::read_only, operation,
                 {"the ", dtype_name(dtype()), " elements of shape ", shape(),
                  " are read-only; ask for a const type, or clone them"});
  }

  detail::AnyPointer first_;
};

}  // namespace ndv

template <>
inline constexpr bool std::ranges::enable_view<ndv::AnyView> = true;

template <>
inline constexpr bool std::ranges::enable_borrowed_range<ndv::AnyView> = true;

template <>
inline constexpr bool std::ranges::disable_sized_range<ndv::AnyView> = true;
