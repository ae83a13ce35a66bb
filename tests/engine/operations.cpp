#include "engine/operations.hpp"

#include <cstdint>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "ndview/ndview.hpp"
#include "ndview/sampling.hpp"
#include "ndview/vision.hpp"

namespace ndv::test {
namespace {

using Table = std::map<std::pair<std::string_view, DType>, void (*)(const Arguments&)>;

/// The arguments, as views of the types that an operation on `T` wants.
template <class T>
struct Typed : Arguments {
  [[nodiscard]] TensorView<const T> in() const { return x.as<const T>(); }
  template <class U = T>
  [[nodiscard]] TensorView<const U> other() const {
    return y.as<const U>();
  }
  template <class U = T>
  [[nodiscard]] TensorView<U> out() const {
    return values.as<U>();
  }
  template <class U = index_t>
  [[nodiscard]] TensorView<U> positions() const {
    return indices.as<U>();
  }
  [[nodiscard]] index_t k() const { return values.extent(axis); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a statement
#define OPERATION(name, ...)                                    \
  table[{name, dtype_of<T>}] = [](const Arguments& arguments) { \
    const Typed<T> a{arguments};                                \
    __VA_ARGS__;                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define UNARY(name) OPERATION(#name, name##_into(a.out(), a.in()))
#define BINARY(name) OPERATION(#name, name##_into(a.out(), a.in(), a.other()))
#define PREDICATE(name) OPERATION(#name, name##_into(a.template out<bool>(), a.in()))

template <class T>
void add_for_real_type(Table& table) {
  using Sum = decltype(sum(TensorView<T>()));
  OPERATION("argmax", argmax_into(a.positions(), a.in(), a.axis));
  OPERATION("argmax of all", a.positions().item() = argmax(a.in()));
  OPERATION("last minimum", min_with_index_into(a.out(), a.template positions<std::int32_t>(),
                                                a.in(), a.axis, {.select_last = true}));
  OPERATION("topk", topk_into(a.out(), a.positions(), a.in(), a.k(), a.axis));
  OPERATION("sort", sort_into(a.out(), a.in(), a.axis));
  OPERATION("argsort", argsort_into(a.positions(), a.in(), a.axis));

  OPERATION("sum", sum_into(a.template out<Sum>(), a.in(), a.axis));
  OPERATION("sum of all", sum_into(a.template out<Sum>(), a.in()));
  OPERATION("prod", prod_into(a.template out<Sum>(), a.in(), a.axis));
  OPERATION("cumsum", cumsum_into(a.template out<Sum>(), a.in(), a.axis));
  OPERATION("amax", amax_into(a.out(), a.in(), a.axis));
  OPERATION("amin", amin_into(a.out(), a.in(), a.axis));
  OPERATION("count_nonzero", count_nonzero_into(a.positions(), a.in(), a.axis));

  OPERATION("copy", copy_into(a.out(), a.in()));
  OPERATION("cast to float", cast_into(a.template out<float>(), a.in()));
  OPERATION("take", take_along_axis_into(a.out(), a.in(), a.template other<index_t>(), a.axis));
  OPERATION("where", where_into(a.out(), a.template other<bool>(), a.in(), 7));
  OPERATION("clip", clip_into(a.out(), a.in(), 1, 3));
  OPERATION("less", less_into(a.template out<bool>(), a.in(), a.other()));
  BINARY(add);
  BINARY(maximum);
  UNARY(abs);
}

template <class T>
void add_for_float_type(Table& table) {
  OPERATION("softmax", softmax_into(a.out(), a.in(), a.axis, {.temperature = a.scalar}));
  OPERATION("softmax or zeros",
            softmax_into(a.out(), a.in(), a.axis, {.masked_rows_to_zero = true}));
  OPERATION("log_softmax", log_softmax_into(a.out(), a.in(), a.axis, {.temperature = a.scalar}));
  OPERATION("logsumexp", logsumexp_into(a.out(), a.in(), a.axis));
  OPERATION("softmax_topk", softmax_topk_into(a.out(), a.positions(), a.in(), a.k(), a.axis,
                                              {.temperature = a.scalar}));

  OPERATION("mean", mean_into(a.out(), a.in(), a.axis));
  OPERATION("mean of all", mean_into(a.out(), a.in()));
  OPERATION("norm", norm_into(a.out(), a.in(), a.axis));
  OPERATION("normalize", normalize_into(a.out(), a.in(), a.axis));
  OPERATION("masked_mean", masked_mean_into(a.out(), a.in(), a.template other<bool>(), a.axis));
  OPERATION("vecdot", vecdot_into(a.out(), a.in(), a.other(), a.axis));

  OPERATION("multiply by scalar", multiply_into(a.out(), a.in(), a.scalar));
  OPERATION("divide by scalar", divide_into(a.out(), a.in(), a.scalar));
  OPERATION("quantize", quantize_into(a.template out<std::int8_t>(), a.in(), 2, 3));
  PREDICATE(isnan);
  PREDICATE(isinf);
  PREDICATE(isfinite);
  UNARY(exp);
}

template <class T>
void add_functions_of_floats(Table& table) {
  BINARY(subtract);
  BINARY(multiply);
  BINARY(divide);
  BINARY(power);
  BINARY(mod);
  BINARY(fmod);
  BINARY(minimum);
  BINARY(atan2);
  BINARY(xlogy);
  UNARY(negative);
  UNARY(sign);
  UNARY(square);
  UNARY(ceil);
  UNARY(floor);
  UNARY(trunc);
  UNARY(round);
  UNARY(sqrt);
  UNARY(cbrt);
  UNARY(log);
  UNARY(log2);
  UNARY(log10);
  UNARY(sigmoid);
  UNARY(relu);
  UNARY(rsqrt);
  UNARY(expm1);
  UNARY(log1p);
  UNARY(erf);
  UNARY(erfinv);
  UNARY(gammaln);
  UNARY(sin);
  UNARY(cos);
  UNARY(tan);
  UNARY(asin);
  UNARY(acos);
  UNARY(atan);
  UNARY(sinh);
  UNARY(cosh);
  UNARY(tanh);
  UNARY(asinh);
  UNARY(acosh);
  UNARY(atanh);
  UNARY(degrees);
  UNARY(radians);
}

template <class T>
void add_dequantize(Table& table) {
  OPERATION("dequantize", dequantize_into(a.template out<float>(), a.in(), 0.5, 3));
}

/// The functions that are not in the table, for the test of their use of the stack.
void run_the_rest(const Arguments& arguments) {
  const auto x = arguments.x.as<const float>();
  std::ostringstream text;
  text << top_p(softmax(x), 0.9).values << median(x, 1) << unique_all(x).counts << nonzero(x)
       << load_npy(save_npy(x));
  text << masked_softmax(x, greater(x, 0), 1) << var(x, 1) << argmax(x, {0, 2})
       << cross_entropy(x, argmax(x, 1), 1);
  softmax_into(empty_like(x), cast<float16>(x), 1);
  const auto s = to_coo(x);
  text << softmax_stored(s, 1) << topk(s, 2, 1).values << argmax(s, 1) << sum(s, 1);
}

/// Those of sampling.hpp and vision.hpp that tell NaN and infinity apart.
void add_tasks(Table& table) {
  using T = float;
  OPERATION("sample", a.positions().item() =
                          Sampler({.top_k = a.axis, .top_p = a.scalar})(a.in()).value_or(-1));
  OPERATION("box_iou", box_iou_into(a.out(), a.in(), a.other()));
  OPERATION("nms", a.positions().item() = nms(a.in(), a.other(), a.scalar).size());
}

// Apart from `run`, whose frame counts towards the stack that an operation uses.
NDVIEW_NOINLINE Table all_operations() {
  Table table{{{"the rest", DType::float32}, run_the_rest}};
  add_for_float_type<float>(table);
  add_for_float_type<double>(table);
  add_for_float_type<float16>(table);
  add_for_float_type<bfloat16>(table);
  add_functions_of_floats<float>(table);
  add_functions_of_floats<double>(table);
  add_tasks(table);
  add_dequantize<std::uint8_t>(table);
  add_dequantize<std::int32_t>(table);
  add_for_real_type<float>(table);
  add_for_real_type<double>(table);
  add_for_real_type<float16>(table);
  add_for_real_type<std::uint8_t>(table);
#ifndef NDVIEW_TEST_FEW_INTEGERS
  add_for_real_type<std::int16_t>(table);
  add_for_real_type<std::int64_t>(table);
#endif
  return table;
}

}  // namespace

void run(std::string_view name, const Arguments& arguments) {
  static const Table table = all_operations();
  const auto found = table.find({name, arguments.x.dtype()});
  if (found == table.end()) throw std::invalid_argument("no operation " + std::string(name));
  found->second(arguments);
}

Build build_of_operations() {
  Build build{simd_target()};
#if defined(__OPTIMIZE__)
  build.is_optimised = true;
#endif
#if __FINITE_MATH_ONLY__
  build.has_fast_math = true;
#endif
  return build;
}

}  // namespace ndv::test
