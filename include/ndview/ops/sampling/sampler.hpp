// Sampler: drawing a language model's next token.
#pragma once

#include <cstddef>
#include <optional>
#include <random>

#include "ndview/engine/axis_arguments.hpp"
#include "ndview/ops/cast/cast.hpp"
#include "ndview/ops/sampling/job.hpp"
#include "ndview/ops/sampling/logits.hpp"

#ifndef NDVIEW_SEPARATE_COMPILATION
#include "ndview/ops/sampling/engine.hpp"
#endif

namespace ndv {
namespace detail::inline NDVIEW_COMPILED {

/// -1 if the row has no token to give.
index_t run_draw(const SamplerCall& call, std::mt19937_64& random);

ValuesAndIndices<float> run_candidates(const SamplerCall& call);

}  // namespace detail::inline NDVIEW_COMPILED

namespace detail::inline NDVIEW_BUILD {

inline void check_sampler_options(const SamplerOptions& options) {
  const auto check_share = [](const char* name, double share, int off) {
    if (!is_nan(share) && share >= 0 && share <= 1) return;
    fail(ErrorKind::argument, "Sampler",
         {name, " = ", share, " is not between 0 and 1; ", off, " switches it off"});
  };
  if (!is_finite(options.temperature) || options.temperature < 0) {
    fail(ErrorKind::argument, "Sampler",
         {"temperature = ", options.temperature,
          " is negative or not finite; 0 gives the best token"});
  }
  if (options.top_k < 0) {
    fail(ErrorKind::argument, "Sampler",
         {"top_k = ", index_t{options.top_k}, " is negative; 0 switches it off"});
  }
  check_share("top_p", options.top_p, 1);
  check_share("min_p", options.min_p, 0);
}

/// Checks a row of logits, and gives them as contiguous floats: their own, or a copy in `widened`.
template <Dense X>
const float* float_logits(const char* operation, const X& logits, std::vector<float>& widened) {
  require_elements<Takes::floats, value_t<X>>();
  check_one_axis(operation, "the logits", logits.shape());
  // Reserved even if this row needs no copy, because the next one may.
  const auto count = static_cast<std::size_t>(logits.size());
  widened.reserve(count);
  if constexpr (std::same_as<value_t<X>, float>) {
    if (logits.is_contiguous()) return logits.data();
  }
  widened.resize(count);
  cast_unaliased(operation, widened.data(), {{count}, {1}}, logits);
  return widened.data();
}

}  // namespace detail::inline NDVIEW_BUILD

/// Draws tokens from logits, with temperature, top-k, top-p and min-p. Tokens of equal logits rank
/// lowest first, at the edge of a filter too. Give each thread its own sampler.
///
/// ```cpp
/// #include <ndview/sampling.hpp>
/// ndv::Sampler sampler({.temperature = 0.8, .top_p = 0.9, .seed = 1});
/// if (auto token = sampler(ndv::tensor({1.F, 9.F, 2.F}))) std::cout << *token << '\n';
/// ```
/// ```text
/// 1
/// ```
class Sampler {
 public:
  /// An error if an option is out of range.
  NDVIEW_PER_BUILD explicit Sampler(const SamplerOptions& options = {})
      : options_(options), random_(options.seed) {
    detail::check_sampler_options(options);
  }

  /// A copy goes on to draw what the original would.
  NDVIEW_PER_BUILD Sampler(const Sampler&) = default;
  NDVIEW_PER_BUILD Sampler(Sampler&&) noexcept = default;
  NDVIEW_PER_BUILD Sampler& operator=(const Sampler&) = default;
  NDVIEW_PER_BUILD Sampler& operator=(Sampler&&) noexcept = default;
  ~Sampler() = default;

  /// Draws a token from `logits` of shape [vocabulary] and any float type, as rounded to float32.
  /// There is none if they hold NaN or +inf, or nothing finite. Only the first call with a
  /// vocabulary allocates.
  template <detail::ArrayLike X>
  [[nodiscard]] NDVIEW_PER_BUILD std::optional<index_t> operator()(const X& logits) {
    const auto& row = detail::as_view(logits);
    const float* const floats = detail::float_logits("Sampler", row, memory_.widened);
    if (row.empty()) return std::nullopt;
    const index_t token = detail::run_draw({floats, row.size(), options_, memory_}, random_);
    return token >= 0 ? std::optional(token) : std::nullopt;
  }

  /// The probabilities with which it would draw from `logits`, best first, and their tokens. Both
  /// are empty where it would give no token. It uses up no random number.
  template <detail::ArrayLike X>
  [[nodiscard]] NDVIEW_PER_BUILD ValuesAndIndices<float> candidates(const X& logits) const {
    detail::SamplerMemory memory;
    const auto& row = detail::as_view(logits);
    const float* const floats = detail::float_logits("candidates", row, memory.widened);
    if (row.empty()) return {{}, {}};
    return detail::run_candidates({floats, row.size(), options_, memory});
  }

 private:
  SamplerOptions options_;
  std::mt19937_64 random_;
  detail::SamplerMemory memory_;
};

}  // namespace ndv
