// Holding an implementation's answer against the reference.
#pragma once

#include "harness/buffers.hpp"
#include "harness/reference.hpp"

namespace bench {

/// Runs `call` once on spoiled outputs and judges its answer.
Verdict try_out(const Call& call, const Buffers& buffers, const Reference& reference);

/// Throws unless `call` answers as ndview promises to: the time of a wrong answer means nothing.
void require_contract(const Call& call, const Buffers& buffers, const Reference& reference);

}  // namespace bench
