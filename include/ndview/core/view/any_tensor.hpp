// AnyTensor: an AnyView that keeps its buffer alive.
#pragma once

#include <string>
#include <utility>

#include "ndview/core/view/any_view.hpp"
#include "ndview/core/view/tensor.hpp"

namespace ndv {

/// An `AnyView` with a share in its buffer. Copying shares the buffer; `clone` copies it.
class NDVIEW_OWNS AnyTensor
    : public detail::adl_barrier::ViewsOfViews<AnyTensor, AnyView, dynamic_rank> {
  using Base = detail::adl_barrier::ViewsOfViews<AnyTensor, AnyView, dynamic_rank>;

 public:
  /// An empty float32 tensor.
  NDVIEW_PER_BUILD AnyTensor() noexcept : AnyTensor(AnyView(), nullptr) {}

  /// The elements of `view`, which `owner` keeps alive.
  AnyTensor(const AnyView& view, Owner owner) noexcept
      : Base(detail::Access(), view), owner_(std::move(owner)) {}

  /// Forgets the element type of a tensor, and shares its buffer.
  template <class T, int Rank>
  NDVIEW_PER_BUILD AnyTensor(const Tensor<T, Rank>& tensor) noexcept
      : AnyTensor(tensor.view(), tensor.owner()) {}

  NDVIEW_PER_BUILD AnyTensor(const AnyTensor&) = default;
  /// Takes over the buffer, and leaves `other` empty.
  NDVIEW_PER_BUILD AnyTensor(AnyTensor&& other) noexcept
      : AnyTensor(other.view(), std::move(other.owner_)) {
    other.rebind(AnyView());
  }
  ~AnyTensor() = default;

  /// Shares the other's buffer instead.
  AnyTensor& operator=(AnyTensor other) & noexcept {
    rebind(other.view());
    owner_.swap(other.owner_);
    return *this;
  }

  template <detail::DenseView View>
  void operator=(const View& /*unused*/) & {
    static_assert(detail::never<View>,
                  "a Tensor cannot keep a view's buffer alive: write t = t.select(0, i) for t[i], "
                  "or clone the view");
  }

  /// The address of the element at index 0, 0, ...
  [[nodiscard]] const void* data() const noexcept NDVIEW_LIFETIMEBOUND { return AnyView::data(); }
  /// `data()` for writing; an error if the tensor is read-only.
  [[nodiscard]] NDVIEW_PER_BUILD void* mutable_data() const NDVIEW_LIFETIMEBOUND {
    return AnyView::mutable_data();
  }

  /// A view that borrows from this tensor.
  [[nodiscard]] AnyView view() const noexcept NDVIEW_LIFETIMEBOUND { return borrowed(); }

  /// What keeps the buffer alive.
  [[nodiscard]] const Owner& owner() const noexcept NDVIEW_LIFETIMEBOUND { return owner_; }

  /// The subview at `index`. A named tensor lends it; a temporary shares its buffer with it.
  NDVIEW_PER_BUILD AnyView operator[](Index index) const& NDVIEW_LIFETIMEBOUND {
    return borrowed()[index];
  }
  /// The subview of a temporary, which shares the buffer.
  NDVIEW_PER_BUILD AnyTensor operator[](Index index) const&& { return {borrowed()[index], owner_}; }
  using Base::operator[];

  /// `t.at(i, j)` is `t[i][j]`.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] NDVIEW_PER_BUILD AnyView at(const Indices&... indices) const& NDVIEW_LIFETIMEBOUND {
    return borrowed().at(indices...);
  }
  /// `at` of a temporary, which shares the buffer.
  template <std::convertible_to<Index>... Indices>
  [[nodiscard]] NDVIEW_PER_BUILD AnyTensor at(const Indices&... indices) const&& {
    return {borrowed().at(indices...), owner_};
  }

  /// The same elements, read-only. The result shares the buffer.
  [[nodiscard]] AnyTensor as_const() const noexcept { return {AnyView::as_const(), owner_}; }

  /// `AnyView::as`, but the result shares the buffer.
  template <Element T>
  [[nodiscard]] NDVIEW_PER_BUILD Tensor<T> as() const {
    return {AnyView::as<T>(), owner_};
  }

  /// `AnyView::reinterpret`, but the result shares the buffer.
  template <Element U>
  [[nodiscard]] NDVIEW_PER_BUILD Tensor<U> reinterpret() const {
    return {AnyView::reinterpret<U>(), owner_};
  }

  /// `AnyView::visit`, but `f` is given a tensor that shares the buffer.
  template <Element... Ts, class F>
  NDVIEW_PER_BUILD decltype(auto) visit(F&& f) const {
    return detail::visit_as<Ts...>(*this, f);
  }

 private:
  friend Base;

  [[nodiscard]] const AnyView& borrowed() const { return *this; }
  void rebind(const AnyView& view) { static_cast<AnyView&>(*this) = view; }

  template <int Rank>
  [[nodiscard]] AnyTensor with_layout(const detail::Relayout& to) const {
    return {AnyView::with_layout<Rank>(to), owner_};
  }

  Owner owner_;
};

}  // namespace ndv

template <>
inline constexpr bool std::ranges::disable_sized_range<ndv::AnyTensor> = true;
