// Tensor: a TensorView that keeps its buffer alive.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ndview/core/view/tensor_view.hpp"

namespace ndv {

/// Whatever keeps a tensor's buffer alive: an allocation, a vector, a mapped file, a runtime's
/// value.
using Owner = std::shared_ptr<const void>;

/// A view with a share in its buffer. Copying shares the buffer; `clone` copies it.
template <Element T, int Rank>
class NDVIEW_OWNS Tensor
    : public detail::adl_barrier::ViewsOfViews<Tensor<T, Rank>, TensorView<T, Rank>, Rank> {
  using View = TensorView<T, Rank>;
  using Base = detail::adl_barrier::ViewsOfViews<Tensor, View, Rank>;
  using Vector = std::vector<std::remove_const_t<T>>;

 public:
  /// An empty tensor.
  NDVIEW_PER_BUILD Tensor() noexcept
    requires(Rank != 0)
      : Tensor(View(), nullptr) {}

  /// The elements of `view`, which `owner` keeps alive.
  Tensor(const View& view, Owner owner) noexcept
      : Base(detail::Access(), view), owner_(std::move(owner)) {}

  /// Takes over a vector, which must have exactly the elements of `shape`. On an error, the vector
  /// is left as it was.
  NDVIEW_PER_BUILD Tensor(Vector&& elements, const Shape& shape)
      : Tensor(view_of(elements, shape), nullptr) {
    owner_ = std::make_shared<Vector>(std::move(elements));
  }

  /// Takes over a vector as one axis. Not a braced list, which would look like a shape.
  template <std::same_as<Vector> V>
  explicit Tensor(V&& elements) : Tensor(std::forward<V>(elements), {elements.size()}) {}

  /// Adds const, or forgets a static rank.
  template <class U, int OtherRank>
    requires detail::Widens<U, OtherRank, T, Rank>
  Tensor(const Tensor<U, OtherRank>& other) noexcept : Tensor(other.view(), other.owner()) {}

  NDVIEW_PER_BUILD Tensor(const Tensor&) = default;
  /// Takes over the buffer, and leaves `other` empty; or at static rank 0, only fit to assign to.
  NDVIEW_PER_BUILD Tensor(Tensor&& other) noexcept : Tensor(other.view(), std::move(other.owner_)) {
    is_whole_allocation_ = other.is_whole_allocation_;
    other.forget();
  }
  ~Tensor() = default;

  /// On a named tensor, shares the other's buffer instead.
  Tensor& operator=(Tensor other) & noexcept {
    static_cast<View&>(*this) = other.view();
    owner_.swap(other.owner_);
    is_whole_allocation_ = other.is_whole_allocation_;
    return *this;
  }

  /// On an unnamed tensor, writes its one element, as for a view.
  T& operator=(const std::remove_const_t<T>& value) && { return view() = value; }

  /// On an unnamed tensor, writes the one element of another, as for a view.
  template <class V>
    requires detail::Dense<std::remove_cvref_t<V>>
  decltype(auto) operator=(V&& other) && {
    return view() = std::forward<V>(other);
  }

  // Assignments that would not do what they seem to.
  template <detail::ScalarFor<T> V>
  void operator=(const V& /*unused*/) & {
    static_assert(detail::never<V>,
                  "a named Tensor takes no scalar: write t.item() = x, or fill(t, x)");
  }
  template <detail::DenseView V>
  void operator=(const V& /*unused*/) & {
    static_assert(detail::never<V>,
                  "a Tensor cannot keep a view's buffer alive: write t = t.select(0, i) for t[i], "
                  "or clone the view");
  }

  /// A view that borrows from this tensor.
  [[nodiscard]] NDVIEW_INLINE View view() const noexcept NDVIEW_LIFETIMEBOUND { return borrowed(); }

  /// What keeps the buffer alive.
  [[nodiscard]] const Owner& owner() const noexcept NDVIEW_LIFETIMEBOUND { return owner_; }

  /// The subview at `index`. A named tensor lends it; a temporary shares its buffer with it.
  NDVIEW_INLINE decltype(auto) operator[](Index index) const& NDVIEW_LIFETIMEBOUND {
    return borrowed()[index];
  }
  /// The subview of a temporary, which shares the buffer.
  NDVIEW_PER_BUILD decltype(auto) operator[](Index index) const&& {
    return shared(borrowed()[index]);
  }
  using Base::operator[];

  /// `t.at(i, j)` is `t[i][j]`.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] NDVIEW_INLINE decltype(auto) at(
      const Indices&... indices) const& NDVIEW_LIFETIMEBOUND {
    return borrowed().at(indices...);
  }
  /// `at` of a temporary, which shares the buffer.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] NDVIEW_PER_BUILD decltype(auto) at(const Indices&... indices) const&& {
    return shared(borrowed().at(indices...));
  }

  /// `TensorView::with_rank`, but the result shares the buffer.
  template <int NewRank>
  [[nodiscard]] NDVIEW_PER_BUILD Tensor<T, NewRank> with_rank() const {
    return shared(View::template with_rank<NewRank>());
  }
  /// `TensorView::reinterpret`, but the result shares the buffer.
  template <Element U>
  [[nodiscard]] NDVIEW_PER_BUILD auto reinterpret() const {
    return shared(View::template reinterpret<U>());
  }
  /// `TensorView::as_const`, but the result shares the buffer.
  [[nodiscard]] Tensor<const T, Rank> as_const() const noexcept { return *this; }
  /// `TensorView::flat`, but the result shares the buffer.
  [[nodiscard]] NDVIEW_PER_BUILD auto flat() const { return shared(View::flat()); }
  /// `TensorView::lanes`, but the result shares the buffer.
  [[nodiscard]] NDVIEW_PER_BUILD auto lanes(Index axis) const { return shared(View::lanes(axis)); }

  /// The elements of a contiguous tensor, which must be a named one.
  [[nodiscard]] NDVIEW_PER_BUILD std::span<T> span() const& NDVIEW_LIFETIMEBOUND {
    return View::span();
  }
  /// The bytes of a contiguous tensor, which must be a named one.
  [[nodiscard]] NDVIEW_PER_BUILD auto bytes() const& NDVIEW_LIFETIMEBOUND { return View::bytes(); }

  [[nodiscard]] std::span<T> span() const&& {
    static_assert(detail::never<T>, "a span of a temporary Tensor would dangle: name the Tensor");
    return {};
  }
  [[nodiscard]] std::span<const std::byte> bytes() const&& {
    static_assert(detail::never<T>, "the bytes of a temporary Tensor would dangle: name it");
    return {};
  }

  /// The element at index 0, 0, ...
  [[nodiscard]] NDVIEW_INLINE T* data() const noexcept NDVIEW_LIFETIMEBOUND { return View::data(); }

  /// The element at one index for each axis. The reference lasts as long as the buffer.
  template <std::convertible_to<Index>... Indices>
  NDVIEW_INLINE T& operator()(const Indices&... indices) const NDVIEW_LIFETIMEBOUND {
    return borrowed()(indices...);
  }
  /// The one element of a rank-0 tensor; an error at any other rank.
  [[nodiscard]] NDVIEW_INLINE T& item() const NDVIEW_LIFETIMEBOUND
    requires(Rank <= 0)
  {
    return View::item();
  }

 private:
  friend Base;
  friend detail::Access;

  /// For a new allocation, which `allocate()` gives. The layout and the owner are built in place:
  /// copying the one costs as much as allocating, and moving the other stalls on its two stores.
  template <int Most, std::invocable Allocate>
  NDVIEW_INLINE Tensor(detail::Access key, detail::Trailing<0, Most> axes, const Allocate& allocate)
      : Base(key, key, axes, nullptr), owner_(allocate()), is_whole_allocation_(true) {
    this->data_ = static_cast<T*>(const_cast<void*>(owner_.get()));
  }

  NDVIEW_PER_BUILD static View view_of(Vector& elements, const Shape& shape) {
    static_assert(
        !std::is_same_v<std::remove_const_t<T>, bool>,
        "std::vector<bool> packs its bits: make a zeros<bool>(shape) and copy into flat()");
    return View(elements, shape);
  }

  NDVIEW_INLINE const View& borrowed() const { return *this; }

  template <int NewRank>
  [[nodiscard]] Tensor<T, NewRank> with_layout(const detail::Relayout& to) const {
    return shared(View::template with_layout<NewRank>(to));
  }

  template <class U, int NewRank>
  Tensor<U, NewRank> shared(const TensorView<U, NewRank>& part) const {
    return {part, owner_};
  }
  template <class Yield>
  detail::adl_barrier::Walk<Yield, Owner> shared(
      const detail::adl_barrier::Walk<Yield>& walk) const {
    return {walk, owner_};
  }
  template <std::same_as<T> U>
  static T& shared(U& element) {
    return element;
  }

  Owner owner_;
  /// Any other owner may stand for memory that a file, a runtime or the caller still uses.
  bool is_whole_allocation_ = false;
};

template <class T>
Tensor(std::vector<T>&&) -> Tensor<T>;

template <class T>
Tensor(std::vector<T>&&, const Shape&) -> Tensor<T>;

template <class T, int Rank>
Tensor(const TensorView<T, Rank>&, Owner) -> Tensor<T, Rank>;

template <class T, int Rank>
TensorView(const Tensor<T, Rank>&) -> TensorView<T, Rank>;

}  // namespace ndv

template <class T, int Rank>
inline constexpr bool std::ranges::disable_sized_range<ndv::Tensor<T, Rank>> = true;
