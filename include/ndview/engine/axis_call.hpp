// The boundary between the thin public templates and the engines, which are compiled once for each
// element type: here in every file, or with NDVIEW_SEPARATE_COMPILATION in just one.
#pragma once

#include <concepts>
#include <type_traits>

#include "ndview/core/dtype/dtype.hpp"
#include "ndview/core/layout/layout.hpp"
#include "ndview/ops/ranking/sort_order.hpp"
#include "ndview/parallel/executor.hpp"
#include "ndview/simd/element_types.hpp"
#include "ndview/simd/targets.hpp"

namespace ndv::detail {

/// An output whose shape is the input's, but for the axis: that is dropped, or has any extent.
struct AxisOutput {
  void* data = nullptr;
  const Layout* layout = nullptr;
  index_t element_bytes = 0;
};

/// A checked operation along one axis. The input is not empty. An output is the same elements as
/// the input, or apart from it.
struct AxisCall {
  const void* in;
  const Layout& layout;
  int axis;
  const Executor& executor;
  AxisOutput values;
  AxisOutput indices = {};
};

struct SoftmaxParameters {
  double temperature = 1;
  bool masked_rows_to_zero = false;
};

template <class T>
struct Canonical {
  using type = T;
};
template <std::integral T>
struct Canonical<T> {
  using type = std::conditional_t<std::is_signed_v<T>, BitsOf<T>, std::make_unsigned_t<BitsOf<T>>>;
};

/// The one type that an engine is compiled for, of all with the size and order of `T`.
template <class T>
using canonical_t = typename Canonical<T>::type;

/// What the bits of an integer are xor-ed with to give a signed key that is largest for the best.
template <std::integral T>
constexpr BitsOf<T> integer_flip(bool largest) {
  const BitsOf<T> sign = std::is_signed_v<T> ? 0 : lowest_value<BitsOf<T>>;
  return largest ? sign : static_cast<BitsOf<T>>(~sign);
}

/// Pairs of element types that the vector kernels convert between.
template <class From, class To>
concept VectorCastable =
    (std::same_as<To, float> && OneOf<From, float16, bfloat16, std::int8_t, std::uint8_t>) ||
    (std::same_as<From, float> && OneOf<To, float16, bfloat16, std::int8_t, std::uint8_t>) ||
    (std::same_as<To, std::int32_t> &&
     OneOf<From, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t>);

inline namespace NDVIEW_COMPILED {

template <class To, class From>
void run_vector_cast(To* out, const From* in, index_t count);

template <class T, bool Logarithms>
void run_softmax(const AxisCall& call, SoftmaxParameters parameters);

template <class T>
void run_logsumexp(const AxisCall& call);

/// Turns `call.values`, which are elements picked from each lane, into their probabilities.
template <class T>
void run_softmax_of_picked(const AxisCall& call, SoftmaxParameters parameters);

/// `call.values` is optional.
template <class T, bool Largest>
void run_argmax(const AxisCall& call, bool select_last);

template <class T>
void run_topk(const AxisCall& call, index_t k, bool largest);

/// These two are compiled once for each width of element.
template <VectorInteger K>
void run_sort(const AxisCall& call, SortOrder<K> order);

template <VectorInteger K>
void run_argsort(const AxisCall& call, SortOrder<K> order);

}  // namespace NDVIEW_COMPILED
}  // namespace ndv::detail
