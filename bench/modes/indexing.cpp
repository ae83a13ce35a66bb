#include <array>
#include <cstdint>
#include <ndview/view.hpp>
#include <stdexcept>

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

enum class Spelling : std::uint8_t { offsets, parentheses, brackets };

/// A call that sums the view into `result`. Each spelling stands in the loop itself, as a user
/// would write it: passed in as a function, it might not be inlined.
template <Spelling How, class T, class View>
Call summing(T& result, const View& view) {
  return [&result, t = view] {
    T sum = 0;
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
    result = sum;
  };
}

template <class T>
void compare(const Table& table, const std::string& type, Triple extents) {
  std::vector<T> data(static_cast<std::size_t>(extents[0] * extents[1] * extents[2]));
  for (std::size_t i = 0; i < data.size(); ++i) {
    data[i] = static_cast<T>(i % 7);
  }
  const ndv::TensorView<const T> dynamic(data.data(), ndv::Shape(extents));
  const auto fixed = dynamic.template with_rank<3>();
  const RawStrided<T> raw{
      data.data(), extents, {dynamic.stride(0), dynamic.stride(1), dynamic.stride(2)}};

  std::array<T, 5> sums{};
  const std::vector<double> seconds = time_interleaved(
      {
          summing<Spelling::offsets>(sums[0], raw),
          summing<Spelling::parentheses>(sums[1], fixed),
          summing<Spelling::parentheses>(sums[2], dynamic),
          summing<Spelling::brackets>(sums[3], fixed),
          summing<Spelling::brackets>(sums[4], dynamic),
      },
      full_effort);

  std::vector<std::string> row{type + ' ' + std::to_string(extents[0]) + 'x' +
                                   std::to_string(extents[1]) + 'x' + std::to_string(extents[2]),
                               format_microseconds(seconds[0])};
  for (std::size_t i = 1; i < sums.size(); ++i) {
    if (sums[i] != sums[0]) {
      throw std::runtime_error("the sums differ on " + row.front());
    }
    row.push_back(format_number(seconds[i] / seconds[0]));
  }
  table.print_row(row);
}

void measure_indexing(const Arguments& arguments) {
  const Table table({{.title = "sum of", .width = 16, .is_text = true},
                     {"raw us"},
                     {"static t(i,j,k)"},
                     {"dynamic t(i,j,k)"},
                     {"static t[i][j][k]"},
                     {"dynamic t[i][j][k]"}},
                    arguments.has("--markdown"));
  for (const Triple extents : {Triple{32, 128, 9}, Triple{8, 32, 256}}) {
    compare<float>(table, "float32", extents);
    compare<std::int32_t>(table, "int32", extents);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_indexing);
}
