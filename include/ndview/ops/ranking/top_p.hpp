// top_p and top_p_filter: the nucleus of a distribution, found without sorting the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/elementwise/compare.hpp"
#include "ndview/ops/reduce/extremes.hpp"
#include "ndview/ops/reduce/sum.hpp"
#include "ndview/ops/select/nonzero.hpp"

namespace ndv {
namespace detail::inline NDVIEW_BUILD {

template <class F>
struct NucleusMember {
  F probability;
  index_t position;
};

/// Appends the nucleus of a contiguous `lane` that sums to `total`, best first.
template <VectorFloat F>
void append_nucleus(std::vector<NucleusMember<F>>& members, const TensorView<const F>& lane,
                    double total, double p) {
  // Elements this small are together less than what the nucleus leaves out.
  const double negligible = (1 - p) * total / static_cast<double>(2 * lane.size());
  const Tensor<index_t> candidates = nonzero_positions("top_p", greater(lane, negligible));
  const F* const values = lane.data();

  // The mass in each eighth of an octave shows how far down the nucleus reaches.
  constexpr std::uint32_t buckets = 1024;
  const auto bucket_of = [scale = 1 / total](F value) {
    return std::min<std::uint32_t>(bit_cast<std::uint32_t>(static_cast<float>(value * scale)) >> 20,
                                   buckets - 1);
  };
  double masses[buckets] = {};
  for (const index_t i : candidates.span()) masses[bucket_of(values[i])] += values[i];
  const double wanted = p < 1 ? p * total : 2 * total;  // rounding must not cut the last few
  std::uint32_t lowest = buckets - 1;
  for (double mass = masses[lowest]; lowest > 0 && (mass < wanted || mass == 0);) {
    mass += masses[--lowest];
  }

  const auto first = std::ssize(members);
  for (const index_t i : candidates.span()) {
    if (bucket_of(values[i]) >= lowest) members.push_back({values[i], i});
  }
  std::sort(members.begin() + first, members.end(), [](const auto& a, const auto& b) {
    return a.probability != b.probability ? a.probability > b.probability : a.position < b.position;
  });
  auto end = members.begin() + first;
  for (double mass = 0; end != members.end() && (mass < wanted || mass == 0); ++end) {
    mass += end->probability;
  }
  members.erase(end, members.end());
}

/// The nucleus of each lane along `axis`.
template <Floating T>
struct Nuclei {
  using F = compute_t<T>;

  Nuclei(const char* operation, const TensorView<const T>& x, double p, index_t given_axis)
      : axis(checked_axis(operation, x.shape(), given_axis)) {
    if (is_nan(p) || p < 0 || p > 1)
      fail(ErrorKind::argument, operation, {"p = ", p, " is not between 0 and 1"});
    const bool is_ready = std::same_as<T, F> && x.stride(axis) == 1;
    const auto staged = allocate<F>(operation, {is_ready ? 0 : x.extent(axis)});
    for (const auto& given : x.lanes(axis)) {
      if (!is_ready) cast_into(staged, given);
      const TensorView<const F> lane(
          is_ready ? reinterpret_cast<const F*>(given.data()) : staged.data(), given.shape());
      const double total = sum(lane);
      if (!is_finite(total) || (!lane.empty() && amin(lane) < 0)) {
        fail(ErrorKind::argument, operation,
             {"lane ", counts.size(), " of shape ", x.shape(), ", which sums to ", total,
              ", does not hold probabilities; for logits, take softmax first"});
      }
      const auto before = std::ssize(members);
      if (total > 0) append_nucleus(members, lane, total, p);
      longest = larger(longest, counts.emplace_back(std::ssize(members) - before));
    }
  }

  int axis;
  /// Lane after lane, and how many each has.
  std::vector<NucleusMember<F>> members;
  std::vector<index_t> counts;
  index_t longest = 0;
};

template <Floating T>
ValuesAndIndices<T> listed_nuclei(const TensorView<const T>& x, double p, index_t axis) {
  const Nuclei<T> nuclei("top_p", x, p, axis);
  const Shape shape = with_entry(x.shape(), nuclei.axis, nuclei.longest);
  ValuesAndIndices<T> result{allocate<T>("top_p", shape), allocate<index_t>("top_p", shape)};
  const auto index_lanes = result.indices.lanes(axis);
  auto indices = index_lanes.begin();
  auto count = nuclei.counts.begin();
  auto next = nuclei.members.begin();
  for (const auto& values : result.values.lanes(axis)) {
    const auto positions = *indices++;
    for (index_t i = 0; i < nuclei.longest; ++i) {
      const auto member = i < *count ? *next++ : NucleusMember<compute_t<T>>{0, -1};
      values(i) = convert<T>(member.probability);
      positions(i) = member.position;
    }
    ++count;
  }
  return result;
}

template <class Out, Dense X>
auto only_nuclei(const char* operation, const Out& out, const X& x, double p, index_t axis) {
  using T = value_t<X>;
  require_elements<Takes::floats, T>();
  const Nuclei<T> nuclei(operation, x, p, axis);
  return produce<T>(operation, out, x.shape(), {}, [&](const TensorView<T>& result) {
    fill(result, 0);
    auto count = nuclei.counts.begin();
    auto next = nuclei.members.begin();
    for (const auto& lane : result.lanes(axis)) {
      for (index_t left = *count++; left > 0; --left, ++next)
        lane(next->position) = convert<T>(next->probability);
    }
  });
}

}  // namespace detail::inline NDVIEW_BUILD

namespace ops::inline NDVIEW_BUILD {

/// The fewest of the largest `probabilities` along `axis` that hold a share `p` of their lane's
/// sum, and their positions: best first, and ties to the lowest index. A lane of zeros has none,
/// and any other at least one. Lanes with fewer than the longest end in 0 at position -1. An error
/// unless `p` is from 0 to 1, and the lanes hold numbers that are not negative, with a finite sum.
///
/// Beware that -1 is a valid index: `take` and `put` read it as the last element. For several
/// lanes, prefer `top_p_filter`, which has no padding.
template <detail::ArrayLike X>
[[nodiscard]] ValuesAndIndices<detail::value_t<X>> top_p(const X& probabilities, double p,
                                                         Index axis = -1) {
  detail::require_elements<detail::Takes::floats, detail::value_t<X>>();
  return detail::listed_nuclei<detail::value_t<X>>(detail::as_view(probabilities), p, axis);
}

/// A copy of `probabilities` with 0 for each that `top_p` leaves out. The rest are not rescaled.
///
/// ```cpp
/// std::cout << ndv::top_p_filter(ndv::tensor({0.25F, 0.125F, 0.625F}), 0.8) << '\n';
/// ```
/// ```text
/// [0.25  0.    0.625]
/// ```
template <detail::ArrayLike X>
[[nodiscard]] Tensor<detail::value_t<X>> top_p_filter(const X& probabilities, double p,
                                                      Index axis = -1) {
  return detail::only_nuclei("top_p_filter", detail::NewTensor(), detail::as_view(probabilities), p,
                             axis);
}

/// `top_p_filter`, written to `out`, which may be `probabilities`. It allocates the nuclei.
template <detail::Dense Out, detail::ArrayLike X>
void top_p_filter_into(const Out& out, const X& probabilities, double p, Index axis = -1) {
  detail::only_nuclei("top_p_filter_into", out, detail::as_view(probabilities), p, axis);
}

}  // namespace ops::inline NDVIEW_BUILD
}  // namespace ndv
