// Tensors and bytes for the tests and fuzz targets of every file format.
#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ndview/view.hpp"

namespace ndv::test {

/// Exactly as long as `text`, so that a sanitizer sees any read past the end.
inline std::vector<std::byte> to_bytes(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

inline std::string to_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T>
std::vector<T> elements(const AnyView& x) {
  std::vector<T> result;
  for (const T& element : x.as<const T>().flat()) result.push_back(element);
  return result;
}

/// Each element's bits, or its text, in row-major order.
inline std::vector<std::string> element_codes(const AnyView& x) {
  if (x.dtype() == DType::string) return elements<std::string>(x);
  const AnyTensor copy = clone(x);
  const auto size = static_cast<std::size_t>(copy.size_bytes());
  return {to_text({static_cast<const std::byte*>(copy.data()), size})};
}

/// Random bits, in a random shape that may be empty, with random strides.
inline AnyTensor random_tensor(DType dtype, std::mt19937& random) {
  Shape shape;
  for (auto rank = random() % 4; rank > 0; --rank) shape.push_back(random() % 6);
  AnyTensor x = detail::allocate("random_tensor", dtype, shape);
  if (dtype == DType::string) {
    for (std::string& text : x.as<std::string>().flat()) text.assign(random() % 20, 'x');
  } else {
    auto* const bytes = static_cast<unsigned char*>(x.mutable_data());
    for (index_t i = 0; i < x.size_bytes(); ++i) {
      bytes[i] = static_cast<unsigned char>(random() % (dtype == DType::boolean ? 2 : 256));
    }
  }
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (random() % 3 == 0) x = x.slice_axis(axis, range(1, {}, random() % 2 + 1));
    if (random() % 4 == 0) x = x.flip(axis).swap_axes(0, axis);
  }
  return x;
}

/// Calls `check(x)` on random tensors of every dtype.
template <class Check>
void for_random_tensors(const Check& check) {
  std::mt19937 random(1);
  for (int number = 1; dtype_bits(static_cast<DType>(number)) != 0; ++number) {
    for (int turn = 0; turn < 20; ++turn) check(random_tensor(static_cast<DType>(number), random));
  }
}

}  // namespace ndv::test
