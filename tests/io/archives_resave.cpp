// Loads each file named and saves it over itself, for archives_round_trip.py.
#include <string>
#include <vector>

#include "ndview/io/npz.hpp"
#include "ndview/io/safetensors.hpp"

int main(int argc, char** argv) {
  for (const std::string& path : std::vector<std::string>(argv + 1, argv + argc)) {
    if (path.ends_with(".safetensors")) {
      ndv::save_safetensors(path, ndv::load_safetensors(path),
                            ndv::load_safetensors_metadata(path));
    } else if (path.ends_with(".csr.npz")) {
      ndv::save_sparse_npz(path, ndv::to_csr(ndv::load_sparse_npz<double>(path)));
    } else if (path.ends_with(".coo.npz")) {
      ndv::save_sparse_npz(path, ndv::load_sparse_npz<double>(path), {.compress = true});
    } else {
      ndv::save_npz(path, ndv::load_npz(path), {.compress = path.ends_with(".deflated.npz")});
    }
  }
}
