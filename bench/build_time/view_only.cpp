// A file that only indexes a view.
#include <ndview/view.hpp>

float logit(const float* data, int token, int label) {
  const ndv::TensorView logits(data, {1, 10, 12});
  return logits[0][token][label];
}
