#include "harness/check.hpp"

#include <stdexcept>
#include <string>

#include "harness/names.hpp"

namespace bench {

Verdict try_out(const Call& call, const Buffers& buffers, const Reference& reference) {
  buffers.spoil_outputs();
  call();
  return reference.judge();
}

void require_contract(const Call& call, const Buffers& buffers, const Reference& reference) {
  const Verdict verdict = try_out(call, buffers, reference);
  if (!verdict.meets_contract()) {
    const std::string fault =
        verdict.error > 1.0 ? "its error is " + std::to_string(verdict.error) + " times the bound"
                            : "a tie did not go to the lowest index";
    throw std::runtime_error("ndview is wrong on " + describe(buffers.task()) + ": " + fault);
  }
}

}  // namespace bench
