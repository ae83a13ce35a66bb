// XNNPACK: a softmax operator, set up beforehand. It takes only the last axis.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "peers/implementation.hpp"

// The wheel has no header. Each of these returns 0 on success.
extern "C" {
int xnn_initialize(const void* allocator);
int xnn_create_softmax_nc_f32(std::uint32_t flags, void** op);
int xnn_create_softmax_nc_f16(std::uint32_t flags, void** op);
int xnn_reshape_softmax_nc_f32(void* op, std::size_t length, std::size_t in_stride,
                               std::size_t out_stride, std::size_t rows, void* threads);
int xnn_reshape_softmax_nc_f16(void* op, std::size_t length, std::size_t in_stride,
                               std::size_t out_stride, std::size_t rows, void* threads);
int xnn_setup_softmax_nc_f32(void* op, const void* in, void* out);
int xnn_setup_softmax_nc_f16(void* op, const void* in, void* out);
int xnn_run_operator(void* op, void* threads);
int xnn_delete_operator(void* op);
}

namespace bench {
namespace {

void require_success(int status) {
  if (status != 0) throw std::runtime_error("XNNPACK gave status " + std::to_string(status));
}

Call prepare(const Task& task) {
  const bool is_half = task.dtype == DType::f16;
  if (task.op != Op::softmax || task.inner() != 1 || (task.dtype != DType::f32 && !is_half)) {
    return {};
  }
  const auto create = is_half ? xnn_create_softmax_nc_f16 : xnn_create_softmax_nc_f32;
  const auto reshape = is_half ? xnn_reshape_softmax_nc_f16 : xnn_reshape_softmax_nc_f32;
  const auto setup = is_half ? xnn_setup_softmax_nc_f16 : xnn_setup_softmax_nc_f32;
  const auto length = static_cast<std::size_t>(task.length());

  void* created = nullptr;
  require_success(xnn_initialize(nullptr));
  require_success(create(0, &created));
  const std::shared_ptr<void> op(created, xnn_delete_operator);
  require_success(
      reshape(created, length, length, length, static_cast<std::size_t>(task.outer()), nullptr));
  require_success(setup(created, task.input, task.values));
  return [op] { require_success(xnn_run_operator(op.get(), nullptr)); };
}

std::string version() { return "of ExecuTorch " NDVIEW_BENCH_EXECUTORCH; }

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = version};

}  // namespace bench
