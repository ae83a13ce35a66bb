// Plain long double references for the operations along an axis, and the problems to try them on.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <ostream>
#include <utility>
#include <vector>

#include "support/placed.hpp"

namespace ndv::test {

using Exact = long double;
using Lane = std::vector<Exact>;

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

inline constexpr Exact masked = -std::numeric_limits<Exact>::infinity();

template <class T>
Exact exact(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<Exact>(value);
  } else {
    return static_cast<float>(value);
  }
}

struct Problem {
  Shape shape;
  int axis;
  Arrangement arrangement = Arrangement::dense;

  [[nodiscard]] index_t length() const { return shape[axis]; }
  [[nodiscard]] index_t lanes() const { return product(0, axis) * width(); }
  [[nodiscard]] index_t size() const { return lanes() * length(); }
  [[nodiscard]] index_t width() const { return product(axis + 1, shape.rank()); }

  /// The same lanes, of another length.
  [[nodiscard]] Problem with_length(index_t extent) const {
    Problem other = *this;
    other.shape[axis] = extent;
    return other;
  }

  /// The elements of one lane of a row-major tensor.
  template <class Elements>
  [[nodiscard]] Lane lane(const Elements& elements, index_t which) const {
    const index_t step = width();
    index_t at = which / step * length() * step + which % step;
    Lane values(static_cast<std::size_t>(length()));
    for (Exact& value : values) value = exact(elements[std::exchange(at, at + step)]);
    return values;
  }

  friend std::ostream& operator<<(std::ostream& stream, const Problem& problem) {
    return stream << problem.shape << " axis " << problem.axis << " arrangement "
                  << static_cast<int>(problem.arrangement);
  }

 private:
  [[nodiscard]] index_t product(int first, int end) const {
    return std::accumulate(shape.begin() + first, shape.begin() + end, index_t{1},
                           std::multiplies());
  }
};

/// Every length and width around the vector sizes and the limits between routes, then random ranks
/// and strides. `thinning` keeps about one problem in that many.
inline std::vector<Problem> problems(Random& random, int thinning = 1) {
  std::vector<Problem> all;
  const auto arrangement = [&] { return static_cast<Arrangement>(between(random, 0, 4) % 3); };
  for (index_t length = 1; length <= 70; ++length) {
    all.push_back({{between(random, 16, 40), length}, 1});
    all.push_back({{between(random, 1, 20), length}, 1, arrangement()});
  }
  for (const index_t length :
       {127, 128, 129, 255, 256, 257, 511, 1023, 1024, 1025, 2049, 4096, 4097, 9000}) {
    all.push_back({{2, length}, 1, arrangement()});
  }
  for (index_t width = 2; width <= 70; ++width) {
    all.push_back({{between(random, 1, 9), between(random, 1, 12), width}, 1});
    all.push_back(
        {{between(random, 1, 2), between(random, 1, 3000 / width), width}, 1, arrangement()});
  }
  for (const Shape& shape :
       {Shape{1100, 2, 1}, Shape{600, 3, 1}, Shape{300, 2, 3}, Shape{40, 7, 5}, Shape{1, 3, 4200},
        Shape{1, 2, 1030}, Shape{1, 300, 65}, Shape{1, 5000, 2}, Shape{2, 1500, 3}}) {
    all.push_back({shape, 1});
    all.push_back({shape, 1, Arrangement::scrambled});
  }
  for (int i = 0; i < 80; ++i) {
    Shape shape;
    const index_t rank = between(random, 1, 6);
    for (index_t room = 1500; shape.rank() < rank; room /= shape[-1]) {
      shape.push_back(between(random, 1, std::min<index_t>(room, rank < 3 ? 70 : 9)));
    }
    all.push_back({shape, static_cast<int>(between(random, 0, rank - 1)), arrangement()});
  }
  std::erase_if(all, [&](const Problem& /*problem*/) { return between(random, 1, thinning) != 1; });
  return all;
}

