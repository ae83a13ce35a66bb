#include "harness/heat.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include "harness/check.hpp"
#include "harness/names.hpp"

namespace bench {
namespace {

// Peers never promised ndview's bound or its order of ties, so only a broken answer excludes one.
constexpr double max_peer_error = 1e4;

// On so few elements an argmax is all call overhead, which a bare loop that checks nothing lacks.
bool counts_as_peer(Role role, const Problem& problem) {
  constexpr Index tiny = 120;
  if (role == Role::hand_loop) {
    return problem.op != Op::argmax || problem.size() > tiny;
  }
  return role == Role::library;
}

}  // namespace

std::optional<Finish> Heat::fastest_peer() const {
  std::optional<Finish> fastest;
  for (const Finish& finish : finishes) {
    if (counts_as_peer(finish.rival->role, problem) &&
        (!fastest || finish.seconds < fastest->seconds)) {
      fastest = finish;
    }
  }
  return fastest;
}

std::optional<Finish> Heat::finish_of(Role role) const {
  const auto found =
      std::ranges::find(finishes, role, [](const Finish& finish) { return finish.rival->role; });
  return found == finishes.end() ? std::nullopt : std::optional(*found);
}

std::optional<double> Heat::speedup_over(const std::optional<Finish>& finish) const {
  return finish ? std::optional(finish->seconds / ndview_seconds) : std::nullopt;
}

std::optional<Heat> run_heat(const Problem& problem, const std::vector<Rival>& rivals,
                             const Effort& effort) {
  const Arena arena(problem);
  std::vector<Call> calls{ndview_contestant.prepare(arena.task())};
  if (!calls.front()) {
    return std::nullopt;
  }
  const Reference reference(arena.task(), effort.checked_elements);
  require_contract(calls.front(), arena, reference);

  Heat heat{.problem = problem, .finishes = {}};
  for (const Rival& rival : rivals) {
    Call call = rival.contestant.prepare(arena.task());
    if (!call) {
      continue;
    }
    if (rival.role != Role::floor) {
      const Verdict verdict = try_out(call, arena, reference);
      if (verdict.error > max_peer_error) {
        std::cerr << "excluded: " << rival.name << " on " << describe(problem) << ", with an error "
                  << verdict.error << " times the bound\n";
        continue;
      }
    }
    calls.push_back(std::move(call));
    heat.finishes.push_back({.rival = &rival, .seconds = 0.0});
  }

  const std::vector<double> seconds = time_interleaved(calls, effort);
  heat.ndview_seconds = seconds.front();
  for (std::size_t i = 0; i < heat.finishes.size(); ++i) {
    heat.finishes[i].seconds = seconds[i + 1];
  }
  return heat;
}

}  // namespace bench
