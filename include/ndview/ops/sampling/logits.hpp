// One row of logits, as the sampling functions take it.
#pragma once

#include <type_traits>

#include "ndview/core/dtype/requirements.hpp"
#include "ndview/core/view/unaliased.hpp"

namespace ndv::detail::inline NDVIEW_BUILD {

/// Refuses an argument, which `what` names, that is not one axis.
inline void check_one_axis(const char* operation, const char* what, const Shape& shape) {
  if (shape.rank() == 1) return;
  fail(ErrorKind::shape, operation,
       {what, " must have one axis, not shape ", shape,
        "; pick one sequence and position, as in x[0][-1]"});
}

/// A checked view of logits that are to be changed in place: a view, a tensor or a container.
template <class X>
auto writable_logits(const char* operation, X& logits) {
  if constexpr (TensorLike<X>) {
    using T = value_t<std::remove_const_t<X>>;
    require_elements<Takes::floats, T>();
    check_one_axis(operation, "the logits", logits.shape());
    check_distinct(operation, layout_of(logits));
    return Access::make<TensorView<T, 1>>(layout_of(logits), writable_data(logits));
  } else {
    const TensorView view(logits);
    return writable_logits(operation, view);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
