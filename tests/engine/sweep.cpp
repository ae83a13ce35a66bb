#include "engine/sweep.hpp"

#include <gtest/gtest.h>
#include <cstring>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <string>

#include "engine/stack.hpp"

namespace ndv::test {
namespace {

using Extents = std::array<index_t, 3>;

/// Every size up to this is tried, which covers the limits between the routes for short lanes.
constexpr index_t every_size_up_to = 34;

/// The largest shape that is tried with more than the least other extents.
constexpr index_t affordable = 10000;

/// A boundary may count the elements of a whole block or tile rather than those of one axis. Its
/// share for one axis is then rounded to whole vectors or pages.
std::set<index_t> sizes_around(index_t boundary, index_t others) {
  const index_t share = boundary / others;
  std::set<index_t> sizes;
  for (const index_t b : {boundary, share, share / 16 * 16, (share + 63) / 64 * 64}) {
    sizes.insert({b - 1, b, b + 1, 2 * b + 1});
  }
  return sizes;
}

index_t from_environment(const char* name, index_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : otherwise;
}

std::set<Extents> shapes_for(Engine engine) {
  const index_t fewest = from_environment("NDVIEW_SWEEP_FROM", 1);
  const index_t most = from_environment("NDVIEW_SWEEP_TO", INT64_MAX);
  // The other two extents, for each swept axis. The first pair is the least that takes the route
  // for rows or for columns, and only that is tried at the largest sizes.
  constexpr index_t partners[3][4][2] = {{{2, 1}, {9, 1}, {21, 1}, {3, 3}},
                                         {{1, 1}, {1, 2}, {17, 1}, {1, 19}},
                                         {{1, 2}, {1, 21}, {3, 3}, {1, 70}}};
  std::set<Extents> shapes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const auto& pair : partners[axis]) {
      const index_t others = pair[0] * pair[1];
      const auto add = [&](index_t size, index_t limit) {
        if (size * others < fewest || size * others > std::min(limit, most)) return;
        shapes.insert(axis == 0   ? Extents{size, pair[0], pair[1]}
                      : axis == 1 ? Extents{pair[0], size, pair[1]}
                                  : Extents{pair[0], pair[1], size});
      };
      for (index_t size = 1; size <= every_size_up_to; ++size) add(size, affordable);
      for (const index_t boundary : boundaries_of(engine)) {
        // The largest boundaries are all of the length.
        const bool is_least = &pair == partners[axis] && (axis == 1 || boundary < 16 * affordable);
        for (const index_t size : sizes_around(boundary, others)) {
          add(size, is_least ? std::max(2 * boundary + others, affordable) : affordable);
        }
      }
    }
  }
  return shapes;
}

Lane random_lane(Fill fill, DType dtype, index_t length, Random& random) {
  if (fill == Fill::none) return {};
  Lane lane(static_cast<std::size_t>(length));
  const double unit = is_floating(dtype) ? 0.125 : 1;
  const bool is_signed = dtype != DType::uint8;
  for (Exact& element : lane) {
    const auto bits = static_cast<index_t>(random() >> 1);
    const double sign = is_signed && bits % 2 == 0 ? -1 : 1;
    if (fill == Fill::flags) {
      element = bits % 3 != 0 ? 1 : 0;
    } else if (fill == Fill::positions) {
      element = exact(bits % length);
    } else if (fill == Fill::factors) {
      element = sign;
    } else if (fill == Fill::masked && is_floating(dtype) && bits / 2 % 4 == 0) {
      element = masked;
    } else {
      element = sign * unit * static_cast<double>(2 + bits / 8 % 99);
    }
  }
  if (fill == Fill::flags || fill == Fill::positions) return lane;

  // One highest and one lowest element, often the last or the first.
  const Exact high = fill == Fill::factors ? 2 : 120 * unit;
  for (const Exact extreme : {is_signed ? -high : 1, high}) {
    const index_t places[] = {0, length - 1, length - 1, length / 2,
                              between(random, 0, length - 1)};
    lane.data()[places[random() % 5]] = extreme;
  }
  return lane;
}

/// One lane of the inputs, and what it must give.
struct Sample {
  Sample(const Operation& operation, DType dtype, index_t length, Random& random) {
    const Lane first = random_lane(operation.x, dtype, length, random);
    const Lane second = random_lane(operation.y, dtype, length, random);
    x = Array::of(dtype, {length}, first);
    if (operation.y != Fill::none) {
      y = Array::of(operation.y == Fill::flags       ? DType::boolean
                    : operation.y == Fill::positions ? DType::int64
                                                     : dtype,
                    {length}, second);
    }
    const Expected expected = operation.reference(first, second);
    indices.assign(expected.indices.begin(), expected.indices.end());
    for (std::size_t i = 0; i < expected.values.size(); ++i) {
      const Exact value = expected.values[i];
      const Exact slack = expected.slack.empty() || std::isinf(value) ? 0 : expected.slack[i];
      least.push_back(rounded_to(operation.values, value - slack));
      most.push_back(slack == 0 ? least.back() : rounded_to(operation.values, value + slack));
    }
  }

