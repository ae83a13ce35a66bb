// mdspan: the standard's, Kokkos', or any other with their interface.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <version>

#include "ndview/interop/common/foreign.hpp"
#include "ndview/view.hpp"

// Only `to_mdspan` without a target type has to pick an implementation.
#if defined(__cpp_lib_mdspan)
#include <mdspan>
#elif __has_include(<experimental/mdspan>)
#include <experimental/mdspan>
#elif __has_include(<mdspan/mdspan.hpp>)
#include <mdspan/mdspan.hpp>
#endif

#if defined(__cpp_lib_mdspan)
#define NDVIEW_MDSPAN_NAMESPACE std
#elif defined(MDSPAN_IMPL_STANDARD_NAMESPACE)  // Kokkos', after 0.6
#define NDVIEW_MDSPAN_NAMESPACE ::MDSPAN_IMPL_STANDARD_NAMESPACE
#elif __has_include(<experimental/mdspan>)
#define NDVIEW_MDSPAN_NAMESPACE std::experimental
#endif

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class M>
concept Mdspan = requires(const M& m) {
  typename M::extents_type;
  m.data_handle();
  m.mapping();
  m.accessor();
};

template <Mdspan M>
constexpr void check_mdspan_type() {
  using T = typename M::element_type;
  static_assert(
      std::same_as<typename M::data_handle_type, T*> && std::same_as<typename M::reference, T&>,
      "the mdspan's accessor must be a plain pointer to its elements");
  static_assert(M::rank() <= max_rank, "the mdspan has more axes than a view can");
}

/// An accessor with a plain pointer's types may still index in its own way.
template <Mdspan M>
void check_plain_access(const char* operation, const M& m) {
  const auto span = static_cast<std::size_t>(m.mapping().required_span_size());
  auto* const data = m.data_handle();
  if (span == 0 || data == nullptr || &m.accessor().access(data, span - 1) == data + (span - 1)) {
    return;
  }
  fail(ErrorKind::layout, operation,
       {"the mdspan's accessor does not index as a pointer does; copy the elements"});
}

template <class Mapping, std::size_t... Axis>
index_t mapped_origin(const Mapping& mapping, std::index_sequence<Axis...> /*axes*/) {
  return static_cast<index_t>(mapping(static_cast<typename Mapping::index_type>(0 * Axis)...));
}

/// Whether the strides are positive and each clears the span of the smaller ones, so that no two
/// indices share an element.
inline bool has_nested_strides(const Layout& layout) {
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if (layout.extent(axis) <= 1) continue;
    index_t inner_span = 0;
    for (int other = 0; other < layout.rank(); ++other) {
      if (other != axis && layout.stride(other) <= layout.stride(axis)) {
        inner_span += larger(layout.extent(other) - 1, 0) * magnitude(layout.stride(other));
      }
    }
    if (layout.stride(axis) <= inner_span) return false;
  }
  return true;
}

/// A view's layout as an mdspan mapping, for layout_stride to convert. Its constructor from strides
/// asks more of them than that they be unique: every other column of a 5-wide matrix would not do.
struct ViewLayoutPolicy {
  template <class Extents>
  struct mapping {
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using layout_type = ViewLayoutPolicy;

    static constexpr bool is_always_strided() { return true; }
    static constexpr bool is_always_unique() { return true; }
    static constexpr bool is_always_exhaustive() { return false; }

    [[nodiscard]] const Extents& extents() const { return target_extents; }
    [[nodiscard]] index_type stride(std::size_t axis) const {
      return static_cast<index_type>(layout.strides[axis]);
    }
    [[nodiscard]] index_type required_span_size() const {
      return static_cast<index_type>(layout.size() == 0 ? 0 : reach_of(layout).highest + 1);
    }
    template <std::integral... Indices>
    index_type operator()(Indices... indices) const {
      [[maybe_unused]] std::size_t axis = 0;
      index_type offset = 0;
      ((offset += static_cast<index_type>(indices) * stride(axis++)), ...);
      return offset;
    }

    Extents target_extents;
    Layout layout;
  };
};

template <class Extents>
Extents mdspan_extents(const Layout& layout) {
  using Integer = typename Extents::index_type;
  check_rank("to_mdspan", layout.shape, static_cast<int>(Extents::rank()));
  std::array<Integer, Extents::rank()> extents{};
  index_t largest = layout.size() == 0 ? 0 : reach_of(layout).highest + 1;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    const auto position = static_cast<std::size_t>(axis);
    const std::size_t fixed = Extents::static_extent(position);
    if (fixed != std::dynamic_extent && std::cmp_not_equal(fixed, layout.extent(axis))) {
      fail(ErrorKind::shape, "to_mdspan",
           {"axis ", axis, " of shape ", layout.shape, " is not the mdspan's fixed ", fixed});
    }
    largest = larger(largest, larger(layout.extent(axis), layout.stride(axis)));
    extents[position] = static_cast<Integer>(layout.extent(axis));
  }
  if (!std::in_range<Integer>(largest)) {
    fail(ErrorKind::overflow, "to_mdspan",
         {"shape ", layout.shape, " with strides ", layout.strides,
          " overflows the mdspan's index type"});
  }
  return Extents(extents);
}

