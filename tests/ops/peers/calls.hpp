// How a *_calls.hpp file offers functions to check_against_numpy.py.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ndview/ndview.hpp"

namespace ndv::test {

using Results = std::vector<AnyTensor>;

/// The arguments of one call. Python's numbers arrive with rank 0, and its lists with rank 1.
struct Arguments {
  std::vector<AnyTensor> all;

  template <class T>
  [[nodiscard]] Tensor<T> array(std::size_t i) const {
    return all.at(i).as<T>();
  }
  /// An array with the element type of `x`.
  template <class T>
  [[nodiscard]] Tensor<T> like(const Tensor<T>& /*x*/, std::size_t i) const {
    return array<T>(i);
  }
  [[nodiscard]] Tensor<index_t> indices(std::size_t i) const { return array<index_t>(i); }
  [[nodiscard]] index_t integer(std::size_t i) const { return indices(i).item(); }
  [[nodiscard]] double real(std::size_t i) const { return array<double>(i).item(); }
  [[nodiscard]] bool flag(std::size_t i) const { return array<bool>(i).item(); }
  [[nodiscard]] Shape list(std::size_t i) const { return {indices(i).flat()}; }
};

/// A function may return `Results`, one tensor or one number.
template <class Result>
Results to_results(const Result& result) {
  if constexpr (Element<Result>) {
    const Tensor<Result> scalar = empty<Result>({});
    scalar.item() = result;
    return {scalar};
  } else {
    return {result};
  }
}

/// The functions on offer, by name and by the dtype of their first argument.
class Calls {
 public:
  /// Offers `function(x, arguments)`, where `x` is the first argument as a `Tensor` of any of `Ts`.
  template <class... Ts, class Function>
  void offer(const std::string& name, Function /*captureless*/) {
    ((functions_[name][dtype_of<Ts>] = &call<Ts, Function>), ...);
  }

  [[nodiscard]] Results run(const std::string& name, const Arguments& arguments) const {
    return functions_.at(name).at(arguments.all.at(0).dtype())(arguments);
  }

  /// The names of the dtypes that each function takes, a function to a line.
  [[nodiscard]] std::string catalogue() const {
    std::string text;
    for (const auto& [name, by_dtype] : functions_) {
      text.append(name);
      for (const auto& entry : by_dtype) text.append(" ").append(dtype_name(entry.first));
      text.append("\n");
    }
    return text;
  }

 private:
  template <class T, class Function>
  static Results call(const Arguments& arguments) {
    return to_results(Function()(arguments.array<T>(0), arguments));
  }

  std::map<std::string, std::map<DType, Results (*)(const Arguments&)>> functions_;
};

}  // namespace ndv::test
