#include <cstdint>
#include <numbers>
#include <string>

#include "benchmarks/support.hpp"
#include "harness/main.hpp"
#include "modes/array_race.hpp"
#include "ndview/fft.hpp"
#include "ndview/linalg.hpp"

DEFINE_string(filter, "", "only the rows whose title contains this");

namespace bench {
namespace {

constexpr const char* usage =
    R"(races similarity search, matmul and stft against NumPy and PyTorch on one thread, each
allocating its result. The peers always compute in float32. It needs 3 GB.)";

void measure_products() {
  keep_freed_memory();
  const auto gallery = normal<float>({100'000, 384}, 1);
  const auto queries = normal<float>({32, 384}, 1);
  const auto columns = ndv::clone(gallery.transpose());
  // Small whole numbers, which every narrow type holds.
  const auto gallery_int8 = uniform<std::int8_t>(gallery.shape(), -4, 4);
  const auto queries_int8 = uniform<std::int8_t>(queries.shape(), -4, 4);
  const auto gallery_half = ndv::cast<ndv::float16>(gallery_int8);
  const auto queries_half = ndv::cast<ndv::float16>(queries_int8);
  const auto audio = normal<float>({30 * 16'000}, 0.1);
  const auto window =
      ndv::square(ndv::sin(ndv::multiply(ndv::arange(400.F), std::numbers::pi / 400)));
  ArrayRace race({{"gallery", gallery},
                  {"queries", queries},
                  {"columns", columns},
                  {"gallery_whole", ndv::cast<float>(gallery_int8)},
                  {"queries_whole", ndv::cast<float>(queries_int8)},
                  {"audio", audio},
                  {"window", window}});

  for (const int count : {1, 4, 32}) {
    const std::string n = std::to_string(count);
    const std::string title = " " + n + " by [100000, 384]";
    const auto some = queries.narrow(0, 0, count);
    const auto best = [&](const auto& all_queries, const auto& rows) {
      return ndv::topk(ndv::vecdot(all_queries.narrow(0, 0, count).unsqueeze(1), rows), 10).values;
    };
    race.row("float_" + n, "matmul, top 10," + title,
             [&] { return ndv::topk(ndv::matmul(some, gallery.transpose()), 10).values; });
    race.row("float_" + n, "vecdot, top 10," + title, [&] { return best(queries, gallery); });
    race.row("whole_" + n, "float16, top 10," + title,
             [&] { return best(queries_half, gallery_half); });
    race.row("whole_" + n, "int8, top 10," + title,
             [&] { return best(queries_int8, gallery_int8); });
    race.row("columns_" + n, "matmul, " + n + " by [384, 100000]",
             [&] { return ndv::matmul(some, columns); });
  }
  const auto few = gallery.narrow(0, 0, 256);
  race.row("cached", "vecdot, [256, 384] and [384]", [&] { return ndv::vecdot(few, queries[0]); });
  race.row("pairs", "vecdot, two of [256, 384]",
           [&] { return ndv::vecdot(few, gallery.narrow(0, 256, 256)); });
  race.row("square", "matmul, two of [384, 384]", [&] {
    return ndv::matmul(gallery.narrow(0, 0, 384), gallery.narrow(0, 384, 384).transpose());
  });
  race.row("stft", "stft, 400 by 160, of 30 s", [&] { return ndv::stft(audio, 400, 160, window); });
  race.summarise();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_products);
}