/// One lane's softmax, straight from the definition.
struct SoftmaxReference {
  explicit SoftmaxReference(const Lane& lane, Exact temperature = 1) : differences(lane) {
    bool has_nan = false;
    for (const Exact value : lane) {
      has_nan = has_nan || std::isnan(value);
      if (value > maximum) maximum = value;
    }
    is_masked = !has_nan && maximum == masked;
    is_undefined = has_nan || std::isinf(maximum);
    logsumexp = has_nan ? nan : maximum;
    if (is_undefined) return;
    Exact excess = 0;
    for (Exact& difference : differences) {
      difference = (difference - maximum) / temperature;
      const Exact term = std::exp(difference) - excess;
      excess = (sum + term - sum) - term;
      sum += term;
    }
    log_sum = std::log(sum);
    logsumexp = maximum + log_sum;
  }

  Lane differences;  ///< (x - max) / temperature
  Exact maximum = masked;
  Exact sum = 0;
  Exact log_sum = 0;
  Exact logsumexp;
  bool is_masked;
  bool is_undefined;
};

/// The error bounds of docs/numerics.md, for results of type `T`.
template <class T>
struct Bounds {
  static constexpr Exact epsilon = std::is_same_v<T, double> ? 0x1p-52L : 0x1p-23L;
  static constexpr Exact tiny = std::is_same_v<T, double> ? 1e-306L : 1e-37L;

  /// Whether `got` is something within `slack` of `wanted`, rounded once to `T`.
  static bool within(Exact got, Exact wanted, Exact slack) {
    if (!std::isfinite(wanted)) return std::isnan(wanted) ? std::isnan(got) : got == wanted;
    if constexpr (std::is_arithmetic_v<T>) {
      return std::abs(got - wanted) <= slack;
    } else {
      return got >= exact(T(wanted - slack)) && got <= exact(T(wanted + slack));
    }
  }

  static bool probability(Exact got, const SoftmaxReference& reference, std::size_t i) {
    if (reference.is_undefined) return std::isnan(got);
    const Exact difference = reference.differences[i];
    if (difference == masked) return got == 0;
    const Exact wanted = std::exp(difference) / reference.sum;
    const Exact underflow =
        wanted < tiny
            ? std::numeric_limits<
                  std::conditional_t<std::is_same_v<T, double>, double, float>>::denorm_min()
            : 0;
    return (wanted < tiny && got == 0) ||
           within(got, wanted, (8 - difference) * epsilon * wanted + underflow);
  }

  static bool logarithm(Exact got, Exact wanted) {
    return within(got, wanted, (8 + 2 * std::abs(wanted)) * epsilon);
  }

  static bool log_probability(Exact got, const SoftmaxReference& reference, std::size_t i) {
    return reference.is_undefined ? std::isnan(got)
                                  : logarithm(got, reference.differences[i] - reference.log_sum);
  }
};

/// NumPy's argmax or argmin of one lane.
inline index_t best_of(const Lane& lane, bool largest, bool last) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < lane.size(); ++i) {
    const Exact value = lane[i];
    const Exact leader = lane[best];
    const bool beats = std::isnan(value) ? !std::isnan(leader)
                       : largest         ? value > leader
                                         : value < leader;
    const bool ties = value == leader || (std::isnan(value) && std::isnan(leader));
    if (beats || (last && ties)) best = i;
  }
  return static_cast<index_t>(best);
}

/// The positions of a lane from best to worst, with NaN as the largest value.
inline Lane ranking_of(const Lane& lane, bool largest) {
  std::vector<std::size_t> order(lane.size());
  std::iota(order.begin(), order.end(), 0);
  const Exact* const values = lane.data();
  std::sort(order.begin(), order.end(), [=](std::size_t a, std::size_t b) {
    const Exact low = values[largest ? b : a];
    const Exact high = values[largest ? a : b];
    if (low == high || (std::isnan(low) && std::isnan(high))) return a < b;
    return low < high || std::isnan(high);
  });
  return {order.begin(), order.end()};
}

}  // namespace ndv::test
