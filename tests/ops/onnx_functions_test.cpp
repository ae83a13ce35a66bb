// ONNX's own test cases for element-wise mathematics, scans, joining and scattering.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "io/onnx_cases.hpp"
#include "ndview/ndview.hpp"

namespace ndv::test {
namespace {

/// `f` folded over all the inputs, each cast to the type of the first.
template <class... Ts, class F>
Outputs folded_inputs(const OnnxNode& node, const F& f) {
  return on_input<Ts...>(node, 0, [&]<class X>(const X& first) {
    auto result = clone(first);
    for (std::size_t i = 1; i < node.inputs.size(); ++i) {
      result = f(result, node.inputs[i].as<typename X::value_type>());
    }
    return result;
  });
}

template <class F>
Outputs folded_numbers(const OnnxNode& node, const F& f) {
  return folded_inputs<float, double, float16, std::int8_t, std::int16_t, std::int32_t,
                       std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
      node, f);
}

Tensor<index_t> integers_at(const OnnxNode& node, std::size_t input) {
  return cast<index_t>(node.inputs[input]);
}

#define OF_FLOATS(f) [](const OnnxNode& node) { return Outputs{f(node.floats())}; }
#define OF_TWO(f) [](const auto& a, const auto& b) { return f(a, b); }

TEST(OnnxConformance, SignsAndRounding) {
  expect_conforms("Abs", 1, OF_FLOATS(abs));
  expect_conforms("Neg", 2, OF_FLOATS(negative));
  expect_conforms("Sign", 1, OF_FLOATS(sign));
  expect_conforms("Relu", 1, OF_FLOATS(relu));
  expect_conforms("Ceil", 2, OF_FLOATS(ceil));
  expect_conforms("Floor", 2, OF_FLOATS(floor));
  expect_conforms("Round", 1, OF_FLOATS(round));
}

TEST(OnnxConformance, FloatFunctions) {
  expect_conforms("Sqrt", 2, OF_FLOATS(sqrt));
  expect_conforms("Sin", 2, OF_FLOATS(sin), expect_close);
  expect_conforms("Cos", 2, OF_FLOATS(cos), expect_close);
  expect_conforms("Tan", 2, OF_FLOATS(tan), expect_close);
  expect_conforms("Asin", 2, OF_FLOATS(asin), expect_close);
  expect_conforms("Acos", 2, OF_FLOATS(acos), expect_close);
  expect_conforms("Atan", 2, OF_FLOATS(atan), expect_close);
  expect_conforms("Sinh", 2, OF_FLOATS(sinh), expect_close);
  expect_conforms("Cosh", 2, OF_FLOATS(cosh), expect_close);
  expect_conforms("Asinh", 2, OF_FLOATS(asinh), expect_close);
  expect_conforms("Acosh", 2, OF_FLOATS(acosh), expect_close);
  expect_conforms("Atanh", 2, OF_FLOATS(atanh), expect_close);
  expect_conforms("Erf", 1, OF_FLOATS(erf), expect_close);
}

TEST(OnnxConformance, Logic) {
  using Node = const OnnxNode&;
  expect_conforms("IsNaN", 1, OF_FLOATS(isnan));
  expect_conforms("IsInf", 3, [](Node node) {
    const float low = node.attribute("detect_negative", 1) != 0 ? -1 : 1;
    const float high = node.attribute("detect_positive", 1) != 0 ? 1 : -1;
    const auto signs = sign(node.floats());
    return Outputs{
        logical_and(isinf(node.floats()), logical_or(equal(signs, low), equal(signs, high)))};
  });
  expect_conforms("Not", 3,
                  [](Node node) { return Outputs{logical_not(node.inputs[0].as<bool>())}; });
  expect_conforms("And", 8,
                  [](Node node) { return folded_inputs<bool>(node, OF_TWO(logical_and)); });
  expect_conforms("Or", 8, [](Node node) { return folded_inputs<bool>(node, OF_TWO(logical_or)); });
  expect_conforms("Xor", 8,
                  [](Node node) { return folded_inputs<bool>(node, OF_TWO(logical_xor)); });
}

TEST(OnnxConformance, MaxMinAndMod) {
  using Node = const OnnxNode&;
  expect_conforms("Max", 14, [](Node node) { return folded_numbers(node, OF_TWO(maximum)); });
  expect_conforms("Min", 14, [](Node node) { return folded_numbers(node, OF_TWO(minimum)); });
  expect_conforms("Mod", 13, [](Node node) {
    if (node.attribute("fmod", 0) == 0) return folded_numbers(node, OF_TWO(mod));
    return folded_inputs<float, double, float16, std::int64_t>(node, OF_TWO(fmod));
  });
}

#undef OF_FLOATS
#undef OF_TWO

void expect_close_or_same_integers(const AnyView& actual, const AnyView& expected) {
  (expected.dtype() == DType::float32 ? expect_close : expect_identical)(actual, expected);
}

Outputs run_pow(const OnnxNode& node) {
  return on_input<float, std::int32_t, std::int64_t>(node, 0, [&]<class X>(const X& x) {
    return power(x, cast<typename X::value_type>(node.inputs[1]));
  });
}
ONNX_TEST(Pow, 14, run_pow, expect_close_or_same_integers)

Outputs run_reduce_prod(const OnnxNode& node) {
  const ReduceOptions options{.keepdims = node.keepdims()};
  const Shape axes = node.list("axes", 1);
  return {axes.empty() ? prod(node.floats(), options) : prod(node.floats(), axes, options)};
}
ONNX_TEST(ReduceProd, 8, run_reduce_prod, expect_close)

Outputs run_reduce_log_sum_exp(const OnnxNode& node) {
  const Shape listed = node.list("axes", 1);
  const Shape axes = listed.empty() ? Shape(arange(node.inputs[0].rank())) : listed;
  return on_input<float, double>(
      node, 0, [&](const auto& x) { return logsumexp(x, axes, {.keepdims = node.keepdims()}); });
}
ONNX_TEST(ReduceLogSumExp, 8, run_reduce_log_sum_exp, expect_close)

Outputs run_trilu(const OnnxNode& node) {
  const auto x = node.inputs[0].as<std::int64_t>();
  const index_t diagonal = node.inputs.size() > 1 ? integers_at(node, 1).item() : 0;
  return {node.attribute("upper", 1) != 0 ? triu(x, diagonal) : tril(x, diagonal)};
}
ONNX_TEST(Trilu, 18, run_trilu)

Outputs run_cumsum(const OnnxNode& node) {
  const index_t axis = integers_at(node, 1).item();
  const auto turned = [&](const Tensor<double>& x) {
    return node.attribute("reverse", 0) != 0 ? x.flip(axis) : x;
  };
  const Tensor<double> x = node.inputs[0].as<double>();
  const Tensor<double> sums = turned(cumsum(turned(x), axis));
  return {node.attribute("exclusive", 0) != 0 ? subtract(sums, x) : sums};
}
ONNX_TEST(CumSum, 7, run_cumsum)

Outputs run_unique(const OnnxNode& node) {
  const auto [values, indices, inverse, counts] =
      node.attributes.contains("axis") ? unique_all(node.floats(), node.attribute("axis", 0))
                                       : unique_all(node.floats());
  return {values, indices, inverse, counts};
}
ONNX_TEST(Unique, 4, run_unique)

Outputs run_gather_nd(const OnnxNode& node) {
  return on_input<float, std::int32_t>(node, 0, [&](const auto& x) {
    return gather_nd(x, integers_at(node, 1), {.batch_dims = node.attribute("batch_dims", 0)});
  });
}
ONNX_TEST(GatherND, 3, run_gather_nd)

Outputs run_scatter_elements(const OnnxNode& node) {
  const Tensor<float> x = node.floats();
  put_along_axis(x, integers_at(node, 1), node.inputs[2].as<float>(), node.attribute("axis", 0));
  return {x};
}
ONNX_TEST(ScatterElements, 3, run_scatter_elements)

Outputs run_one_hot(const OnnxNode& node) {
  const auto hot =
      one_hot<bool>(integers_at(node, 0), *integers_at(node, 1).data(), node.attribute("axis", -1));
  return on_input<float, std::int32_t>(node, 2, [&](const auto& off_and_on) {
    auto result = full(hot.shape(), off_and_on[0]);
    put_where(result, hot, off_and_on[1]);
    return result;
  });
}
ONNX_TEST(OneHot, 4, run_one_hot)

Outputs run_concat(const OnnxNode& node) {
  return {concatenate({node.floats(), node.inputs[1].as<float>()}, node.attribute("axis", 0))};
}
ONNX_TEST(Concat, 12, run_concat)

Outputs run_split(const OnnxNode& node) {
  const index_t axis = node.attribute("axis", 0);
  // The number of equal parts is that of the node's outputs: 3 for the vectors, else 2.
  if (node.inputs.size() == 1) {
    return split(node.inputs[0], node.inputs[0].rank() == 1 ? 3 : 2, axis);
  }
  return split(node.inputs[0], to_vector(cumsum(integers_at(node, 1).slice(":-1"))), axis);
}
ONNX_TEST(Split, 7, run_split)

Outputs run_tile(const OnnxNode& node) { return {tile(node.floats(), node.list("repeats", 1))}; }
ONNX_TEST(Tile, 2, run_tile)

Outputs run_pad(const OnnxNode& node) {
  std::vector<Padding> widths;
  for (const auto ends : integers_at(node, 1).reshape({2, -1}).lanes(0)) {
    widths.push_back({ends[0], ends[1]});
  }
  return {pad(node.floats(), widths, node.inputs[2].as<float>().item())};
}
ONNX_TEST(Pad, 1, run_pad)

Outputs run_range(const OnnxNode& node) {
  return on_input<float, std::int32_t>(node, 0, [&]<class X>(const X& start) {
    using T = typename X::value_type;
    return arange<T>(start.item(), node.inputs[1].as<T>().item(), node.inputs[2].as<T>().item());
  });
}
ONNX_TEST(Range, 2, run_range)

}  // namespace
}  // namespace ndv::test
