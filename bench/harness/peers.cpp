#include "harness/peers.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <iostream>

namespace bench {
namespace {

struct Module {
  const char* file;
  const char* name;
  Role role;
};

constexpr auto modules = std::to_array<Module>({
    {"onnxruntime", "ONNX Runtime", Role::library},
    {"xnnpack", "XNNPACK", Role::library},
    {"openvino", "OpenVINO", Role::library},
    {"onednn", "oneDNN", Role::library},
    {"libtorch", "libtorch", Role::library},
    {"numpy", "NumPy", Role::library},
    {"hand_loop", "hand loop", Role::hand_loop},
    {"memory_floor", "floor", Role::floor},
});

}  // namespace

std::vector<Peer> load_peers() {
  // The thread pools read these when they are loaded.
  for (const char* variable : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) {
    setenv(variable, "1", 1);
  }
  std::vector<Peer> peers;
  for (const auto& [file, name, role] : modules) {
    const std::string path = std::string(NDVIEW_BENCH_MODULES) + '/' + file + ".so";
    void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* const symbol = module != nullptr ? dlsym(module, "bench_peer") : nullptr;
    if (symbol == nullptr) {
      std::cerr << "missing: " << name << " (" << dlerror() << ")\n";
    } else {
      peers.push_back({name, role, *static_cast<const Implementation*>(symbol)});
    }
  }
  return peers;
}

std::string describe_versions(const std::vector<Peer>& peers) {
  std::string text = "ndview " + ndview_implementation.version();
  for (const Peer& peer : peers) {
    if (peer.implementation.version != nullptr) {
      text += "; " + peer.name + ' ' + peer.implementation.version();
    }
  }
  return text;
}

}  // namespace bench
