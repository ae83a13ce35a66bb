// Run by check_against_peers.py. Each argument is a directory of .npy files that hold a sparse
// tensor in SciPy's or PyTorch's own layout; the results are saved beside them.
#include <cstdint>
#include <string>
#include <utility>

#include "ndview/io/npy.hpp"
#include "ndview/linalg.hpp"
#include "ndview/ndview.hpp"

namespace {

class Case {
 public:
  explicit Case(std::string directory) : directory_(std::move(directory)) {}

  void run() const {
    const ndv::Tensor<std::int64_t> extents = load<std::int64_t>("shape");
    const ndv::Shape shape(extents.flat());
    const ndv::Tensor<float> values = load<float>("values");
    if (directory_.ends_with("coo")) {
      const ndv::Tensor<std::int64_t> indices = load<std::int64_t>("indices");
      return save_results(ndv::CooView(shape, indices.view().transpose(), values));
    }
    const ndv::Tensor<std::int32_t> offsets = load<std::int32_t>("offsets");
    const ndv::Tensor<std::int32_t> columns = load<std::int32_t>("indices");
    if (directory_.ends_with("csr")) {
      return save_results(ndv::CsrView(shape, offsets, columns, values));
    }
    const ndv::BsrView bsr(shape, offsets, columns, values);
    if (directory_.ends_with("bsr")) return save_results(bsr);
    save_results(ndv::to_block(bsr, bsr.block_shape()));
  }

 private:
  template <class T>
  [[nodiscard]] ndv::Tensor<T> load(const std::string& name) const {
    return ndv::load_npy(directory_ + "/" + name + ".npy").as<T>();
  }

  void save(const std::string& name, const ndv::AnyView& x) const {
    ndv::save_npy(directory_ + "/" + name + ".npy", x);
  }

  template <class S>
  void save_results(const S& s) const {
    save("dense", ndv::to_dense(s));
    save("coo_indices", ndv::to_coo(s).indices());
    save("whole", ndv::tensor({ndv::sum(s), ndv::mean(s), ndv::amax(s), ndv::amin(s)}));
    const auto right = load<float>("right");
    const auto left = load<float>("left");
    save("times_matrix", ndv::matmul(s, right));
    save("times_vector", ndv::matmul(s, ndv::clone(right.select(1, 0))));
    save("matrix_times", ndv::matmul(left, s));
    save("vector_times", ndv::matmul(left[0], s));
    for (int axis = 0; axis < s.rank(); ++axis) {
      const std::string along = std::to_string(axis);
      save("argmax" + along, ndv::argmax(s, axis));
      save("argmin" + along, ndv::argmin(s, axis));
      save("argmax_stored" + along, ndv::argmax_stored(s, axis));
      save("argmin_stored" + along, ndv::argmin_stored(s, axis));
      save("amax" + along, ndv::amax(s, axis));
      save("amin" + along, ndv::amin(s, axis));
      save("mean" + along, ndv::mean(s, axis));
      save("logsumexp" + along, ndv::logsumexp(s, axis));
      save("sum" + along, ndv::sum(s, axis));
      save("softmax" + along, ndv::softmax(s, axis));
      save("softmax_stored" + along, ndv::to_coo(ndv::softmax_stored(s, axis)).values());
      save("log_softmax_stored" + along, ndv::to_coo(ndv::log_softmax_stored(s, axis)).values());
    }
    if (s.rank() != 2) return;
    const auto csr = ndv::to_csr(s);
    save("csr_indptr", csr.row_offsets());
    save("csr_indices", csr.columns());
    save("csr_data", csr.values());
    const auto bsr = ndv::to_bsr(s, {2, 3});
    save("bsr_indptr", bsr.row_offsets());
    save("bsr_indices", bsr.block_columns());
    save("bsr_data", bsr.blocks());
  }

  std::string directory_;
};

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) Case(argv[i]).run();
}
