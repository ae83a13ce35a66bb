#include "harness/main.hpp"

#include <benchmark/benchmark.h>
#include <gflags/gflags.h>

#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>

namespace bench {

int run_main(int argc, char** argv, const char* usage, void (*mode)()) {
  gflags::SetUsageMessage(usage);
  gflags::ParseCommandLineFlags(&argc, &argv, true);
  if (argc > 1) {
    std::cerr << "error: unexpected argument '" << argv[1] << "'; see --helpshort\n";
    return EXIT_FAILURE;
  }
  // Google Benchmark has no other way to ask for this.
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  char* settings[] = {argv[0], interleave.data()};
  int count = 2;
  benchmark::Initialize(&count, settings);
  try {
    mode();
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace bench
