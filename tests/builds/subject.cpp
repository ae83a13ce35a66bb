// Compiled once for each set of flags under test, header-only, with SUBJECT_NAME defined.
#include "builds/subject.hpp"

#include "ndview/ops/ranking/argmax.hpp"
#include "ndview/ops/softmax/softmax.hpp"

namespace ndv::test {
namespace {

void subject_softmax(float* out, const float* in, Subject::Extents extents,
                     bool masked_rows_to_zero) {
  softmax_into(TensorView(out, extents), TensorView(in, extents), 1,
               {.masked_rows_to_zero = masked_rows_to_zero});
}

void subject_log_softmax(float* out, const float* in, Subject::Extents extents) {
  log_softmax_into(TensorView(out, extents), TensorView(in, extents), 1);
}

void subject_argmax(std::int64_t* out, const float* in, Subject::Extents extents) {
  argmax_into(TensorView(out, {extents[0], extents[2]}), TensorView(in, extents), 1);
}

const bool is_enlisted =
    enlist({SUBJECT_NAME, simd_target, subject_softmax, subject_log_softmax, subject_argmax});

}  // namespace
}  // namespace ndv::test
