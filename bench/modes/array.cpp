#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "harness/arguments.hpp"
#include "harness/peer_process.hpp"
#include "harness/table.hpp"
#include "harness/timing.hpp"
#include "ndview/ndview.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(The array vocabulary against NumPy and PyTorch on one thread, each allocating its result.
  --filter=TEXT      only the rows whose title contains TEXT
  --markdown         print Markdown
)";

constexpr Effort effort{
    .rounds = 11, .seconds_per_round = 1e-3, .seconds_per_call = 0.1, .checked_elements = 0};

/// Calls are repeated to fill this, so that the round trip to the peers counts for little.
constexpr double seconds_per_batch = 3e-3;

class ArrayRace {
 public:
  explicit ArrayRace(const Arguments& arguments)
      : filter_(arguments.get("--filter")),
        table_({{"operation", 44, true},
                {"ndview us"},
                {"NumPy us"},
                {"PyTorch us"},
                {"times faster"}},
               arguments.has("--markdown")) {}

  template <class T>
  [[nodiscard]] ndv::Tensor<T> load(const char* name) const {
    const ndv::AnyTensor file = ndv::load_npy(directory_ + "/" + name + ".npy");
    return ndv::clone(file.as<T>());
  }

  /// `name` is that of the peers' calls.
  void row(const std::string& name, const std::string& title,
           const std::function<ndv::AnyTensor()>& call) {
    if (title.find(filter_) == std::string::npos) return;
    ndv::save_npy(directory_ + "/result.npy", call());
    peers_.ask("check " + name);

    std::vector<int> repeats(3, 1);
    const auto peer = [&](std::size_t number) {
      return [&, number] {
        peers_.ask("run " + name + " " + std::to_string(number) + " " +
                   std::to_string(repeats[number + 1]));
      };
    };
    const auto own = [&] {
      for (int i = 0; i < repeats[0]; ++i) call();
    };
    const std::vector<Call> calls{own, peer(0), peer(1)};
    std::vector<double> seconds = time_interleaved(calls, {3, 1e-4, 0.01, 0});
    for (std::size_t i = 0; i < 3; ++i) {
      repeats[i] = static_cast<int>(std::ceil(seconds_per_batch / seconds[i]));
    }
    seconds = time_interleaved(calls, effort);

    std::vector<std::string> cells{title};
    for (std::size_t i = 0; i < 3; ++i) {
      cells.push_back(format_microseconds(seconds[i] /= repeats[i]));
    }
    cells.push_back(
        format_number(ratios_.emplace_back(std::min(seconds[1], seconds[2]) / seconds[0])));
    table_.print_row(cells);
  }

  void summarise() {
    std::cout << "\nGeometric mean " << format_number(geometric_mean(ratios_)) << "; ndview "
              << ndv::simd_target() << ", " << peers_.ask("versions") << '\n';
  }

 private:
  std::string filter_;
  PeerProcess peers_{NDVIEW_BENCH_PYTHON, NDVIEW_BENCH_SCRIPT};
  std::string directory_ = peers_.ask("where");
  Table table_;
  std::vector<double> ratios_;
};

/// Makes both processes reuse freed memory; page faults would otherwise be most of what is timed.
void keep_freed_memory() {
  constexpr int mapped_from = 32 << 20;
  constexpr int trimmed_from = 1 << 30;
  mallopt(M_MMAP_THRESHOLD, mapped_from);
  mallopt(M_TRIM_THRESHOLD, trimmed_from);
  setenv("MALLOC_MMAP_THRESHOLD_", std::to_string(mapped_from).c_str(), 1);
  setenv("MALLOC_TRIM_THRESHOLD_", std::to_string(trimmed_from).c_str(), 1);
}

