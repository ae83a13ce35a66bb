// ErasedView: a view as an engine takes it, so that the engine need not be a template.
#pragma once

#include "ndview/core/view/unaliased.hpp"

namespace ndv::detail {

/// An absent operand has no layout.
struct ErasedView {
  void* data = nullptr;
  const Layout* layout = nullptr;
  index_t element_bytes = 0;
};

}  // namespace ndv::detail

namespace ndv::detail::inline NDVIEW_BUILD {

/// The layout must outlive the result.
template <class T>
NDVIEW_INLINE ErasedView erased(T* data, const Layout& layout) {
  return {const_cast<std::remove_const_t<T>*>(data), &layout, bytes_of<T>};
}

template <Dense X>
NDVIEW_INLINE ErasedView erased(const X& view) {
  return erased<element_t<X>>(as_view(view).data(), layout_of(view));
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
