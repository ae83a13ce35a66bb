// What the models of the file formats share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness.hpp"
#include "io/tensors.hpp"

namespace ndv::fuzz {

inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
  }
  return value;
}

inline void require_identical(const AnyView& a, const AnyView& b) {
  REQUIRE(a.dtype() == b.dtype() && a.shape() == b.shape());
  REQUIRE(test::element_codes(a) == test::element_codes(b));
}

/// Requires `x` to hold these row-major bytes, but for the bits after its last element. Any byte
/// but 0 stands for a bool that is true.
inline void require_bytes(const AnyView& x, std::string bytes) {
  if (x.dtype() == DType::boolean) {
    for (char& byte : bytes) byte = byte == 0 ? '\0' : '\1';
  }
  const index_t last_bits = x.size() % 8 * dtype_bits(x.dtype()) % 8;
  if (last_bits != 0 && !bytes.empty()) {
    bytes.back() = static_cast<char>(bytes.back() & ((1 << last_bits) - 1));
  }
  REQUIRE(test::element_codes(x) == std::vector{bytes});
}

/// Every fourth of the tests' random tensors, which are of every dtype.
inline std::vector<AnyTensor> sample_tensors() {
  std::vector<AnyTensor> tensors;
  int turn = 0;
  test::for_random_tensors([&](const AnyTensor& x) {
    if (turn++ % 4 == 0) tensors.push_back(x);
  });
  return tensors;
}

}  // namespace ndv::fuzz
