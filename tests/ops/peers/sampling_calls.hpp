// The function of sampling_cases.py and check_against_transformers.py.
#pragma once

#include "ndview/sampling.hpp"
#include "ops/peers/calls.hpp"

namespace ndv::test {

inline void offer_sampling(Calls& calls) {
  calls.offer<float>("candidates", [](const auto& logits, const Arguments& a) {
    penalize(logits, a.indices(1), {.repetition = a.real(2)});
    const Sampler sampler(
        {.temperature = a.real(3), .top_k = a.integer(4), .top_p = a.real(5), .min_p = a.real(6)});
    const auto [probabilities, tokens] = sampler.candidates(logits);
    return Results{probabilities, tokens};
  });
}

}  // namespace ndv::test
