// What the owning form of a sparse view adds to it.
#pragma once

#include <memory>
#include <utility>

#include "ndview/sparse/formats/base.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

template <class X, class View>
concept OwnerOf = HasOwner<X> && std::convertible_to<const X&, View>;

template <class S>
void refuse_temporary() {
  static_assert(never<S>, "a view of a temporary sparse tensor would dangle: keep the tensor");
}

/// One owner for the arrays of a sparse tensor.
template <class... Arrays>
Owner joint_owner(const Arrays&... arrays) {
  struct Owners {
    Owner of[sizeof...(Arrays)];
  };
  return std::make_shared<Owners>(Owners{{arrays.owner()...}});
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD {

/// A sparse view with a share in its arrays. Copying shares them. A named tensor lends its arrays
/// as views; a temporary one shares them as tensors.
template <class View>
class Owning : public View {
 public:
  /// The entries of `view`, whose arrays `owner` keeps alive.
  Owning(const View& view, Owner owner) noexcept : View(view), owner_(std::move(owner)) {}

  /// Adds const to the values.
  template <std::convertible_to<View> Other>
  Owning(const Owning<Other>& other) noexcept : Owning(other.view(), other.owner()) {}

  // No moves: they would leave behind a view of arrays that it no longer keeps alive.
  Owning(const Owning&) = default;
  Owning& operator=(const Owning&) = default;
  ~Owning() = default;

  /// A view that borrows from this tensor.
  [[nodiscard]] View view() const noexcept NDVIEW_LIFETIMEBOUND { return *this; }

  /// What keeps the arrays alive.
  [[nodiscard]] const Owner& owner() const noexcept NDVIEW_LIFETIMEBOUND { return owner_; }

  using View::values;
  /// A temporary shares this array, as a tensor.
  [[nodiscard]] auto values() const&& { return shared(values()); }

  /// As the view's function, but the result shares the arrays.
  [[nodiscard]] auto entries() const { return decltype(View::entries())(this->stored_, owner_); }

 protected:
  template <class U, int Rank>
  [[nodiscard]] Tensor<U, Rank> shared(const TensorView<U, Rank>& array) const {
    return {array, owner_};
  }

 private:
  Owner owner_;
};

}  // namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD
