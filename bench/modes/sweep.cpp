#include <gflags/gflags.h>

#include <algorithm>
#include <iostream>

#include "harness/comparison.hpp"
#include "harness/main.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"

DEFINE_string(op, "softmax", "softmax, log_softmax, logsumexp, argmax or topk");
DEFINE_string(dtype, "f32", "f32, f64, f16, bf16, i8, u8 or i32");
DEFINE_int64(k, 5, "for topk; never more than the length");
DEFINE_string(lengths,
              "1,2,3,4,5,7,8,9,13,16,17,31,32,33,63,64,65,127,128,129,256,511,1024,2049,4096",
              "the lengths of the axis");
DEFINE_string(widths, "1,2,3,4,5,7,8,9,15,16,17,31,32,33,63,64", "the inner widths");
DEFINE_int64(elements, 65536, "outer is chosen to give at least this many elements");
DEFINE_bool(careful, false, "more rounds, for a second look at a few cells");

namespace bench {
namespace {

constexpr const char* usage =
    R"(looks for cliffs: how many times as fast ndview is as the fastest peer on shape
[outer, length, width], axis 1, for each axis length (down) and inner width (across).)";

constexpr Effort glance{
    .rounds = 7, .seconds_per_round = 2e-4, .seconds_per_call = 2e-3, .checked_elements = 1 << 13};

struct Cell {
  Problem problem;
  double ndview_seconds;
  Timing peer;

  [[nodiscard]] double speedup() const { return peer.seconds / ndview_seconds; }
};

Problem problem_at(Index length, Index width) {
  const Index slab = length * width;
  Problem problem{
      .op = parse_op(FLAGS_op),
      .dtype = parse_dtype(FLAGS_dtype),
      .shape = {std::max<Index>(1, (FLAGS_elements + slab - 1) / slab), length},
      .axis = 1,
      .k = std::min(length, Index{FLAGS_k}),
  };
  // Some peers take their fast path only when the axis is literally the last.
  if (width > 1) {
    problem.shape.push_back(width);
  }
  validate(problem);
  return problem;
}

void print_worst(std::vector<Cell> cells) {
  constexpr std::size_t shown = 12;
  std::ranges::sort(cells, {}, &Cell::speedup);
  std::vector<double> speedups(cells.size());
  std::ranges::transform(cells, speedups.begin(), &Cell::speedup);
  std::cout << "\nGeometric mean " << format_number(geometric_mean(speedups)) << "; a peer wins "
            << std::ranges::count_if(speedups, [](double speedup) { return speedup < 1.0; })
            << " of " << cells.size() << " cells. The worst:\n";

  const Table table({problem_column(),
                     {"ndview us"},
                     {.title = "fastest peer", .is_text = true},
                     {"peer us"},
                     {"vs peer"}});
  cells.resize(std::min(shown, cells.size()));
  for (const Cell& cell : cells) {
    table.print_row({describe(cell.problem), format_microseconds(cell.ndview_seconds),
                     cell.peer.peer->name, format_microseconds(cell.peer.seconds),
                     format_number(cell.speedup())});
  }
}

void sweep() {
  const auto lengths = parse_positive_integers(FLAGS_lengths, ',');
  const auto widths = parse_positive_integers(FLAGS_widths, ',');
  const Effort effort = FLAGS_careful ? quick_effort : glance;
  const std::vector<Peer> peers = load_peers();
  std::cout << describe_versions(peers) << '\n';

  std::vector<Table::Column> columns{{"length"}};
  for (const Index width : widths) {
    columns.push_back({std::to_string(width)});
  }
  const Table grid(columns);
  std::vector<Cell> cells;
  for (const Index length : lengths) {
    std::vector<std::string> row{std::to_string(length)};
    for (const Index width : widths) {
      const auto comparison = compare(problem_at(length, width), peers, effort);
      const auto peer = comparison ? comparison->fastest_peer() : std::nullopt;
      if (comparison && peer) {
        cells.push_back({comparison->problem, comparison->ndview_seconds, *peer});
      }
      row.push_back(peer ? format_number(cells.back().speedup()) : "-");
    }
    grid.print_row(row);
  }
  print_worst(cells);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_main(argc, argv, bench::usage, bench::sweep); }
