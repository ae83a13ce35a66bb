#include <algorithm>
#include <iostream>

#include "harness/chart.hpp"
#include "harness/heat.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/workloads.hpp"

namespace bench {
namespace {

constexpr const char* usage = R"(Races ndview against its peers, one thread each. Times are medians.
"vs peer" and "vs loop" say how many times as fast ndview is as the fastest peer and the hand loop;
"of floor" is ndview's time over that of copying (softmax) or reading (the rest) the input.
  --quick            fewer rounds, and only a sample of each large answer is checked
  --filter=REGEX     only rows that match, as in "^argmax f32", "YOLO" or "headline"
  --workloads=FILE   another list of shapes, in the form of bench/workloads.tsv
  --everyone         add each rival's time
  --markdown         print Markdown
  --chart=FILE       draw the speedups as SVG
)";

std::vector<Table::Column> columns(const std::vector<Rival>& listed) {
  std::vector<Table::Column> result{
      problem_column(), {"ndview us"}, {.title = "fastest peer", .is_text = true},
      {"peer us"},      {"vs peer"},   {"vs loop"},
      {"of floor"},
  };
  for (const Rival& rival : listed) {
    result.push_back({.title = rival.name, .width = 6});
  }
  return result;
}

std::vector<std::string> cells(const Heat& heat, const std::vector<Rival>& listed) {
  const auto peer = heat.fastest_peer();
  const auto floor = heat.finish_of(Role::floor);
  std::vector<std::string> result{
      describe(heat.problem),
      format_microseconds(heat.ndview_seconds),
      peer ? peer->rival->name : "-",
      peer ? format_microseconds(peer->seconds) : "-",
      format_number(heat.speedup_over(peer)),
      format_number(heat.speedup_over(heat.finish_of(Role::hand_loop))),
      floor ? format_number(heat.ndview_seconds / floor->seconds) : "-",
  };
  for (const Rival& rival : listed) {
    const auto finish =
        std::ranges::find(heat.finishes, rival.name, [](const Finish& f) { return f.rival->name; });
    result.push_back(finish != heat.finishes.end() ? format_microseconds(finish->seconds) : "-");
  }
  return result;
}

std::string summarise(const std::vector<double>& speedups, const std::string& rows) {
  return "Geometric mean over " + std::to_string(speedups.size()) + ' ' + rows + ": " +
         format_number(geometric_mean(speedups)) + " times the fastest peer (worst " +
         format_number(std::ranges::min(speedups)) + ").";
}

void race(const Arguments& arguments) {
  const std::vector<Workload> workloads = select_workloads(arguments);
  const Effort effort = arguments.has("--quick") ? quick_effort : full_effort;
  const std::vector<Rival> rivals = load_rivals();
  const std::vector<Rival> listed = arguments.has("--everyone") ? rivals : std::vector<Rival>{};
  const std::string versions = describe_versions(rivals);
  std::cout << versions << '\n';

  const Table table(columns(listed), arguments.has("--markdown"));
  std::vector<double> headline;
  std::vector<double> all;
  std::vector<Bar> bars;
  for (const Workload& workload : workloads) {
    const auto heat = run_heat(workload.problem, rivals, effort);
    if (!heat) {
      continue;
    }
    table.print_row(cells(*heat, listed));
    if (const auto peer = heat->fastest_peer()) {
      const double speedup = peer->seconds / heat->ndview_seconds;
      bars.push_back({describe(workload.problem), speedup, peer->rival->name});
      all.push_back(speedup);
      if (workload.headline) {
        headline.push_back(speedup);
      }
    }
  }

  std::cout << '\n';
  if (!headline.empty()) {
    std::cout << summarise(headline, "headline rows") << '\n';
  }
  if (all.size() > headline.size()) {
    std::cout << summarise(all, "rows in all") << '\n';
  }
  if (arguments.has("--chart")) {
    write_chart(arguments.get("--chart"),
                "How many times as fast ndview is as the fastest peer, on one thread", versions,
                bars);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_main(argc, argv, bench::usage, bench::race); }
