#include "harness/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr auto op_names = std::to_array<Named<Op>>({
    {"softmax", Op::softmax},
    {"log_softmax", Op::log_softmax},
    {"logsumexp", Op::logsumexp},
    {"argmax", Op::argmax},
    {"topk", Op::topk},
});

constexpr auto dtype_names = std::to_array<Named<DType>>({
    {"f32", DType::f32},
    {"f64", DType::f64},
    {"f16", DType::f16},
    {"bf16", DType::bf16},
    {"i8", DType::i8},
    {"u8", DType::u8},
    {"i32", DType::i32},
});

auto value_named(const auto& table, std::string_view text) {
  std::string choices;
  for (const auto& [name, value] : table) {
    if (name == text) {
      return value;
    }
    choices.append(" ").append(name);
  }
  throw std::invalid_argument("'" + std::string(text) + "' is not one of:" + choices);
}

template <class Value>
std::string_view name_of(const auto& table, Value value) {
  return std::ranges::find(table, value, &Named<Value>::value)->name;
}

}  // namespace

Op parse_op(std::string_view text) { return value_named(op_names, text); }

DType parse_dtype(std::string_view text) { return value_named(dtype_names, text); }

Index parse_integer(std::string_view text) {
  Index value = 0;
  const char* const last = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc{} || stop != last) {
    throw std::invalid_argument("'" + std::string(text) + "' is not an integer");
  }
  return value;
}

std::vector<Index> parse_positive_integers(std::string_view text, char separator) {
  std::vector<Index> values;
  std::istringstream fields{std::string(text)};
  for (std::string field; std::getline(fields, field, separator);) {
    values.push_back(parse_integer(field));
  }
  if (values.empty() || std::ranges::min(values) < 1) {
    throw std::invalid_argument("'" + std::string(text) + "' must list positive integers");
  }
  return values;
}

void validate(const Problem& problem) {
  const auto require = [&](bool condition, const char* complaint) {
    if (!condition) {
      throw std::invalid_argument(describe(problem) + ": " + complaint);
    }
  };
  require(problem.axis >= 0 && problem.axis < std::ssize(problem.shape), "no such axis");
  require(problem.gives_indices() || !is_integer(problem.dtype), "needs a floating-point type");
  require(problem.op != Op::topk || (problem.k >= 1 && problem.k <= problem.length()),
          "k is out of range");
}

std::string describe(const Problem& problem) {
  std::ostringstream text;
  text << name_of(op_names, problem.op);
  if (problem.op == Op::topk) {
    text << problem.k;
  }
  text << ' ' << name_of(dtype_names, problem.dtype);
  char separator = ' ';
  for (const Index extent : problem.shape) {
    text << std::exchange(separator, 'x') << extent;
  }
  text << " axis " << problem.axis;
  return text.str();
}

}  // namespace bench
