// The engine of the sampler.
//
// Every filter keeps some number of the best tokens. Top-k lists them, and min-p is a bound on the
// logits. Top-p needs no sort either: a token is in the nucleus if those that beat it hold less
// than p. So the sampler draws a token and checks it. If it fails, the nucleus lies among those
// that beat it, and the next draw is from them.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/ranking/topk_kernels.hpp"
#include "ndview/ops/sampling/job.hpp"
#include "ndview/ops/sampling/kernels.hpp"
#include "ndview/simd/float_mode.hpp"

namespace ndv::detail::inline NDVIEW_COMPILED {

/// The positions of the best `k` logits, best first. They last as long as `memory`.
inline const index_t* best_tokens(const float* logits, index_t count, index_t k,
                                  SamplerMemory& memory) {
  using Key = std::int32_t;
  memory.keys.resize(static_cast<std::size_t>(Candidates<Key>::size(k)));
  memory.positions.resize(memory.keys.size());
  Candidates<Key> list{k, memory.keys.data(), memory.positions.data()};
  NDVIEW_DISPATCH(add_candidates<FloatBitsOrder<Key>>)
  (bits_order<float>(true, true), list, reinterpret_cast<const Key*>(logits), count, 0);
  return NDVIEW_DISPATCH(best_positions<Key>)(list);
}

/// The first of `count` weights at which their sum passes `rest`, from which it takes those before.
/// If rounding leaves the sum short, the last that is not 0.
inline index_t position_at(const float* weights, index_t count, double& rest) {
  index_t last = 0;
  for (index_t i = 0; i < count; ++i) {
    if (weights[i] == 0) continue;
    if (rest < weights[i]) return i;
    rest -= weights[i];
    last = i;
  }
  rest += weights[last];
  return last;
}

/// The distribution of the next token. A *position* is a place among the logits that top-k leaves.
class TokenDistribution {
 public:
  explicit TokenDistribution(const SamplerCall& call)
      : options_(call.options),
        logits_(call.logits),
        count_(call.count),
        temperature_(ExpScale<float>::clamped(options_.temperature)) {
    const index_t k = options_.temperature == 0 ? 1 : index_t{options_.top_k};
    const bool filters = k > 0 && k < count_;
    // This search compares bits, so NaN wins it even under -ffast-math.
    const index_t* const best = best_tokens(logits_, count_, filters ? k : 1, call.memory);
    maximum_ = logits_[best[0]];
    if (filters) keep_only(best, k, call.memory);
    call.memory.sums.resize(static_cast<std::size_t>(divide_up(count_, tokens_per_sum)));
    sums_ = call.memory.sums.data();
  }

  TokenDistribution(const TokenDistribution&) = delete;
  TokenDistribution& operator=(const TokenDistribution&) = delete;

  /// False for a row with NaN or +inf, or with no finite logit. Nothing else may then be called.
  [[nodiscard]] bool exists() const { return is_finite(maximum_); }

  index_t draw(std::mt19937_64& random) {
    if (count_ == 1) return token_at(0);
    const bool has_nucleus = options_.top_p < 1;
    const double total = has_nucleus ? weigh(at_least(0)) : 0;
    Cutoff cutoff = at_least(options_.min_p);
    double mass = has_nucleus && options_.min_p == 0 ? total : weigh(cutoff);
    for (;;) {
      // Not a standard distribution, whose numbers differ between libraries.
      const double share = static_cast<double>(random() >> 11) * 0x1p-53;
      const index_t position = pick(cutoff, share * mass);
      if (!has_nucleus) return token_at(position);
      cutoff = better_than(position);
      mass = weigh(cutoff);
      if (leaves_room(mass, total)) return token_at(position);
    }
  }

