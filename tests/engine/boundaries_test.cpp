// Every engine at every size at which it changes route or cuts work.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>

#include "engine/sweep.hpp"

namespace ndv::test {
namespace {

using enum DType;

class Boundaries : public testing::TestWithParam<DType> {
 protected:
  const DType dtype_ = GetParam();
  const Exact epsilon_ = epsilon_of(dtype_);
  const DType sum_dtype_ = is_floating(dtype_) ? dtype_ : dtype_ == uint8 ? uint64 : int64;
};
class FloatBoundaries : public Boundaries {};
class IntegerBoundaries : public Boundaries {};

std::string name_of(const testing::TestParamInfo<DType>& info) {
  return std::string(dtype_name(info.param));
}
INSTANTIATE_TEST_SUITE_P(Of, Boundaries, testing::Values(float32, float64, DType::float16, uint8),
                         name_of);
#ifndef NDVIEW_TEST_FEW_INTEGERS
INSTANTIATE_TEST_SUITE_P(OfWider, Boundaries, testing::Values(int16, int64), name_of);
#endif
INSTANTIATE_TEST_SUITE_P(Of, FloatBoundaries,
                         testing::Values(float32, float64, DType::float16, DType::bfloat16),
                         name_of);
INSTANTIATE_TEST_SUITE_P(Of, IntegerBoundaries, testing::Values(uint8, int32), name_of);

Exact total(const Lane& lane) { return std::accumulate(lane.begin(), lane.end(), Exact{0}); }

template <class Function>
Lane each(Lane x, const Lane& y, const Function& f) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = f(x[i], y.empty() ? 0 : y[i]);
  return x;
}

Lane picked(const Lane& lane, const Lane& positions) {
  return each(positions, {}, [&](Exact at, Exact) { return lane[static_cast<std::size_t>(at)]; });
}

Expected within(const Lane& values, Exact relative_error) {
  return {values, each(values, {}, [=](Exact x, Exact) { return std::abs(x) * relative_error; })};
}

/// With the bounds of docs/numerics.md.
Expected probabilities(const Lane& lane, Exact epsilon) {
  const SoftmaxReference reference(lane);
  const Lane values = each(reference.differences, {}, [&](Exact difference, Exact) {
    return std::exp(difference) / reference.sum;
  });
  return {values, each(values, reference.differences, [=](Exact value, Exact difference) {
            return value == 0 ? 0 : (8 - difference) * epsilon * value;
          })};
}

Expected logarithms(const Lane& values, Exact epsilon) {
  return {values,
          each(values, {}, [=](Exact x, Exact) { return (8 + 2 * std::abs(x)) * epsilon; })};
}

TEST_P(FloatBoundaries, Softmax) {
  const auto reference = [&](const Lane& x, const Lane&) { return probabilities(x, epsilon_); };
  sweep(Engine::softmax, dtype_,
        {"softmax", Result::each_element, reference, Fill::masked, Fill::none, dtype_});
}

TEST_P(FloatBoundaries, LogSoftmax) {
  const auto reference = [&](const Lane& x, const Lane&) {
    const Exact offset = SoftmaxReference(x).logsumexp;
    return logarithms(each(x, {}, [=](Exact a, Exact) { return a - offset; }), epsilon_);
  };
  sweep(Engine::softmax, dtype_,
        {"log_softmax", Result::each_element, reference, Fill::masked, Fill::none, dtype_});
}

TEST_P(FloatBoundaries, Logsumexp) {
  const auto reference = [&](const Lane& x, const Lane&) {
    return logarithms({SoftmaxReference(x).logsumexp}, epsilon_);
  };
  sweep(Engine::softmax, dtype_,
        {"logsumexp", Result::each_lane, reference, Fill::masked, Fill::none, dtype_});
}

TEST_P(FloatBoundaries, SoftmaxTopk) {
  const auto reference = [&](const Lane& x, const Lane&) {
    const Expected all = probabilities(x, epsilon_);
    const Lane order = ranking_of(x, true);
    return Expected{picked(all.values, order), picked(all.slack, order), order};
  };
  sweep(Engine::softmax, dtype_,
        {"softmax_topk", Result::best_few, reference, Fill::masked, Fill::none, dtype_, int64});
}

TEST_P(Boundaries, Argmax) {
  const auto first_largest = [](const Lane& x, const Lane&) {
    return Expected{.indices = {exact(best_of(x, true, false))}};
  };
  const auto last_smallest = [](const Lane& x, const Lane&) {
    const Lane at{exact(best_of(x, false, true))};
    return Expected{picked(x, at), {}, at};
  };
  sweep(Engine::ranking, dtype_,
        {"argmax", Result::each_lane, first_largest, Fill::masked, Fill::none, undefined, int64});
  sweep(Engine::ranking, dtype_,
        {"argmax of all", Result::whole_array, first_largest, Fill::masked, Fill::none, undefined,
         int64});
  sweep(
      Engine::ranking, dtype_,
      {"last minimum", Result::each_lane, last_smallest, Fill::numbers, Fill::none, dtype_, int32});
}

TEST_P(Boundaries, Topk) {
  const auto reference = [](const Lane& x, const Lane&) {
    const Lane order = ranking_of(x, true);
    return Expected{picked(x, order), {}, order};
  };
  sweep(Engine::ranking, dtype_,
        {"topk", Result::best_few, reference, Fill::masked, Fill::none, dtype_, int64});
}

TEST_P(Boundaries, Sort) {
  const auto values = [](Lane x, const Lane&) {
    std::sort(x.begin(), x.end());
    return Expected{x};
  };
  const auto indices = [](const Lane& x, const Lane&) {
    return Expected{.indices = ranking_of(x, false)};
  };
  sweep(Engine::ranking, dtype_,
        {"sort", Result::each_element, values, Fill::masked, Fill::none, dtype_});
  sweep(Engine::ranking, dtype_,
        {"argsort", Result::each_element, indices, Fill::masked, Fill::none, undefined, int64});
}

/// Sweeps a reduction whose result for a lane is exactly `fold` of it.
void sweep_reduction(const char* name, DType dtype, DType result, Fill fill,
                     const std::function<Exact(const Lane&)>& fold) {
  const auto reference = [&](const Lane& x, const Lane&) { return Expected{{fold(x)}}; };
  sweep(Engine::reduction, dtype, {name, Result::each_lane, reference, fill, Fill::none, result});
}

TEST_P(Boundaries, SumsAndProducts) {
  sweep_reduction("sum", dtype_, sum_dtype_, Fill::numbers, total);
  sweep_reduction("prod", dtype_, sum_dtype_, Fill::factors, [](const Lane& x) {
    return std::accumulate(x.begin(), x.end(), Exact{1}, std::multiplies());
  });
  const auto whole = [](const Lane& x, const Lane&) { return Expected{{total(x)}}; };
  sweep(Engine::reduction, dtype_,
        {"sum of all", Result::whole_array, whole, Fill::numbers, Fill::none, sum_dtype_});
  const auto running = [](Lane x, const Lane&) {
    std::partial_sum(x.begin(), x.end(), x.begin());
    return Expected{x};
  };
  sweep(Engine::reduction, dtype_,
        {"cumsum", Result::each_element, running, Fill::numbers, Fill::none, sum_dtype_});
}

TEST_P(Boundaries, ExtremesAndCounts) {
  sweep_reduction("amax", dtype_, dtype_, Fill::masked, std::ranges::max);
  sweep_reduction("amin", dtype_, dtype_, Fill::numbers, std::ranges::min);
  const auto count = [](const Lane& x, const Lane&) {
    return Expected{.indices = {exact(x.size())}};
  };
  sweep(Engine::reduction, dtype_,
        {"count_nonzero", Result::each_lane, count, Fill::numbers, Fill::none, undefined, int64});
}

Exact length_of(const Lane& x) { return std::sqrt(total(each(x, x, std::multiplies()))); }

TEST_P(FloatBoundaries, MeansAndNorms) {
  const auto mean = [&](const Lane& x, const Lane&) {
    return within({total(x) / exact(x.size())}, epsilon_);
  };
  const auto norm = [&](const Lane& x, const Lane&) {
    return within({length_of(x)}, 8 * epsilon_);
  };
  const auto unit = [&](const Lane& x, const Lane&) {
    return within(each(x, {}, [by = length_of(x)](Exact a, Exact) { return a / by; }),
                  8 * epsilon_);
  };
  sweep(Engine::reduction, dtype_,
        {"mean", Result::each_lane, mean, Fill::numbers, Fill::none, dtype_});
  sweep(Engine::reduction, dtype_,
        {"norm", Result::each_lane, norm, Fill::numbers, Fill::none, dtype_});
  sweep(Engine::reduction, dtype_,
        {"normalize", Result::each_element, unit, Fill::numbers, Fill::none, dtype_});
}

TEST_P(FloatBoundaries, SumsOfTwoArrays) {
  const auto mean = [&](const Lane& x, const Lane& kept) {
    return within({total(each(x, kept, std::multiplies())) / std::max<Exact>(total(kept), 1)},
                  epsilon_);
  };
  const auto dot = [](const Lane& x, const Lane& y) {
    return Expected{{total(each(x, y, std::multiplies()))}};
  };
  sweep(Engine::reduction, dtype_,
        {"masked_mean", Result::each_lane, mean, Fill::numbers, Fill::flags, dtype_});
  sweep(Engine::reduction, dtype_,
        {"vecdot", Result::each_lane, dot, Fill::numbers, Fill::factors, dtype_});
}

/// Sweeps an element-wise operation whose result is `f` of the elements.
void sweep_elementwise(const char* name, DType dtype, DType result, Fill second,
                       Exact (*f)(Exact, Exact), Exact relative_error = 0) {
  const auto reference = [&](const Lane& x, const Lane& y) {
    return within(each(x, y, f), relative_error);
  };
  sweep(Engine::elementwise, dtype,
        {name, Result::each_element, reference, Fill::numbers, second, result});
}

TEST_P(Boundaries, CopiesAndCasts) {
  const auto same = [](Exact a, Exact) { return a; };
  sweep_elementwise("copy", dtype_, dtype_, Fill::none, same);
  sweep_elementwise("cast to float", dtype_, float32, Fill::none, same);
  const auto taken = [](const Lane& x, const Lane& at) { return Expected{picked(x, at)}; };
  sweep(Engine::elementwise, dtype_,
        {"take", Result::each_element, taken, Fill::numbers, Fill::positions, dtype_});
}

TEST_P(Boundaries, ElementWise) {
  sweep_elementwise("abs", dtype_, dtype_, Fill::none, [](Exact a, Exact) { return std::abs(a); });
  sweep_elementwise("add", dtype_, dtype_, Fill::numbers, [](Exact a, Exact b) { return a + b; });
  sweep_elementwise("maximum", dtype_, dtype_, Fill::numbers,
                    [](Exact a, Exact b) { return std::max(a, b); });
  sweep_elementwise("less", dtype_, boolean, Fill::numbers,
                    [](Exact a, Exact b) { return exact(a < b); });
  sweep_elementwise("clip", dtype_, dtype_, Fill::none,
                    [](Exact a, Exact) { return std::clamp<Exact>(a, 1, 3); });
  sweep_elementwise("where", dtype_, dtype_, Fill::flags,
                    [](Exact a, Exact flag) { return flag != 0 ? a : 7; });
}

TEST_P(FloatBoundaries, ElementWise) {
  sweep_elementwise(
      "exp", dtype_, dtype_, Fill::none, [](Exact a, Exact) { return std::exp(a); }, 2 * epsilon_);
  sweep_elementwise("quantize", dtype_, int8, Fill::none,
                    [](Exact a, Exact) { return std::nearbyint(a / 2) + 3; });
}

TEST_P(IntegerBoundaries, Dequantize) {
  sweep_elementwise("dequantize", dtype_, float32, Fill::none,
                    [](Exact a, Exact) { return (a - 3) / 2; });
}

}  // namespace
}  // namespace ndv::test
