// TensorView: a typed, strided window on memory that someone else owns.
#pragma once

#include <concepts>
#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/view/element_operators.hpp"
#include "ndview/core/view/iterator.hpp"
#include "ndview/core/view/views_of_views.hpp"

namespace ndv {

template <Element T, int Rank = dynamic_rank>
class Tensor;

template <Element T, int Rank = dynamic_rank>
class TensorView;

namespace detail::inline NDVIEW_BUILD {

/// `From` is `To`, or `To` without its const.
template <class From, class To>
concept ViewableAs = std::is_convertible_v<From (*)[], To (*)[]>;

template <class R>
using RangeElement = std::remove_reference_t<std::ranges::range_reference_t<R>>;

template <class R>
concept Buffer = !Dense<std::remove_cvref_t<R>> && std::ranges::contiguous_range<R> &&
                 std::ranges::sized_range<R>;

template <class R, class T>
concept BufferOf = Buffer<R> && ViewableAs<RangeElement<R>, T>;

/// An array is not a pointer here: it has a length to check.
template <class P, class T>
concept PointerTo = !std::is_array_v<std::remove_cvref_t<P>> && std::convertible_to<P, T*>;

/// Conversions that lose no safety: adding const, and forgetting the rank.
template <class From, int FromRank, class To, int ToRank>
concept Widens = ViewableAs<From, To> && (ToRank == FromRank || ToRank == dynamic_rank);

/// A value for one element of type `T`, and nothing that a view of them could be made from.
template <class V, class T>
concept ScalarFor = !Dense<V> && !BufferOf<V&, T> && std::convertible_to<const V&, T>;

/// What `reinterpret` gives, for a view whose elements take `element_bytes`.
template <Element U, int Rank, class Pointee>
TensorView<U, Rank> view_bytes_as(Pointee* data, const Layout& layout, index_t element_bytes) {
  static_assert(std::is_trivially_copyable_v<U>,
                "bytes cannot be reinterpreted as strings; use cast");
  const Layout result = reinterpreted(layout, element_bytes, bytes_of<U>);
  check_pointer("reinterpret", data, result, alignof(U));
  return Access::make<TensorView<U, Rank>>(result, reinterpret_cast<U*>(data));
}

}  // namespace detail::inline NDVIEW_BUILD

/// An N-dimensional view of elements of type `T`, which is const if they are read-only. Like
/// `std::span` it borrows, never allocates, and is shallow-const. Making one is an error if an
/// extent is negative, the size overflows, or the pointer to its elements is null or misaligned.
///
/// ```cpp
/// float data[] = {0, 1, 2, 3, 4, 5};
/// ndv::TensorView t(data, {1, 2, 3});
/// std::cout << t[0][1] << ' ' << t(0, 1, 2) << '\n';
/// ```
/// ```text
/// [3. 4. 5.] 5
/// ```
template <Element T, int Rank>
class NDVIEW_BORROWS TensorView
    : public detail::adl_barrier::ViewsOfViews<TensorView<T, Rank>, detail::adl_barrier::Strided,
                                               Rank>,
      public detail::adl_barrier::AsElement<TensorView<T, Rank>, T> {
  static_assert(Rank >= dynamic_rank && Rank <= max_rank, "Rank is 0 to max_rank, or dynamic_rank");

  using Base = detail::adl_barrier::ViewsOfViews<TensorView, detail::adl_barrier::Strided, Rank>;
  static constexpr bool may_be_element = Rank <= 0;
  static constexpr int most_axes = Rank == dynamic_rank ? max_rank : Rank;
  static constexpr int rank_without(int axes) { return Rank < axes ? dynamic_rank : Rank - axes; }

 public:
  /// `T`, which is const if the elements are read-only.
  using element_type = T;
  /// `T` without its const.
  using value_type = std::remove_const_t<T>;
  /// The number of axes, or `dynamic_rank`.
  static constexpr int static_rank = Rank;

  /// An empty view.
  NDVIEW_PER_BUILD TensorView() noexcept
    requires(Rank != 0)
      : TensorView(detail::Access(), detail::empty_layout(Rank < 0 ? 1 : Rank), nullptr) {}

  /// Views row-major elements at `data`.
  template <detail::PointerTo<T> P>
  NDVIEW_PER_BUILD TensorView(P&& data, const Shape& shape)
      : TensorView(detail::row_major("TensorView", shape, element_bytes()), data) {}

  /// Views elements `strides` apart, counted in elements; `data` is the one at index 0, 0, ...
  template <detail::PointerTo<T> P>
  NDVIEW_PER_BUILD TensorView(P&& data, const Shape& shape, const Shape& strides)
      : TensorView(detail::strided("TensorView", shape, strides, element_bytes()), data) {}

  /// Views a container, span or array, which must have exactly the elements of `shape`.
  template <detail::BufferOf<T> R>
  NDVIEW_PER_BUILD TensorView(R&& buffer, const Shape& shape)
      : TensorView(detail::row_major_in_buffer("TensorView", shape, element_bytes(),
                                               std::ranges::ssize(buffer)),
                   borrow<R>(buffer)) {}

  /// Views a container, span or array with strides, which must stay inside it.
  template <detail::BufferOf<T> R>
  NDVIEW_PER_BUILD TensorView(R&& buffer, const Shape& shape, const Shape& strides)
      : TensorView(detail::strided_in_buffer("TensorView", shape, strides, element_bytes(),
                                             std::ranges::ssize(buffer)),
                   borrow<R>(buffer)) {}

  /// Views a container, span or array as one axis.
  template <detail::BufferOf<T> R>
    requires(Rank == dynamic_rank || Rank == 1)
  NDVIEW_PER_BUILD TensorView(R&& buffer)
      : TensorView(borrow<R>(buffer), {std::ranges::size(buffer)}) {}

  /// Adds const, or forgets a static rank.
  template <class U, int OtherRank>
    requires detail::Widens<U, OtherRank, T, Rank>
  NDVIEW_INLINE TensorView(const TensorView<U, OtherRank>& other) noexcept
      : TensorView(detail::Access(), detail::layout_of(other), other.data()) {}

  /// Borrows from a tensor, whose buffer must outlive the view.
  template <class U, int OtherRank>
    requires detail::Widens<U, OtherRank, T, Rank>
  TensorView(const Tensor<U, OtherRank>& tensor NDVIEW_LIFETIMEBOUND) noexcept
      : TensorView(detail::Access(), detail::layout_of(tensor), tensor.data()) {}

  TensorView(const TensorView&) = default;

  /// On a named view, rebinds it.
  TensorView& operator=(const TensorView&) & = default;

  /// On an unnamed view, writes its one element: `t[0][1] = 5`.
  NDVIEW_PER_BUILD T& operator=(const value_type& value) && { return assigned() = value; }

  /// On an unnamed view, writes the one element of another: `a[0][0] = b[0][0]`.
  template <class U, int OtherRank>
  NDVIEW_PER_BUILD T& operator=(const TensorView<U, OtherRank>&& other) && {
    static_assert(OtherRank <= 0, "that view is not one element: use copy_into");
    T& target = assigned();
    return target = other.element("operator=", "to copy many, use copy_into");
  }

  // Assignments that would not do what they seem to.
  template <detail::ScalarFor<T> V>
  void operator=(const V& /*unused*/) & {
    static_assert(detail::never<V>,
                  "a named view takes no scalar: write v.item() = x, or fill(v, x)");
  }
  template <class U, int OtherRank>
  void operator=(const TensorView<U, OtherRank>& /*unused*/) && {
    static_assert(detail::never<U>, "write t[i] = v.item() for one element, or copy_into(t[i], v)");
  }
  template <class U, int OtherRank>
  void operator=(Tensor<U, OtherRank>&& /*unused*/) & {
    static_assert(detail::never<U>, "a view of a temporary Tensor would dangle: keep the Tensor");
  }

  /// The element type.
  [[nodiscard]] static constexpr DType dtype() noexcept { return dtype_of<T>; }

  /// The element at index 0, 0, ...
  [[nodiscard]] NDVIEW_INLINE T* data() const noexcept { return data_; }

  /// `size()` times the size of an element.
  [[nodiscard]] NDVIEW_PER_BUILD index_t size_bytes() const noexcept {
    return this->size() * element_bytes();
  }

  /// The subview at `index` of the first axis; for static rank 1, the element. Always checked, and
  /// a negative index counts from the end.
  NDVIEW_INLINE decltype(auto) operator[](Index index) const {
    return subview("operator[]", index);
  }
  using Base::operator[];

  /// `t.at(i, j)` is `t[i][j]`.
  template <std::convertible_to<Index>... Indices>
    requires(sizeof...(Indices) > 0)
  [[nodiscard]] NDVIEW_INLINE decltype(auto) at(const Indices&... indices) const {
    return subview("at", Index(indices)...);
  }

  /// The element at one index per axis, none negative. Checked only without `NDEBUG`.
  template <std::convertible_to<Index>... Indices>
  NDVIEW_INLINE T& operator()(const Indices&... indices) const {
    constexpr int count = sizeof...(Indices);
    static_assert(Rank == dynamic_rank ? count <= max_rank : count == Rank,
                  "operator() takes one index per axis; for a subview, use at() or []");
#ifndef NDEBUG
    detail::check_rank("operator()", this->layout_.shape, count);
#endif
    return data_[element_offset(std::make_integer_sequence<int, count>(), Index(indices)...)];
  }

  /// The one element of a rank-0 view; an error at any other rank.
  [[nodiscard]] NDVIEW_INLINE T& item() const
    requires may_be_element
  {
    if constexpr (std::same_as<value_type, bool>) {
      return element(
          "item",
          "for one answer use all, any or array_equal, and join masks with & or |, not && or ||");
    } else {
      return element("item",
                     "index every axis first or, for arithmetic and comparisons of whole arrays, "
                     "write `using namespace ndv::operators;`");
    }
  }

  /// A rank-0 view stands for its element.
  NDVIEW_INLINE operator T&() const
    requires may_be_element
  {
    return item();
  }

  /// A rank-0 view of narrow floats converts to `float`, as its element does.
  NDVIEW_PER_BUILD operator float() const
    requires(may_be_element && detail::is_narrow_float<value_type>)
  {
    return item();
  }

  /// The same view with its rank in its type, checked once. Indexing every axis then gives `T&`.
  template <int NewRank>
  [[nodiscard]] NDVIEW_INLINE TensorView<T, NewRank> with_rank() const {
    static_assert(Rank == dynamic_rank || NewRank == dynamic_rank || NewRank == Rank,
                  "with_rank cannot change a rank; use reshape, squeeze or unsqueeze");
    detail::check_rank("with_rank", this->layout_.shape, NewRank);
    return detail::Access::make<TensorView<T, NewRank>>(this->layout_, data_);
  }

  /// The same view, read-only.
  [[nodiscard]] TensorView<const T, Rank> as_const() const noexcept { return *this; }

  /// The same bytes as elements of type `U`. If the size differs, so does the last extent.
  template <Element U>
  [[nodiscard]] NDVIEW_PER_BUILD auto reinterpret() const {
    static_assert(std::is_trivially_copyable_v<T>, "strings cannot be reinterpreted; use cast");
    using Result = std::conditional_t<std::is_const_v<T>, const U, U>;
    return detail::view_bytes_as<Result, Rank>(data_, this->layout_, element_bytes());
  }

  /// Iterates over the first axis, yielding what `[]` gives.
  [[nodiscard]] NDVIEW_INLINE auto begin() const
    requires(Rank != 0)
  {
    using namespace detail::adl_barrier;
    if constexpr (Rank == dynamic_rank) detail::check_iterable(this->layout_);
    const AxisCursor cursor(this->layout_.stride(0));
    if constexpr (Rank == 1) {
      return Iterator(cursor, ElementAt<T>{data_});
    } else {
      using Row = SubviewAt<TensorView<T, rank_without(1)>, T*>;
      return Iterator(cursor, Row{data_, detail::without_leading<1, most_axes>(this->layout_)});
    }
  }

  /// The end of the first axis.
  [[nodiscard]] NDVIEW_INLINE auto end() const
    requires(Rank != 0)
  {
    return begin() + static_cast<std::ptrdiff_t>(this->layout_.extent(0));
  }

  /// A range of every element, in row-major order.
  [[nodiscard]] NDVIEW_PER_BUILD auto flat() const {
    return detail::adl_barrier::Walk(this->layout_, detail::adl_barrier::ElementAt<T>{data_});
  }

  /// A range of every rank-1 view along `axis`, in row-major order of the other axes.
  [[nodiscard]] NDVIEW_PER_BUILD auto lanes(Index axis) const {
    const int along = detail::checked_axis("lanes", this->layout_.shape, axis);
    detail::adl_barrier::SubviewAt<TensorView<T, 1>, T*> lane{data_, {}};
    lane.layout.append_from(this->layout_, along);
    return detail::adl_barrier::Walk(detail::without_axis(this->layout_, along), lane);
  }

  /// The elements of a contiguous view; an error for any other.
  [[nodiscard]] NDVIEW_PER_BUILD std::span<T> span() const {
    detail::check_contiguous("span", this->layout_);
    return {data_, static_cast<std::size_t>(this->size())};
  }

  /// The bytes of a contiguous view; an error for any other.
  [[nodiscard]] NDVIEW_PER_BUILD auto bytes() const {
    static_assert(std::is_trivially_copyable_v<T>, "strings have no flat bytes; walk flat()");
    detail::check_contiguous("bytes", this->layout_);
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return std::span<Byte>(reinterpret_cast<Byte*>(data_), static_cast<std::size_t>(size_bytes()));
  }

 protected:
  static constexpr index_t element_bytes() { return detail::bytes_of<T>; }

  template <int NewRank>
  [[nodiscard]] TensorView<T, NewRank> with_layout(const detail::Relayout& to) const {
    return detail::Access::make<TensorView<T, NewRank>>(to.layout, data_ + to.offset);
  }

  /// Becomes empty, for a tensor that has given its buffer away.
  NDVIEW_PER_BUILD void forget() noexcept {
    this->layout_ = detail::empty_layout(Rank < 0 ? 1 : Rank);
    data_ = nullptr;
  }

 private:
  friend Base;
  friend detail::Access;
  friend Index;
  friend Tensor<T, Rank>;
  friend detail::adl_barrier::AsElement<TensorView, T>;
  friend detail::adl_barrier::ViewsOfViews<Tensor<T, Rank>, TensorView, Rank>;
  template <Element, int>
  friend class TensorView;

  NDVIEW_INLINE TensorView(detail::Access key, const detail::Layout& layout, T* data) noexcept
      : Base(key, layout), data_(data) {}

  template <int Dropped, int Most>
  NDVIEW_INLINE TensorView(detail::Access key, detail::Trailing<Dropped, Most> axes,
                           T* data) noexcept
      : Base(key, axes), data_(data) {}

  NDVIEW_PER_BUILD TensorView(const detail::Layout& layout, T* data)
      : TensorView(detail::Access(), layout, data) {
    detail::check_rank("TensorView", layout.shape, Rank);
    detail::check_pointer("TensorView", data, layout, alignof(T));
  }

  template <class R>
  static T* borrow(std::remove_reference_t<R>& buffer) {
    static_assert(std::ranges::borrowed_range<R>,
                  "a view of a temporary container would dangle: name the container, or move a "
                  "std::vector into a Tensor");
    return std::ranges::data(buffer);
  }

  template <std::same_as<Index>... Indices>
  NDVIEW_INLINE decltype(auto) subview(const char* operation, Indices... indices) const {
    constexpr int count = sizeof...(Indices);
    static_assert(count <= most_axes, "more indices than the view has axes");
    // Everything is read before the first check, or GCC would read it again in each turn of a loop.
    detail::Layout layout = detail::without_leading<0, most_axes>(this->layout_);
    T* first = data_;
    first += detail::leading_offset(operation, layout, indices...);
    if constexpr (count == Rank) {
      return *first;
    } else {
      return detail::Access::make<TensorView<T, rank_without(count)>>(
          detail::Trailing<count, most_axes>{layout}, first);
    }
  }

  template <int... Axis, std::same_as<Index>... Indices>
  NDVIEW_INLINE index_t element_offset(std::integer_sequence<int, Axis...> /*axes*/,
                                       Indices... indices) const {
#ifndef NDEBUG
    ((indices < 0 || indices >= this->layout_.extent(Axis)
          ? detail::fail_index("operator()", detail::copy_for_error(this->layout_.shape), Axis,
                               indices)
          : void()),
     ...);
#endif
    return (index_t{0} + ... + (indices * this->layout_.stride(Axis)));
  }

  NDVIEW_INLINE T& element(const char* operation, const char* advice) const {
    if (this->rank() != 0) {
      detail::fail_not_element(operation, detail::copy_for_error(this->layout_.shape), advice);
    }
    return *data_;
  }

  NDVIEW_INLINE value_type& written(const char* operation, const char* advice) const {
    static_assert(!std::is_const_v<T>, "the view is read-only: clone it to get one to write to");
    return element(operation, advice);
  }

  NDVIEW_INLINE value_type& assigned() const {
    static_assert(may_be_element, "this view is not one element: use copy_into or fill");
    return written("operator=", "to write many, use copy_into or fill");
  }

  T* data_;
};

template <class P>
  requires std::is_pointer_v<std::remove_cvref_t<P>>
TensorView(P&&, const Shape&) -> TensorView<std::remove_pointer_t<std::remove_cvref_t<P>>>;

template <class P>
  requires std::is_pointer_v<std::remove_cvref_t<P>>
TensorView(P&&, const Shape&, const Shape&)
    -> TensorView<std::remove_pointer_t<std::remove_cvref_t<P>>>;

template <detail::Buffer R>
TensorView(R&&) -> TensorView<detail::RangeElement<R>>;

template <detail::Buffer R>
TensorView(R&&, const Shape&) -> TensorView<detail::RangeElement<R>>;

template <detail::Buffer R>
TensorView(R&&, const Shape&, const Shape&) -> TensorView<detail::RangeElement<R>>;

}  // namespace ndv

template <class T, int Rank>
inline constexpr bool std::ranges::enable_view<ndv::TensorView<T, Rank>> = true;

template <class T, int Rank>
inline constexpr bool std::ranges::enable_borrowed_range<ndv::TensorView<T, Rank>> = true;

// `size()` counts elements, but the range is over the first axis.
template <class T, int Rank>
inline constexpr bool std::ranges::disable_sized_range<ndv::TensorView<T, Rank>> = true;
