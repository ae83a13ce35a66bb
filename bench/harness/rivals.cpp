#include "harness/rivals.hpp"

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
    {"onednn", "oneDNN", Role::library},
    {"libtorch", "libtorch", Role::library},
    {"numpy", "NumPy", Role::library},
    {"hand_loop", "hand loop", Role::hand_loop},
    {"memory_floor", "floor", Role::floor},
});

}  // namespace

std::vector<Rival> load_rivals() {
  // The thread pools read these when they are loaded.
  for (const char* variable : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) {
    setenv(variable, "1", 1);
  }
  std::vector<Rival> rivals;
  for (const auto& [file, name, role] : modules) {
    const std::string path = std::string(NDVIEW_BENCH_RIVALS) + '/' + file + ".so";
    void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* const symbol = module != nullptr ? dlsym(module, "bench_rival") : nullptr;
    if (symbol == nullptr) {
      std::cerr << "missing: " << name << " (" << dlerror() << ")\n";
    } else {
      rivals.push_back({name, role, *static_cast<const Contestant*>(symbol)});
    }
  }
  return rivals;
}

std::string describe_versions(const std::vector<Rival>& rivals) {
  std::string text = "ndview " + ndview_contestant.version();
  for (const Rival& rival : rivals) {
    if (rival.contestant.version != nullptr) {
      text += "; " + rival.name + ' ' + rival.contestant.version();
    }
  }
  return text;
}

}  // namespace bench
