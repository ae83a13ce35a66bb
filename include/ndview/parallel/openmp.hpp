// An Executor on OpenMP's threads. Build with -fopenmp, or link CMake's OpenMP::OpenMP_CXX.
#pragma once

#ifndef _OPENMP
#error "<ndview/parallel/openmp.hpp> needs OpenMP: build with -fopenmp"
#endif

#include <omp.h>

#include "ndview/core/error.hpp"
#include "ndview/parallel/executor.hpp"

namespace ndv {

/// Spreads large operations over up to `threads` threads; 0 is OpenMP's default number.
NDVIEW_PER_BUILD inline Executor openmp_executor(int threads = 0) {
  if (threads < 0) {
    detail::fail(ErrorKind::argument, "openmp_executor", {"cannot use ", threads, " threads"});
  }
  return [threads](index_t count, Task task) {
    const int wanted = threads > 0 ? threads : omp_get_max_threads();
    [[maybe_unused]] const auto team = static_cast<int>(detail::smaller(wanted, count));
    // Static, so that each thread walks one stretch of memory.
#pragma omp parallel for schedule(static) num_threads(team)
    for (index_t i = 0; i < count; ++i) task(i);
  };
}

}  // namespace ndv
