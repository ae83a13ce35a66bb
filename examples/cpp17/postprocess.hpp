// What a C++17 program sees of its post-processing: no ndview, and no exceptions.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace postprocess {

enum class Code { ok, bad_shape, bad_argument, out_of_memory };

struct [[nodiscard]] Status {
  Code code = Code::ok;
  /// Of a fixed size, so that reporting an error cannot fail.
  std::array<char, 200> message = {};
};

/// For each row of the logits, `k` labels and their probabilities, best first.
struct TopLabels {
  std::vector<std::int64_t> labels;
  std::vector<float> probabilities;
};

/// The `k` likeliest labels along the last axis of a model's output. After an error, `result` is
/// as it was.
Status top_labels(const float* logits, const std::vector<std::int64_t>& shape, int k,
                  TopLabels& result) noexcept;

}  // namespace postprocess
