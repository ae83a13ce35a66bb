// What every dense view and tensor can be asked, whatever its element type.
#pragma once

#include <concepts>
#include <type_traits>

#include "ndview/core/layout/layout.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

struct Access;

/// Stands for `layout`, which has at most `Most` axes, without its first `Dropped`. A view builds
/// its own layout from it in place, so that GCC sees no copy of a whole one.
template <int Dropped, int Most = max_rank>
struct Trailing {
  const Layout& layout;
};

}  // namespace ndv::detail::inline NDVIEW_BUILD

// Classes that users' objects derive from, or are, live in `adl_barrier`. It holds no named
// function, so argument-dependent lookup on a view finds nothing of ours.
namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD {

/// The layout of a view, and the questions about it.
class Strided {
 public:
  /// The number of axes.
  [[nodiscard]] NDVIEW_INLINE int rank() const noexcept { return layout_.rank(); }

  /// The extent of each axis.
  [[nodiscard]] const Shape& shape() const& noexcept { return layout_.shape; }
  /// A temporary returns a copy.
  [[nodiscard]] Shape shape() const&& noexcept { return layout_.shape; }

  /// The step along each axis, in elements; all 0 if the view is empty.
  [[nodiscard]] const Shape& strides() const& noexcept { return layout_.strides; }
  /// A temporary returns a copy.
  [[nodiscard]] Shape strides() const&& noexcept { return layout_.strides; }

  /// The extent of one axis.
  [[nodiscard]] NDVIEW_INLINE index_t extent(Index axis) const {
    return layout_.extent(ShapeAccess::position_in_loop("extent", layout_.shape, axis));
  }

  /// The step along one axis, in elements.
  [[nodiscard]] NDVIEW_INLINE index_t stride(Index axis) const {
    return layout_.stride(ShapeAccess::position_in_loop("stride", layout_.shape, axis));
  }

  /// The number of elements.
  [[nodiscard]] index_t size() const noexcept { return layout_.size(); }

  /// The product of the extents from `axis` on; 1 if `axis` is the rank.
  [[nodiscard]] index_t size_from(Index axis) const {
    if (axis == rank()) return 1;
    return element_count(layout_.shape, checked_axis("size_from", layout_.shape, axis));
  }

  /// Whether there are no elements.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Whether the elements lie in row-major order with no gaps.
  [[nodiscard]] bool is_contiguous() const noexcept { return is_row_major(layout_); }

 protected:
  NDVIEW_INLINE explicit Strided(const Layout& layout) noexcept : layout_(layout) {}

  template <int Dropped, int Most>
  NDVIEW_INLINE explicit Strided(Trailing<Dropped, Most> axes) noexcept
      : layout_{without_leading<Dropped, Most>(axes.layout.shape),
                without_leading<Dropped, Most>(axes.layout.strides)} {}

  Layout layout_;

 private:
  friend Access;
};

}  // namespace ndv::detail::adl_barrier::inline NDVIEW_BUILD

namespace ndv::detail::inline NDVIEW_BUILD {

/// Any of TensorView, Tensor, AnyView and AnyTensor.
template <class X>
concept Dense = std::derived_from<X, adl_barrier::Strided>;

/// A tensor, dense or sparse, rather than a view.
template <class X>
concept HasOwner = requires(const X& x) { x.owner(); };

/// Whether a forwarding reference deduced as `X` is bound to a tensor that is about to die.
template <class X>
concept TemporaryOwner = !std::is_lvalue_reference_v<X> && HasOwner<X>;

/// Tensor or AnyTensor.
template <class X>
concept DenseTensor = Dense<X> && HasOwner<X>;

/// TensorView or AnyView.
template <class X>
concept DenseView = Dense<X> && !DenseTensor<X>;

/// The library's way past the checks of the public interface.
struct Access {
  NDVIEW_INLINE static const Layout& layout(const adl_barrier::Strided& view) {
    return view.layout_;
  }

  /// Calls a private constructor, with a layout that is known to be valid.
  template <class View, class... Arguments>
  NDVIEW_INLINE static View make(const Layout& layout, Arguments... arguments) {
    return View(Access(), layout, arguments...);
  }
  template <class View, int Dropped, int Most, class... Arguments>
  NDVIEW_INLINE static View make(Trailing<Dropped, Most> axes, Arguments&&... arguments) {
    return View(Access(), axes, static_cast<Arguments&&>(arguments)...);
  }

  /// Whether `tensor` is all of a buffer that the library allocated, and nothing else shares it.
  template <class Tensor>
  static bool is_sole_owner(const Tensor& tensor) {
    return tensor.is_whole_allocation_ && tensor.owner().use_count() == 1 &&
           tensor.owner().get() == tensor.data();
  }
};

NDVIEW_INLINE const Layout& layout_of(const adl_barrier::Strided& view) {
  return Access::layout(view);
}

/// The layout of an empty view with `rank` axes.
inline Layout empty_layout(int rank) {
  Layout layout;
  for (int axis = 0; axis < rank; ++axis) layout.append(0, 0);
  return layout;
}

NDVIEW_INLINE void check_iterable(const Layout& layout) {
  if (layout.rank() == 0) fail(ErrorKind::shape, "begin", {"shape [] has no axis to iterate over"});
}

/// The offset of the subview that leading `indices` pick, each checked.
template <int Axis = 0, std::same_as<Index>... Rest>
NDVIEW_INLINE index_t leading_offset(const char* operation, const Layout& layout, Index index,
                                     Rest... rest) {
  static_assert(Axis < max_rank, "more indices than any tensor has axes");
  const index_t offset = checked_index(operation, layout.shape, Axis, index) * layout.stride(Axis);
  if constexpr (sizeof...(Rest) == 0) {
    return offset;
  } else {
    return offset + leading_offset<Axis + 1>(operation, layout, rest...);
  }
}

/// `layout`, which has at most `Most` axes, without its first `Dropped`.
template <int Dropped, int Most = max_rank>
NDVIEW_INLINE Layout without_leading(const Layout& layout) {
  return {without_leading<Dropped, Most>(layout.shape),
          without_leading<Dropped, Most>(layout.strides)};
}

}  // namespace ndv::detail::inline NDVIEW_BUILD

namespace ndv {

/// A dense view or tensor: `TensorView`, `Tensor`, `AnyView` or `AnyTensor`, or a reference to one.
template <class X>
concept TensorLike = detail::Dense<std::remove_cvref_t<X>>;

}  // namespace ndv