void measure_array(const Arguments& arguments) {
  keep_freed_memory();
  for (const char* pool : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"}) {
    setenv(pool, "1", 1);
  }
  ArrayRace race(arguments);
  const auto scores = race.load<float>("scores");
  const auto hidden = race.load<float>("hidden");
  const auto bias = race.load<float>("bias");
  const auto embeddings = race.load<float>("embeddings");
  const auto planes = race.load<float>("planes");
  const auto pixels = race.load<float>("pixels");
  const auto scales = race.load<float>("scales");
  const auto vocabulary = race.load<float>("vocabulary");
  const auto hits = race.load<bool>("hits");
  const auto halves = race.load<bool>("halves");
  const auto boxes = race.load<bool>("boxes");
  const auto best = race.load<std::int64_t>("best");
  const auto picks = race.load<std::int64_t>("picks");
  const auto columns = race.load<std::int64_t>("columns");
  const auto tokens = race.load<std::int64_t>("tokens");
  const auto ids = race.load<std::int64_t>("ids");
  const auto bytes = race.load<std::uint8_t>("bytes");

  race.row("greater", "greater [80, 8400]", [&] { return ndv::greater(scores, 0.5); });
  race.row("greater_uint8", "greater, uint8 [80, 8400]", [&] { return ndv::greater(bytes, 128); });
  race.row("count_nonzero", "count_nonzero [80, 8400]",
           [&] { return ndv::count_nonzero(hits, {0, 1}); });
  race.row("count_nonzero_0", "count_nonzero [80, 8400], axis 0",
           [&] { return ndv::count_nonzero(hits, 0); });
  race.row("flatnonzero", "flatnonzero [80, 8400], 1% set", [&] { return ndv::flatnonzero(hits); });
  race.row("nonzero", "nonzero [80, 8400], 1% set", [&] { return ndv::nonzero(hits); });
  race.row("where", "where [80, 8400]", [&] { return ndv::where(halves, scores, 0); });
  race.row("take_0", "take 512 of [512, 768], axis 0",
           [&] { return ndv::take(embeddings, ids, 0); });
  race.row("take_1", "take 1000 of [80, 8400], axis 1",
           [&] { return ndv::take(scores, columns, 1); });
  race.row("take_along_axis_0", "take_along_axis 5 of [80, 8400], axis 0",
           [&] { return ndv::take_along_axis(scores, best, 0); });
  race.row("take_along_axis_1", "take_along_axis 300 of [80, 8400], axis 1",
           [&] { return ndv::take_along_axis(scores, picks, 1); });
  race.row("compress_1", "compress [80, 8400], axis 1",
           [&] { return ndv::compress(boxes, scores, 1); });
  race.row("sum", "sum [80, 8400]", [&] { return ndv::sum(scores, {0, 1}); });
  race.row("sum_1", "sum [32, 128, 768], axis 1", [&] { return ndv::sum(hidden, 1); });
  race.row("sum_2", "sum [32, 128, 768], axis 2", [&] { return ndv::sum(hidden, 2); });
  race.row("mean_pixels", "mean [640, 640, 3], axes 0 and 1",
           [&] { return ndv::mean(pixels, {0, 1}); });
  race.row("mean_planes", "mean [3, 640, 640], axis 0", [&] { return ndv::mean(planes, 0); });
  race.row("amax_0", "amax [80, 8400], axis 0", [&] { return ndv::amax(scores, 0); });
  race.row("amin_1", "amin [80, 8400], axis 1", [&] { return ndv::amin(scores, 1); });
  race.row("amax_uint8_0", "amax, uint8 [80, 8400], axis 0", [&] { return ndv::amax(bytes, 0); });
  race.row("norm_0", "norm [512, 768], axis 0", [&] { return ndv::norm(embeddings, 0); });
  race.row("norm_1", "norm [512, 768], axis 1", [&] { return ndv::norm(embeddings, 1); });
  race.row("normalize_0", "normalize [512, 768], axis 0",
           [&] { return ndv::normalize(embeddings, 0); });
  race.row("normalize_1", "normalize [512, 768], axis 1",
           [&] { return ndv::normalize(embeddings, 1); });
  race.row("masked_mean_1", "masked_mean [32, 128, 768], axis 1",
           [&] { return ndv::masked_mean(hidden, tokens, 1); });
  race.row("masked_mean_last", "masked_mean [80, 8400], axis 1",
           [&] { return ndv::masked_mean(scores, halves, 1); });
  race.row("sigmoid", "sigmoid [512, 768]", [&] { return ndv::sigmoid(embeddings); });
  race.row("exp", "exp [512, 768]", [&] { return ndv::exp(embeddings); });
  race.row("tanh", "tanh [512, 768]", [&] { return ndv::tanh(embeddings); });
  race.row("log", "log [80, 8400]", [&] { return ndv::log(scores); });
  race.row("clip", "clip [512, 768]", [&] { return ndv::clip(embeddings, -1, 1); });
  race.row("add", "add [512, 768] and [768]", [&] { return ndv::add(embeddings, bias); });
  race.row("subtract", "subtract [640, 640, 3] and [3]",
           [&] { return ndv::subtract(pixels, bias.narrow(0, 0, 3)); });
  race.row("multiply", "multiply [80, 8400] and a scalar",
           [&] { return ndv::multiply(scores, 2); });
  race.row("divide", "divide [80, 8400] and [80, 1]",
           [&] { return ndv::divide(scores, scales.unsqueeze(1)); });
  race.row("quantize", "quantize [80, 8400]",
           [&] { return ndv::quantize<std::uint8_t>(scores, 1.0 / 128, 3); });
  race.row("dequantize", "dequantize [80, 8400]", [&] { return ndv::dequantize(bytes, 0.5, 3); });
  race.row("dequantize_0", "dequantize [80, 8400], per row",
           [&] { return ndv::dequantize(bytes, scales, 0, {.axis = 0}); });
  race.row("top_p", "top_p [128256], 0.9", [&] { return ndv::top_p(vocabulary, 0.9).indices; });
  race.row("to_pixels", "copy [3, 640, 640] to [640, 640, 3]",
           [&] { return ndv::clone(planes.permute({1, 2, 0})); });
  race.row("to_planes", "copy [640, 640, 3] to [3, 640, 640]",
           [&] { return ndv::clone(pixels.permute({2, 0, 1})); });
  race.row("transpose", "copy [80, 8400] to [8400, 80]",
           [&] { return ndv::clone(scores.transpose()); });
  race.summarise();
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_main(argc, argv, bench::usage, bench::measure_array);
}
