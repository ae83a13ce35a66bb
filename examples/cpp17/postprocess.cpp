// The program's one C++20 file, and the only one that includes ndview.
#include "postprocess.hpp"

#include <cstdio>
#include <new>

#include <ndview/ndview.hpp>

namespace postprocess {
namespace {

Status failure(Code code, const char* message) {
  Status status{code};
  std::snprintf(status.message.data(), status.message.size(), "%s", message);
  return status;
}

/// Runs `work`, and turns what ndview throws into a status.
Status guarded(auto work) noexcept {
  try {
    work();
    return {};
  } catch (const ndv::Error& error) {
    const bool is_shape = error.kind() == ndv::ErrorKind::shape;
    return failure(is_shape ? Code::bad_shape : Code::bad_argument, error.what());
  } catch (const std::bad_alloc&) {
    return failure(Code::out_of_memory, "out of memory");
  }
}

}  // namespace

Status top_labels(const float* logits, const std::vector<std::int64_t>& shape, int k,
                  TopLabels& result) noexcept {
  return guarded([&] {
    const auto best = ndv::softmax_topk(ndv::TensorView(logits, shape), k);
    result = {ndv::to_vector(best.indices), ndv::to_vector(best.values)};
  });
}

}  // namespace postprocess
