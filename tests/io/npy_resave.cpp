// Loads each .npy file named and saves it over itself, for numpy_round_trip.py.
#include <string>
#include <vector>

#include "ndview/io/npy.hpp"

int main(int argc, char** argv) {
  for (const std::string& path : std::vector<std::string>(argv + 1, argv + argc)) {
    ndv::NpyOptions options;
    if (path.ends_with(".rounded.npy")) options.dtype = ndv::DType::float64;
    ndv::save_npy(path, ndv::load_npy(path, options));
  }
}
