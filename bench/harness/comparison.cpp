#include "harness/comparison.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include "harness/check.hpp"
#include "harness/names.hpp"

namespace bench {
namespace {

// Peers never promised ndview's bound or its order of ties, so only a broken answer excludes one.
constexpr double max_peer_error = 1e4;

}  // namespace

std::optional<Timing> Comparison::fastest_peer() const {
  std::optional<Timing> fastest;
  for (const Timing& timing : timings) {
    if (timing.peer->role != Role::floor && (!fastest || timing.seconds < fastest->seconds)) {
      fastest = timing;
    }
  }
  return fastest;
}

std::optional<Timing> Comparison::timing_of(Role role) const {
  const auto found =
      std::ranges::find(timings, role, [](const Timing& timing) { return timing.peer->role; });
  return found == timings.end() ? std::nullopt : std::optional(*found);
}

std::optional<double> Comparison::speedup_over(const std::optional<Timing>& timing) const {
  return timing ? std::optional(timing->seconds / ndview_seconds) : std::nullopt;
}

std::optional<Comparison> compare(const Problem& problem, const std::vector<Peer>& peers,
                                  const Effort& effort) {
  const Buffers buffers(problem);
  std::vector<Call> calls{ndview_implementation.prepare(buffers.task())};
  if (!calls.front()) {
    return std::nullopt;
  }
  const Reference reference(buffers.task(), effort.checked_elements);
  require_contract(calls.front(), buffers, reference);

  Comparison comparison{.problem = problem, .timings = {}};
  for (const Peer& peer : peers) {
    Call call = peer.implementation.prepare(buffers.task());
    if (!call) {
      continue;
    }
    if (peer.role != Role::floor) {
      const Verdict verdict = try_out(call, buffers, reference);
      if (verdict.error > max_peer_error) {
        std::cerr << "excluded: " << peer.name << " on " << describe(problem) << ", with an error "
                  << verdict.error << " times the bound\n";
        continue;
      }
    }
    calls.push_back(std::move(call));
    comparison.timings.push_back({.peer = &peer, .seconds = 0.0});
  }

  const std::vector<double> seconds = time_interleaved(calls, effort);
  comparison.ndview_seconds = seconds.front();
  for (std::size_t i = 0; i < comparison.timings.size(); ++i) {
    comparison.timings[i].seconds = seconds[i + 1];
  }
  return comparison;
}

}  // namespace bench
