// Converting a contiguous run of numbers.
#pragma once

#include "ndview/core/dtype/convert.hpp"
#include "ndview/engine/axis_call.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/engine/convert_engine.hpp"
#endif

namespace ndv::detail::inline NDVIEW_BUILD {

/// `out` and `in` do not overlap.
template <class To, NumberConvertible<To> From>
void cast_run(To* out, const From* in, index_t count) {
  if constexpr (VectorCastable<From, To>) {
    run_vector_cast(out, in, count);
  } else {
    for (index_t i = 0; i < count; ++i) out[i] = convert<To>(in[i]);
  }
}

/// Converts the results of a computation, by the rule of `round_result`.
template <class To, NumberConvertible<To> From>
void round_results(To* out, const From* in, index_t count) {
  if constexpr (VectorCastable<From, To>) {
    run_vector_cast(out, in, count);
  } else {
    for (index_t i = 0; i < count; ++i) out[i] = round_result<To>(in[i]);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
