#include <array>
#include <cstdint>
#include <ndview/view.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/arguments.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(The time to sum a rank-3 view by each way of indexing, over that of a raw loop with run-time
strides. A float sum waits for each addition; an integer sum hides nothing.
  --markdown         print Markdown
)";

using Triple = std::array<Index, 3>;

template <class T>
struct RawStrided {
  const T* data;
  Triple extents;
  Triple strides;

  [[nodiscard]] Index extent(std::size_t axis) const { return extents[axis]; }
};

enum class Spelling : std::uint8_t { offsets, parentheses, brackets, rows, flat };

/// A call that sums the view into `result`. Each spelling stands in the loop itself, as a user
/// would write it: passed in as a function, it might not be inlined.
template <Spelling How, class T, class View>
Call summing(T& result, const View& view) {
  return [&result, t = view] {
    T sum = 0;
    if constexpr (How == Spelling::flat) {
      for (const T element : t.flat()) sum += element;
    } else if constexpr (How == Spelling::rows) {
      for (auto plane : t) {
        for (auto row : plane) {
          for (const T element : row) sum += element;
        }
      }
    } else {
      for (Index i = 0; i < t.extent(0); ++i) {
        for (Index j = 0; j < t.extent(1); ++j) {
          for (Index k = 0; k < t.extent(2); ++k) {
            if constexpr (How == Spelling::offsets) {
              sum += t.data[(i * t.strides[0]) + (j * t.strides[1]) + (k * t.strides[2])];
            } else if constexpr (How == Spelling::parentheses) {
              sum += t(i, j, k);
            } else {
              sum += t[i][j][k];
            }
          }
        }
      }
    }
    result = sum;
  };
}

constexpr std::array spellings{"raw loop, us",      "static t(i, j, k)",  "dynamic t(i, j, k)",
                               "static t[i][j][k]", "dynamic t[i][j][k]", "Tensor t[i][j][k]",
                               "static range-for",  "dynamic range-for",  "flat()"};

/// The seconds that each of `spellings` takes. Rows are padded, so that no axes fuse into one.
template <class T>
std::vector<double> time_spellings(Triple extents) {
  const auto padded = ndv::empty<T>({extents[0], extents[1], extents[2] + 1});
  int count = 0;
  for (T& element : padded.span()) element = static_cast<T>(count++ % 7);
  const ndv::Tensor<const T> tensor = padded.narrow(2, 0, extents[2]);
  const ndv::TensorView<const T> dynamic = tensor;
  const auto fixed = dynamic.template with_rank<3>();
  const RawStrided<T> raw{
      dynamic.data(), extents, {dynamic.stride(0), dynamic.stride(1), dynamic.stride(2)}};

  std::array<T, spellings.size()> sums{};
  std::vector<double> seconds = time_interleaved(
      {
          summing<Spelling::offsets>(sums[0], raw),
          summing<Spelling::parentheses>(sums[1], fixed),
          summing<Spelling::parentheses>(sums[2], dynamic),
          summing<Spelling::brackets>(sums[3], fixed),
          summing<Spelling::brackets>(sums[4], dynamic),
          summing<Spelling::brackets>(sums[5], tensor),
          summing<Spelling::rows>(sums[6], fixed),
          summing<Spelling::rows>(sums[7], dynamic),
          summing<Spelling::flat>(sums[8], dynamic),
      },
      full_effort);
  for (std::size_t i = 1; i < sums.size(); ++i) {
    if (sums[i] != sums[0]) {
      throw std::runtime_error(std::string("the sum is wrong by ") + spellings[i]);
    }
  }
  return seconds;
}

void measure_indexing(const Arguments& arguments) {
  constexpr Triple short_rows{32, 128, 9};
  constexpr Triple long_rows{8, 32, 256};
  const Table table({{.title = "sum by", .width = 18, .is_text = true},
                     {"float32 32x128x9"},
                     {"int32 32x128x9"},
                     {"float32 8x32x256"},
                     {"int32 8x32x256"}},
                    arguments.has("--markdown"));
  const std::array columns{
      time_spellings<float>(short_rows), time_spellings<std::int32_t>(short_rows),
      time_spellings<float>(long_rows), time_spellings<std::int32_t>(long_rows)};
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    std::vector<std::string> row{spellings[i]};
    for (const std::vector<double>& seconds : columns) {
      row.push_back(i == 0 ? format_microseconds(seconds[0])
                           : format_number(seconds[i] / seconds[0]));
    }
    table.print_row(row);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_indexing);
}
