// Arrays of any real type behind one class, so that one check serves every element type.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "support/lanes.hpp"

namespace ndv::test {

/// Elements in row-major order. The dtype of an array that an operation does not take is undefined.
struct Array {
  /// `numbers`, each converted to `dtype`.
  static Array of(DType dtype, const Shape& shape, const Lane& numbers);

  [[nodiscard]] std::vector<double> numbers() const;

  DType dtype = DType::undefined;
  Shape shape = {};
  std::vector<std::byte> bytes = {};
};

/// The inputs of one call of an operation, and its outputs.
struct Call {
  Array x;
  Array y = {};
  Array values = {};
  Array indices = {};
  int axis = 0;
  double scalar = 1;
};

/// Runs the operation `name` on arrays of rank 3 or less against guard pages, and fills in the
/// bytes of the outputs. Returns whether the gaps between their elements were left alone.
[[nodiscard]] bool evaluate(std::string_view name, Call& call, Arrangement arrangement,
                            Random& random);

/// The nearest value of a floating-point `dtype`; for any other, `value` itself.
double rounded_to(DType dtype, Exact value);

/// The epsilon of the type that `dtype` is computed in.
inline Exact epsilon_of(DType dtype) {
  return dtype == DType::float64 ? Bounds<double>::epsilon : Bounds<float>::epsilon;
}

inline bool is_floating(DType dtype) {
  return dtype == DType::float32 || dtype == DType::float64 || dtype == DType::float16 ||
         dtype == DType::bfloat16;
}

/// Calls `body(Unsigned())` for the unsigned integer that is as wide as `dtype`.
template <class Body>
void with_width_of(DType dtype, const Body& body) {
  if (dtype_bits(dtype) == 8) body(std::uint8_t());
  if (dtype_bits(dtype) == 16) body(std::uint16_t());
  if (dtype_bits(dtype) == 32) body(std::uint32_t());
  if (dtype_bits(dtype) == 64) body(std::uint64_t());
}

}  // namespace ndv::test
