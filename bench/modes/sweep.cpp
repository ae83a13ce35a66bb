#include <algorithm>
#include <iostream>

#include "harness/arguments.hpp"
#include "harness/heat.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"

namespace bench {
namespace {

constexpr const char* usage =
    R"(Looks for cliffs: how many times as fast ndview is as the fastest peer on shape
[outer, length, width], axis 1, for each axis length (down) and inner width (across).
  --op=NAME          softmax (default), log_softmax, logsumexp, argmax or topk
  --dtype=NAME       f32 (default), f64, f16, bf16, i8, u8 or i32
  --k=N              for topk: 5 by default, and never more than the length
  --lengths=A,B,...  by default, odd sizes and powers of two up to 4096
  --widths=A,B,...   by default, the same up to 64
  --elements=N       outer is chosen to give at least this many; 65536 by default
  --careful          more rounds, for a second look at a few cells
  --markdown         print Markdown
)";

constexpr const char* default_lengths =
    "1,2,3,4,5,7,8,9,13,16,17,31,32,33,63,64,65,127,128,129,256,511,1024,2049,4096";
constexpr const char* default_widths = "1,2,3,4,5,7,8,9,15,16,17,31,32,33,63,64";
constexpr Effort glance{
    .rounds = 7, .seconds_per_round = 2e-4, .seconds_per_call = 2e-3, .checked_elements = 1 << 13};

struct Cell {
  Problem problem;
  double ndview_seconds;
  Finish peer;

  [[nodiscard]] double speedup() const { return peer.seconds / ndview_seconds; }
};

Problem problem_at(const Arguments& arguments, Index length, Index width) {
  const Index elements = parse_integer(arguments.get("--elements", "65536"));
  const Index slab = length * width;
  Problem problem{
      .op = parse_op(arguments.get("--op", "softmax")),
      .dtype = parse_dtype(arguments.get("--dtype", "f32")),
      .shape = {std::max<Index>(1, (elements + slab - 1) / slab), length},
      .axis = 1,
      .k = std::min(length, parse_integer(arguments.get("--k", "5"))),
  };
  // Some peers take their fast path only when the axis is literally the last.
  if (width > 1) {
    problem.shape.push_back(width);
  }
  validate(problem);
  return problem;
}

void print_worst(std::vector<Cell> cells, bool markdown) {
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
                     {"vs peer"}},
                    markdown);
  cells.resize(std::min(shown, cells.size()));
  for (const Cell& cell : cells) {
    table.print_row({describe(cell.problem), format_microseconds(cell.ndview_seconds),
                     cell.peer.rival->name, format_microseconds(cell.peer.seconds),
                     format_number(cell.speedup())});
  }
}

void sweep(const Arguments& arguments) {
  const auto lengths = parse_positive_integers(arguments.get("--lengths", default_lengths), ',');
  const auto widths = parse_positive_integers(arguments.get("--widths", default_widths), ',');
  const Effort effort = arguments.has("--careful") ? quick_effort : glance;
  const std::vector<Rival> rivals = load_rivals();
  std::cout << describe_versions(rivals) << '\n';

  std::vector<Table::Column> columns{{"length"}};
  for (const Index width : widths) {
    columns.push_back({std::to_string(width)});
  }
  const Table grid(columns, arguments.has("--markdown"));
  std::vector<Cell> cells;
  for (const Index length : lengths) {
    std::vector<std::string> row{std::to_string(length)};
    for (const Index width : widths) {
      const auto heat = run_heat(problem_at(arguments, length, width), rivals, effort);
      const auto peer = heat ? heat->fastest_peer() : std::nullopt;
      if (heat && peer) {
        cells.push_back({heat->problem, heat->ndview_seconds, *peer});
      }
      row.push_back(peer ? format_number(cells.back().speedup()) : "-");
    }
    grid.print_row(row);
  }
  print_worst(cells, arguments.has("--markdown"));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_main(argc, argv, bench::usage, bench::sweep); }
