// What may stand for an axis, an index or an extent.
#pragma once

#include <concepts>
#include <type_traits>

#include "ndview/core/config.hpp"

namespace ndv {

/// The most axes a tensor can have.
inline constexpr int max_rank = 12;

/// The `Rank` of a view whose number of axes is known only at run time.
inline constexpr int dynamic_rank = -1;

namespace detail::inline NDVIEW_BUILD {

template <class T>
concept Integer = std::integral<T> && !std::same_as<std::remove_cv_t<T>, bool>;

/// A view or tensor that may turn out to have rank 0, and so stand for its one element.
template <class V>
concept ElementView = requires(const V& view) {
  typename V::value_type;
  view.item();
} && (V::static_rank <= 0);

template <class V>
concept IntegerView = ElementView<V> && Integer<typename V::value_type>;

template <class T>
concept PlainEnum = std::is_enum_v<T> && std::is_convertible_v<T, index_t>;

template <class T>
concept IndexLike = Integer<T> || PlainEnum<T> || IntegerView<T>;

/// What C++ would silently turn into an integer.
template <class T>
concept MistakenIndex = !IndexLike<T> && (std::is_arithmetic_v<T> || ElementView<T>);

/// Says what stands for NumPy's `x[array]`, given the array's element type.
template <class T>
constexpr void refuse_array_as_index() {
  static_assert(!std::same_as<T, bool>,
                "a mask is not an index: read with compress(mask, x), and write with put_where(x, "
                "mask, value)");
  static_assert(!Integer<T>,
                "an array is not an index: read with take(x, indices, axis), and write with put or "
                "put_along_axis");
  static_assert(std::integral<T>,
                "an index is an integer, never a float or a bool: use cast<index_t>");
}

}  // namespace detail::inline NDVIEW_BUILD

/// The parameter type of an axis or index: any integer or rank-0 integer view, but never a float, a
/// `bool` or `{}`.
class Index {
 public:
  /// An unsigned value too large for `index_t` stays out of range instead of turning negative.
  template <detail::Integer N>
  NDVIEW_INLINE constexpr Index(N value) noexcept : value_(static_cast<index_t>(value)) {
    if constexpr (std::is_unsigned_v<N> && sizeof(N) >= sizeof(index_t)) {
      if (value > static_cast<N>(INT64_MAX)) value_ = INT64_MAX;
    }
  }

  /// The number of an enumerator that is not scoped.
  template <detail::PlainEnum E>
  NDVIEW_INLINE constexpr Index(E value) noexcept
      : Index(static_cast<std::underlying_type_t<E>>(value)) {}

  /// The element of a rank-0 view. An error at any other rank.
  template <detail::IntegerView V>
  NDVIEW_INLINE Index(const V& view)
      : Index(view.element("Index",
                           "to pick by an array of indices, write take(x, indices, axis)")) {}

  /// Does not compile, and says what to write instead.
  template <detail::MistakenIndex T>
  constexpr Index(const T& /*unused*/) : value_(0) {
    if constexpr (detail::ElementView<T>) {
      detail::refuse_array_as_index<typename T::value_type>();
    } else {
      static_assert(detail::never<T>,
                    "an axis, index or extent is an integer, never a float or a bool; options go "
                    "in braces: softmax(x, -1, {.temperature = 0.7})");
    }
  }

  /// The number.
  NDVIEW_INLINE constexpr operator index_t() const noexcept { return value_; }

 private:
  index_t value_;
};

}  // namespace ndv
