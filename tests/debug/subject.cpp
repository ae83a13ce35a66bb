// What check_gdb.py looks at. Each `// gdb:` comment is what `print` must show for the variable
// before it.
#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "ndview/view.hpp"

namespace {

[[gnu::noinline]] void stop_here() { asm volatile(""); }

}  // namespace

// clang-format off
int main() {
  using namespace ndv;
  const auto matrix = Tensor(std::vector<float>{0.1F, 2, 3, -4, 5, 6e10F}, {2, 3});  // gdb: float32 [2, 3] = [[0.1, 2, 3], [-4, 5, 6e+10]]
  const auto& reference = matrix;  // gdb: float32 [2, 3] = [[0.1, 2, 3], [-4, 5, 6e+10]]
  const auto turned = matrix.view().as_const().with_rank<2>().transpose().flip(0);  // gdb: float32 [3, 2] = [[3, 6e+10], [2, 5], [0.1, -4]]
  const auto element = matrix[1][0];  // gdb: float32 [] = -4
  const auto shape = matrix.shape();  // gdb: [2, 3]
  const auto erased = AnyTensor(matrix)[1];  // gdb: float32 [3] = [-4, 5, 6e+10]
  const auto nothing = zeros<double>({0, 3});  // gdb: float64 [0, 3] = []
  const auto large = zeros<index_t>({1, 151936});  // gdb: int64 [1, 151936] = [[0, 0, 0, ..., 0, 0, 0]]
  const auto flags = zeros<bool>({2});  // gdb: boolean [2] = [false, false]
  const auto bytes = Tensor(std::vector<std::uint8_t>{65, 0xF7});  // gdb: uint8 [2] = [65, 247]
  const auto signed_bytes = bytes.reinterpret<std::int8_t>();  // gdb: int8 [2] = [65, -9]
  const auto nibbles = AnyView(bytes.data(), DType::int4, {4}).slice("1:");  // gdb: int4 [3] = [4, 7, -1]
  const auto fp4 = AnyView(bytes.data(), DType::float4_e2m1, {4});  // gdb: float4_e2m1 [4] = [0.5, 2, 6, -6]
  const auto fp8 = bytes.reinterpret<float8_e4m3fn>();  // gdb: float8_e4m3fn [2] = [2.25, -240]
  const auto half = float16(-1.5);  // gdb: -1.5
  const auto halves = Tensor(std::vector{half, std::numeric_limits<float16>::infinity(), float16::from_bits(1)});  // gdb: float16 [3] = [-1.5, inf, 5.96046e-08]
  const auto brains = AnyTensor(Tensor(std::vector{bfloat16(3), std::numeric_limits<bfloat16>::quiet_NaN()}));  // gdb: bfloat16 [2] = [3, nan]
  const auto spectrum = Tensor(std::vector<std::complex<float>>{{1, -2}});  // gdb: complex64 [1] = [1-2j]
  const auto words = Tensor(std::vector<std::string>{"a", "bc"});  // gdb: string [2] = ["a", "bc"]
  const auto any_words = AnyView(words);  // gdb: string [2] = ["a", "bc"]
  const auto wild = TensorView(reinterpret_cast<float*>(16), {2});  // gdb: float32 [2] = <cannot read 0x10>
  stop_here();
}
// clang-format on
