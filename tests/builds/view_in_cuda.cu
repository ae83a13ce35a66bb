// The views alone, in the host code of a file that has device code too. It needs no GPU to run.
#include <cstdlib>

#include "ndview/view.hpp"

__global__ void twice(float* row, ndv::index_t step) { row[threadIdx.x * step] *= 2; }

/// `matrix` may view device memory: only its pointer, extents and strides are read.
void double_last_row(ndv::TensorView<float> matrix) {
  const auto row = matrix[-1];
  twice<<<1, static_cast<unsigned>(row.size())>>>(row.data(), row.stride(0));
}

int main() {
  float numbers[] = {0, 1, 2, 3, 4, 5};
  const auto columns = ndv::clone(ndv::TensorView(numbers, {2, 3}).transpose());
  return columns.slice("::-1")[0][1] == 5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
