#include "harness/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

long double load(DType dtype, const void* data, Index offset) {
  return visit(dtype, [&]<class T>(T) {
    return static_cast<long double>(widen(static_cast<const T*>(data)[offset]));
  });
}

/// What storing `value` may add to the error of computing it: for narrow floats, half their
/// spacing.
double rounding_error(DType dtype, double value) {
  const auto half_spacing = [&](int fraction_bits, int min_exponent) {
    return std::ldexp(0.5, std::clamp(std::ilogb(value), min_exponent, 128) - fraction_bits);
  };
  switch (dtype) {
    case DType::f16:
      return half_spacing(10, -14);
    case DType::bf16:
      return half_spacing(7, -126);
    case DType::f32:
      return std::numeric_limits<float>::denorm_min();
    default:
      return std::numeric_limits<double>::denorm_min();
  }
}

double error_over_bound(long double actual, long double expected, double bound) {
  if (std::isfinite(actual) && std::isfinite(expected)) {
    return static_cast<double>(std::abs(actual - expected) / bound);
  }
  return actual == expected || (std::isnan(actual) && std::isnan(expected)) ? 0.0 : infinity;
}

}  // namespace

Reference::Reference(Task task, Index max_elements) : task_(std::move(task)) {
  const Index length = task_.length();
  const Index inner = task_.inner();
  const Index count = std::min(task_.lanes(), std::max<Index>(2, max_elements / length));
  expected_.reserve(static_cast<std::size_t>(count * task_.output_length()));
  std::vector<long double> values;
  for (Index n = 0; n < count; ++n) {
    const Index lane = n == 0 ? 0 : n * (task_.lanes() - 1) / (count - 1);
    lanes_.push_back(lane);
    values.clear();
    for (Index i = 0; i < length; ++i) {
      values.push_back(load(task_.dtype, task_.input, Problem::offset(lane, i, length, inner)));
    }
    if (task_.gives_indices()) {
      expect_selection(values);
    } else {
      expect_exponentials(values);
    }
  }
}

void Reference::expect_selection(const std::vector<long double>& lane) {
  std::vector<std::size_t> order(lane.size());
  std::iota(order.begin(), order.end(), 0);
  const auto chosen_end = order.begin() + task_.output_length();
  std::partial_sort(order.begin(), chosen_end, order.end(), [&](std::size_t a, std::size_t b) {
    return lane[a] > lane[b] || (lane[a] == lane[b] && a < b);
  });
  std::for_each(order.begin(), chosen_end, [&](std::size_t i) {
    expected_.push_back({.value = lane[i], .index = static_cast<Index>(i), .bound = 0.0});
  });
}

void Reference::expect_exponentials(const std::vector<long double>& lane) {
  const long double epsilon = task_.dtype == DType::f64 ? 0x1p-52L : 0x1p-23L;
  const auto expect = [&](long double value, long double epsilons) {
    const double bound = static_cast<double>(epsilons * epsilon) +
                         rounding_error(task_.dtype, static_cast<double>(value));
    expected_.push_back({.value = value, .index = 0, .bound = bound});
  };
  const auto expect_logarithm = [&](long double value) {
    expect(value, 8 + (2 * std::abs(value)));
  };

  const long double max = std::ranges::max(lane);
  std::vector<long double> exps(lane.size());
  std::ranges::transform(lane, exps.begin(), [&](long double x) { return std::exp(x - max); });
  const long double sum = std::accumulate(exps.begin(), exps.end(), 0.0L);
  const long double log_sum = std::log(sum);

  if (task_.op == Op::logsumexp) {
    expect_logarithm(std::isinf(max) ? max : max + log_sum);
    return;
  }
  for (std::size_t i = 0; i < lane.size(); ++i) {
    if (task_.op == Op::log_softmax) {
      expect_logarithm(lane[i] - max - log_sum);
    } else {
      const long double value = exps[i] / sum;
      expect(value, std::isinf(lane[i]) ? 0 : value * (8 + (max - lane[i])));
    }
  }
}

Verdict Reference::judge() const {
  Verdict verdict;
  const Expected* expected = expected_.data();
  for (const Index lane : lanes_) {
    if (task_.gives_indices()) {
      judge_selection(lane, expected, verdict);
    } else {
      judge_exponentials(lane, expected, verdict);
    }
    expected += task_.output_length();
  }
  return verdict;
}

void Reference::judge_selection(Index lane, const Expected* expected, Verdict& verdict) const {
  const Index length = task_.length();
  const Index inner = task_.inner();
  const Index count = task_.output_length();
  std::vector<Index> chosen;
  for (Index i = 0; i < count; ++i) {
    const Index offset = Problem::offset(lane, i, count, inner);
    const Index index = task_.indices[offset];
    const long double value = expected[i].value;
    const bool right =
        index >= 0 && index < length &&
        load(task_.dtype, task_.input, Problem::offset(lane, index, length, inner)) == value &&
        (!task_.gives_values() || load(task_.dtype, task_.values, offset) == value);
    if (!right) {
      verdict.error = infinity;
    }
    verdict.ties_to_lowest_index &= index == expected[i].index;
    chosen.push_back(index);
  }
  std::ranges::sort(chosen);
  if (std::ranges::adjacent_find(chosen) != chosen.end()) {
    verdict.error = infinity;
  }
}

void Reference::judge_exponentials(Index lane, const Expected* expected, Verdict& verdict) const {
  const long double may_flush_below = task_.dtype == DType::f64 ? 1e-306L : 1e-37L;
  const Index inner = task_.inner();
  const Index count = task_.output_length();
  for (Index i = 0; i < count; ++i) {
    const long double actual =
        load(task_.dtype, task_.values, Problem::offset(lane, i, count, inner));
    const bool flushed =
        task_.op == Op::softmax && actual == 0 && expected[i].value < may_flush_below;
    if (!flushed) {
      verdict.error =
          std::max(verdict.error, error_over_bound(actual, expected[i].value, expected[i].bound));
    }
  }
}

}  // namespace bench