  Array x;
  Array y;
  std::vector<double> least;
  std::vector<double> most;
  std::vector<double> indices;
};

/// The sample behind each lane of a shape. References are slow, so lanes repeat, in random order.
using Samples = std::vector<const Sample*>;

/// Calls `visit(sample, i)` for the elements of lanes that are `length` long, in row-major order.
template <class Visit>
void for_each_element(const Samples& samples, index_t length, index_t width, const Visit& visit) {
  for (auto block = samples.begin(); block != samples.end(); block += width) {
    for (std::size_t i = 0; i < static_cast<std::size_t>(length); ++i) {
      for (auto lane = block; lane != block + width; ++lane) visit(**lane, i);
    }
  }
}

Array assembled(Array Sample::* input, const Samples& samples, const Problem& problem) {
  Array array{(samples[0]->*input).dtype, problem.shape};
  with_width_of(array.dtype, [&](auto word) {
    array.bytes.resize(static_cast<std::size_t>(problem.size()) * sizeof word);
    std::byte* next = array.bytes.data();
    for_each_element(
        samples, problem.length(), problem.width(), [&](const Sample& sample, std::size_t i) {
          std::memcpy(next, (sample.*input).bytes.data() + i * sizeof word, sizeof word);
          next += sizeof word;
        });
  });
  return array;
}

using Limit = std::vector<double> Sample::*;

testing::AssertionResult is_between(const Array& output, Limit least, Limit most,
                                    const Samples& samples, const Problem& result) {
  testing::AssertionResult verdict = testing::AssertionSuccess();
  if (output.dtype == DType::undefined) return verdict;
  const std::vector<double> numbers = output.numbers();
  const double* next = numbers.data();
  for_each_element(samples, result.length(), result.width(),
                   [&](const Sample& sample, std::size_t i) {
                     const double got = *next++;
                     if ((got >= (sample.*least)[i] && got <= (sample.*most)[i]) || !verdict)
                       return;
                     verdict = testing::AssertionFailure()
                               << "element " << next - 1 - numbers.data() << " is " << got
                               << ", not " << (sample.*least)[i] << " to " << (sample.*most)[i];
                   });
  return verdict;
}

/// How many to pick: a few, or a number on either side of a boundary.
index_t choose_k(index_t length, Random& random) {
  const index_t edge = index_t{1} << between(random, 1, 11);
  return std::min(length, edge + between(random, -1, 1));
}

NDVIEW_NOINLINE void try_shape(const Operation& operation, DType dtype, const Extents& extents,
                               Random& random) {
  const bool is_one_lane = operation.result == Result::whole_array;
  const Problem given{extents, 1};
  const Problem problem = is_one_lane ? Problem{{1, given.size(), 1}, 1} : given;
  std::vector<Sample> distinct;
  while (std::ssize(distinct) < std::min<index_t>(problem.lanes(), 3 + 200 / problem.length())) {
    distinct.emplace_back(operation, dtype, problem.length(), random);
  }
  Samples samples(static_cast<std::size_t>(problem.lanes()));
  for (const Sample*& sample : samples) sample = &distinct[random() % distinct.size()];

  const Problem result = problem.with_length(
      operation.result == Result::each_element ? problem.length()
      : operation.result == Result::best_few   ? choose_k(problem.length(), random)
                                               : 1);
  const Shape shape = is_one_lane                             ? Shape()
                      : operation.result == Result::each_lane ? Shape{extents[0], extents[2]}
                                                              : result.shape;
  Call call{assembled(&Sample::x, samples, problem),
            assembled(&Sample::y, samples, problem),
            {operation.values, shape},
            {operation.indices, shape},
            problem.axis};
  call.x.shape = given.shape;

  Call checked;
  for (const Arrangement arrangement :
       {Arrangement::dense, Arrangement::padded, Arrangement::flipped, Arrangement::scrambled}) {
    const Problem where{extents, 1, arrangement};
    ASSERT_TRUE(evaluate(operation.name, call, arrangement, random)) << "wrote a gap of " << where;
    if (call.values.bytes == checked.values.bytes && call.indices.bytes == checked.indices.bytes)
      continue;
    ASSERT_TRUE(is_between(call.values, &Sample::least, &Sample::most, samples, result)) << where;
    ASSERT_TRUE(is_between(call.indices, &Sample::indices, &Sample::indices, samples, result))
        << where;
    std::swap(call.values.bytes, checked.values.bytes);
    std::swap(call.indices.bytes, checked.indices.bytes);
  }
}

}  // namespace

void sweep(Engine engine, DType dtype, const Operation& operation) {
  Random random(1);
  const auto try_all = [&] {
    SCOPED_TRACE(operation.name);
    const std::set<Extents> shapes = shapes_for(engine);
    ASSERT_FALSE(shapes.empty());
    for (const Extents& extents : shapes) {
      ASSERT_NO_FATAL_FAILURE(try_shape(operation, dtype, extents, random));
    }
  };
  EXPECT_LE(stack_bytes_used(try_all), most_stack_bytes) << operation.name;
}

}  // namespace ndv::test