template <class Mapping>
Mapping mdspan_mapping(const Layout& of_view) {
  using Extents = typename Mapping::extents_type;
  using Strides = std::array<typename Extents::index_type, Extents::rank()>;
  const Layout layout{of_view.shape, exported_strides(of_view)};
  const auto extents = mdspan_extents<Extents>(layout);
  if constexpr (Extents::rank() == 0) {
    return Mapping();
  } else if constexpr (std::constructible_from<Mapping, Extents, Strides>) {
    if (!has_nested_strides(layout)) {
      fail_inexpressible("to_mdspan", of_view,
                         "runs backwards or repeats elements, which layout_stride cannot");
    }
    return Mapping(ViewLayoutPolicy::mapping<Extents>{extents, layout});
  } else {
    const Mapping mapping(extents);
    for (int axis = 0; axis < layout.rank() && layout.size() != 0; ++axis) {
      const auto stride = mapping.stride(static_cast<std::size_t>(axis));
      if (layout.extent(axis) > 1 && std::cmp_not_equal(stride, layout.stride(axis))) {
        fail_inexpressible("to_mdspan", of_view, "needs layout_stride, not the mdspan's layout");
      }
    }
    return mapping;
  }
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// A view of an mdspan's elements, of the same static rank. An error if its layout is not strided.
template <detail::Mdspan M>
[[nodiscard]] auto from_mdspan(const M& source) {
  detail::check_mdspan_type<M>();
  constexpr int rank = static_cast<int>(M::rank());
  Shape shape;
  Shape strides;
  if constexpr (rank > 0) {
    for (std::size_t axis = 0; axis < M::rank(); ++axis) shape.push_back(source.extent(axis));
    if (!source.is_strided()) {
      detail::fail(ErrorKind::layout, "from_mdspan",
                   {"the layout of shape ", shape, " is not strided; copy the elements"});
    }
    for (std::size_t axis = 0; axis < M::rank(); ++axis) strides.push_back(source.stride(axis));
  }
  detail::check_plain_access("from_mdspan", source);
  auto* first = source.data_handle();
  if (first != nullptr && detail::checked_size("from_mdspan", shape, 1) != 0) {
    first += detail::mapped_origin(source.mapping(), std::make_index_sequence<M::rank()>());
  }
  return detail::foreign_view<typename M::element_type, rank>("from_mdspan", first, shape, strides);
}

/// An mdspan of type `M` that borrows the elements of `x`. An error unless its rank, fixed extents,
/// index type and layout can describe them.
template <detail::Mdspan M, class X>
  requires detail::Dense<std::remove_cvref_t<X>>
[[nodiscard]] M to_mdspan(X&& x) {
  detail::check_mdspan_type<M>();
  static_assert(!detail::TemporaryOwner<X>,
                "an mdspan of a temporary Tensor would dangle: name the Tensor");
  using View = std::remove_cvref_t<X>;
  static_assert(std::same_as<detail::value_t<View>, typename M::value_type>,
                "the element types differ: use cast");
  static_assert(detail::ViewableAs<typename View::element_type, typename M::element_type>,
                "the view is read-only: ask for an mdspan of const elements");
  M result(x.data(), detail::mdspan_mapping<typename M::mapping_type>(detail::layout_of(x)));
  detail::check_plain_access("to_mdspan", result);
  return result;
}

#ifdef NDVIEW_MDSPAN_NAMESPACE

/// A view of static rank as an mdspan with run-time extents and layout_stride: the
/// standard's if there is one, and Kokkos' otherwise.
template <class X>
  requires detail::Dense<std::remove_cvref_t<X>>
[[nodiscard]] auto to_mdspan(X&& x) {
  namespace md = NDVIEW_MDSPAN_NAMESPACE;
  using View = std::remove_cvref_t<X>;
  static_assert(
      requires { requires View::static_rank != dynamic_rank; },
      "an mdspan has a fixed rank and type: pass view.with_rank<N>(), or name the mdspan's type");
  // Never -1, on which the mdspan's own templates would bury the message above.
  constexpr auto rank = static_cast<std::size_t>(detail::larger(View::static_rank, 0));
  using Extents = md::dextents<std::size_t, rank>;
  return to_mdspan<md::mdspan<typename View::element_type, Extents, md::layout_stride>>(
      std::forward<X>(x));
}

#endif

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv

#undef NDVIEW_MDSPAN_NAMESPACE