  /// All that `draw` can give, by the same tests.
  ValuesAndIndices<float> list() {
    const double total = weigh(at_least(0));
    const auto has_room = [&](Cutoff cutoff) {
      return options_.top_p == 1 || leaves_room(weigh(cutoff), total);
    };
    // Only tokens within a factor of 4 of the nucleus's last are sorted.
    double ratio = 1;
    while (ratio > (std::max)(options_.min_p, negligible) && has_room(at_least(ratio))) ratio /= 4;
    const float least = at_least((std::max)(ratio, options_.min_p)).logit;
    const index_t sorted =
        std::count_if(logits_, logits_ + count_, [=](float x) { return x >= least; });

    SamplerMemory memory;
    const index_t* const best = best_tokens(logits_, count_, sorted, memory);
    const index_t kept = std::partition_point(best, best + sorted,
                                              [&](index_t i) { return has_room(better_than(i)); }) -
                         best;

    ValuesAndIndices<float> result{allocate<float>("candidates", {kept}),
                                   allocate<index_t>("candidates", {kept})};
    float* const weights = result.values.data();
    double sum = 0;
    for (index_t i = 0; i < kept; ++i) {
      result.indices.data()[i] = token_at(best[i]);
      weights[i] =
          static_cast<float>(std::exp((double{logits_[best[i]]} - maximum_) / temperature_));
      sum += weights[i];
    }
    for (index_t i = 0; i < kept; ++i) weights[i] = static_cast<float>(weights[i] / sum);
    return result;
  }

 private:
  /// Tokens with less weight than this are left out, so that no weight is a subnormal number.
  static constexpr double negligible = 0x1p-100;

  void keep_only(const index_t* tokens, index_t count, SamplerMemory& memory) {
    memory.best_logits.resize(static_cast<std::size_t>(count));
    float* const best = memory.best_logits.data();
    for (index_t i = 0; i < count; ++i) best[i] = logits_[tokens[i]];
    logits_ = best;
    tokens_ = tokens;
    count_ = count;
  }

  [[nodiscard]] index_t token_at(index_t position) const {
    return tokens_ != nullptr ? tokens_[position] : position;
  }

  /// The tokens that have this much weight.
  [[nodiscard]] Cutoff at_least(double weight) const {
    const double shortfall = temperature_ * std::log((std::max)(weight, negligible));
    const double exact = (std::max<double>)(maximum_ + shortfall, -FLT_MAX);
    const auto rounded = static_cast<float>(exact);
    return {rounded < exact ? std::nextafter(rounded, FLT_MAX) : rounded, count_};
  }

  [[nodiscard]] Cutoff better_than(index_t position) const { return {logits_[position], position}; }

  /// Whether the nucleus goes on past tokens of this `mass`.
  [[nodiscard]] bool leaves_room(double mass, double total) const {
    return mass == 0 || mass < options_.top_p * total;
  }

  void run_kernel(index_t first, index_t count, Cutoff cutoff, float* sums) {
    const ExpScale<float> scale(temperature_);
    NDVIEW_DISPATCH(weigh_tokens)
    ({logits_ + first,
      count,
      maximum_,
      scale.with_floor(scale.normal_floor),
      {cutoff.logit, cutoff.end - first},
      sums,
      weights_});
  }

  /// The weight of the tokens that `cutoff` keeps.
  double weigh(Cutoff cutoff) {
    run_kernel(0, count_, cutoff, sums_);
    double mass = 0;
    for (index_t i = 0; i < divide_up(count_, tokens_per_sum); ++i) mass += sums_[i];
    return mass;
  }

  /// The position at which the weights pass `mass`, for the `cutoff` that was weighed last.
  index_t pick(Cutoff cutoff, double mass) {
    const index_t first =
        tokens_per_sum * position_at(sums_, divide_up(count_, tokens_per_sum), mass);
    const index_t count = smaller(tokens_per_sum, count_ - first);
    float sum = 0;
    if (count < count_) run_kernel(first, count, cutoff, &sum);
    return first + position_at(weights_, count, mass);
  }

  const FloatMode mode_{Subnormals::exact};
  const SamplerOptions& options_;
  const float* logits_;
  /// The token at each position, or null if top-k left them all.
  const index_t* tokens_ = nullptr;
  index_t count_;
  double temperature_;
  float maximum_;
  float* sums_;
  alignas(cache_line_bytes) float weights_[tokens_per_sum];
};

NDVIEW_INLINE_IF_HEADER_ONLY index_t run_draw(const SamplerCall& call, std::mt19937_64& random) {
  TokenDistribution distribution(call);
  return distribution.exists() ? distribution.draw(random) : -1;
}

NDVIEW_INLINE_IF_HEADER_ONLY ValuesAndIndices<float> run_candidates(const SamplerCall& call) {
  TokenDistribution distribution(call);
  return distribution.exists() ? distribution.list() : ValuesAndIndices<float>{{}, {}};
}

}  // namespace ndv::detail::inline NDVIEW_COMPILED
