#include "harness/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Drawing afresh for the largest shapes would take longer than racing on them, so draws repeat,
// with a prime period that no shape lines up with.
double normal_at(Index position) {
  constexpr std::size_t period = 1'048'583;
  static const std::vector<double> draws = [] {
    std::mt19937_64 engine(1);
    std::normal_distribution<double> normal(0.0, 4.0);
    std::vector<double> result(period);
    std::ranges::generate(result, [&] { return normal(engine); });
    return result;
  }();
  return draws[static_cast<std::size_t>(position) % period];
}

struct Place {
  Index i;
  Index length;
  double noise;
};

double value_at(Pattern pattern, Place place, double log_of_smallest_normal) {
  constexpr double top_percentile = 9.3;
  const bool peak = place.i == place.length / 2;
  const double ramp =
      (24.0 * static_cast<double>(place.i) / static_cast<double>(place.length)) - 12.0;
  switch (pattern) {
    case Pattern::random:
      return place.noise;
    case Pattern::mostly_masked:
      return peak || place.noise > top_percentile ? place.noise : -infinity;
    case Pattern::all_masked:
      return -infinity;
    case Pattern::far_below:
      return peak ? 0.0 : place.noise - 1e4;
    case Pattern::subnormal:
      return peak ? 0.0 : place.noise + log_of_smallest_normal - 4.0;
    case Pattern::ascending:
      return ramp;
    case Pattern::descending:
      return -ramp;
    case Pattern::constant:
      break;
  }
  return 1.0;
}

template <class T>
T to_element(double value) {
  if constexpr (std::is_integral_v<T>) {
    // Quantised so that the type's range spans eight standard deviations either way.
    constexpr double lowest = std::numeric_limits<T>::min();
    constexpr double highest = std::numeric_limits<T>::max();
    return static_cast<T>(std::lerp(lowest, highest, std::clamp(0.5 + (value / 64.0), 0.0, 1.0)));
  } else {
    return static_cast<T>(static_cast<Wide<T>>(value));
  }
}

}  // namespace

void fill_input(const Task& task, Pattern pattern) {
  const Index outer = task.outer();
  const Index length = task.length();
  const Index inner = task.inner();
  const double log_of_smallest_normal =
      std::log(task.dtype == DType::f64 ? std::numeric_limits<double>::min()
                                        : double{std::numeric_limits<float>::min()});
  visit(task.dtype, [&]<class T>(T) {
    auto* const input = static_cast<T*>(task.input);
    Index position = 0;
    for (Index slab = 0; slab < outer; ++slab) {
      for (Index i = 0; i < length; ++i) {
        for (Index column = 0; column < inner; ++column, ++position) {
          const Place place{.i = i, .length = length, .noise = normal_at(position)};
          input[position] = to_element<T>(value_at(pattern, place, log_of_smallest_normal));
        }
      }
    }
  });
}

}  // namespace bench
