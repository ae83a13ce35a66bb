// Converting a contiguous run of numbers.
#pragma once

#include "ndview/core/dtype/convert.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/engine/convert_engine.hpp"
#endif

namespace ndv::detail::inline NDVIEW_COMPILED {

template <class To, class From>
void run_vector_cast(To* out, const From* in, index_t count);

}  // namespace ndv::detail::inline NDVIEW_COMPILED

namespace ndv::detail::inline NDVIEW_BUILD {

/// Pairs of element types that the vector kernels convert between.
template <class From, class To>
concept VectorCastable =
    (std::same_as<To, float> && OneOf<From, float16, bfloat16, std::int8_t, std::uint8_t>) ||
    (std::same_as<From, float> && OneOf<To, float16, bfloat16, std::int8_t, std::uint8_t>) ||
    (std::same_as<To, std::int32_t> &&
     OneOf<From, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>);

/// Converts by the rule of `cast`. `out` and `in` do not overlap.
template <class To, NumberConvertible<To> From>
void convert_run(To* out, const From* in, index_t count) {
  if constexpr (VectorCastable<From, To>) {
    run_vector_cast(out, in, count);
  } else {
    for (index_t i = 0; i < count; ++i) out[i] = convert<To>(in[i]);
  }
}

/// Converts the results of a computation, by the rule of `round_result`.
template <class To, NumberConvertible<To> From>
void round_results(To* out, const From* in, index_t count) {
  if constexpr (std::same_as<To, float8_e5m2>) {
    for (index_t i = 0; i < count; ++i) out[i] = round_result<To>(in[i]);
  } else {
    convert_run(out, in, count);
  }
}

}  // namespace ndv::detail::inline NDVIEW_BUILD
