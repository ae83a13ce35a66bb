#include <gflags/gflags.h>

#include <algorithm>
#include <iostream>

#include "harness/comparison.hpp"
#include "harness/main.hpp"
#include "harness/names.hpp"
#include "harness/table.hpp"
#include "harness/workloads.hpp"

DEFINE_bool(quick, false, "fewer rounds, and only a sample of each large answer is checked");
DEFINE_string(filter, "", "only the rows that match, as in '^argmax f32', 'YOLO' or 'headline'");
DEFINE_string(workloads, NDVIEW_BENCH_WORKLOADS, "the list of shapes");
DEFINE_bool(everyone, false, "add each peer's time");

namespace bench {
namespace {

constexpr const char* usage = R"(races ndview against its peers, one thread each. Times are medians.
"vs peer" and "vs loop" say how many times as fast ndview is as the fastest peer and the hand loop;
"of floor" is ndview's time over that of copying (softmax) or reading (the rest) the input.)";

std::vector<Table::Column> columns(const std::vector<Peer>& listed) {
  std::vector<Table::Column> result{
      problem_column(), {"ndview us"}, {.title = "fastest peer", .is_text = true},
      {"peer us"},      {"vs peer"},   {"vs loop"},
      {"of floor"},
  };
  for (const Peer& peer : listed) {
    result.push_back({.title = peer.name, .width = 6});
  }
  return result;
}

std::vector<std::string> cells(const Comparison& comparison, const std::vector<Peer>& listed) {
  const auto peer = comparison.fastest_peer();
  const auto floor = comparison.timing_of(Role::floor);
  std::vector<std::string> result{
      describe(comparison.problem),
      format_microseconds(comparison.ndview_seconds),
      peer ? peer->peer->name : "-",
      peer ? format_microseconds(peer->seconds) : "-",
      format_number(comparison.speedup_over(peer)),
      format_number(comparison.speedup_over(comparison.timing_of(Role::hand_loop))),
      floor ? format_number(comparison.ndview_seconds / floor->seconds) : "-",
  };
  for (const Peer& each : listed) {
    const auto timing = std::ranges::find(comparison.timings, each.name,
                                          [](const Timing& f) { return f.peer->name; });
    result.push_back(timing != comparison.timings.end() ? format_microseconds(timing->seconds)
                                                        : "-");
  }
  return result;
}

std::string summarise(const std::vector<double>& speedups, const std::string& rows) {
  return "Geometric mean over " + std::to_string(speedups.size()) + ' ' + rows + ": " +
         format_number(geometric_mean(speedups)) + " times the fastest peer (worst " +
         format_number(std::ranges::min(speedups)) + ").";
}

void race() {
  const std::vector<Workload> workloads = select_workloads(FLAGS_workloads, FLAGS_filter);
  const Effort effort = FLAGS_quick ? quick_effort : full_effort;
  const std::vector<Peer> peers = load_peers();
  const std::vector<Peer> listed = FLAGS_everyone ? peers : std::vector<Peer>{};
  std::cout << describe_versions(peers) << '\n';

  const Table table(columns(listed));
  std::vector<double> headline;
  std::vector<double> all;
  for (const Workload& workload : workloads) {
    const auto comparison = compare(workload.problem, peers, effort);
    if (!comparison) {
      continue;
    }
    table.print_row(cells(*comparison, listed));
    if (const auto peer = comparison->fastest_peer()) {
      const double speedup = peer->seconds / comparison->ndview_seconds;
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
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_main(argc, argv, bench::usage, bench::race); }
